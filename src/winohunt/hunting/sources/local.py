"""The registry of local sources, and the search of one."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from winohunt.hunting.query import Query
from winohunt.hunting.retriever import Retriever, find_snippets
from winohunt.hunting.snippet import Found
from winohunt.hunting.sources.exclusion import Exclusion

if TYPE_CHECKING:
    from winohunt.lake.store import Lake

# For each kind of entry in `hunt.sources`, the module within `winohunt.hunting` that serves it. The module has
# `pin(lake, source)`, which gives a hash of the source's content, and `open_retriever(lake, source, pinned)`.
RETRIEVERS = {
    "embedded": "corpora",
    "sample": "sample",
    "corpus": "corpora",
}


def is_local(source: str) -> bool:
    return source.partition(":")[0] in RETRIEVERS


def pin_local(lake: "Lake", source: str) -> str:
    return str(_module(source).pin(lake, source))


def open_local(lake: "Lake", source: str, pinned: str) -> Retriever:
    retriever: Retriever = _module(source).open_retriever(lake, source, pinned)
    return retriever


def _module(source: str) -> ModuleType:
    return import_module(f"winohunt.hunting.{RETRIEVERS[source.partition(':')[0]]}")


def search_index(index: Retriever, query: Query, limit: int, exclusion: Exclusion) -> tuple[Found, ...]:
    """The best snippets that are not excluded. An excluded one takes none of the `limit` places."""
    asked = limit
    while True:
        found = find_snippets(index, query, asked)
        kept = [each for each in found if not exclusion.covers(each.address)]
        if len(kept) >= limit or len(found) < asked:
            return tuple(kept[:limit])
        asked *= 4
