"""Finds the texts nearest to a statement: BM25 makes a shortlist, and an embedding model orders it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from winohunt.hunting.corpora import open_corpus
from winohunt.hunting.snippet import Found
from winohunt.lake.store import Lake
from winohunt.models.embedding import similarities
from winohunt.models.hub import ModelRef

# For each statement, the texts on offer, each with the name of its source.
Shortlists = dict[str, list[tuple[str, Found]]]


@dataclass(frozen=True, slots=True)
class Near:
    source: str
    passage: Found
    similarity: float


def shortlists(statements: Iterable[str], corpora: Mapping[str, str], size: int, lake: Lake) -> Shortlists:
    """`corpora` maps each source to its pinned snapshot. Each offers up to `size` texts for a statement."""
    indexes = {source: open_corpus(lake, pinned) for source, pinned in corpora.items()}
    return {
        statement: [(name, found) for name, index in indexes.items() for found in index.sharing_words(statement, size)]
        for statement in dict.fromkeys(statements)
    }


def nearest_first(offered: Shortlists, model: ModelRef) -> dict[str, list[Near]]:
    """Order each statement's texts by similarity. A text that several sources hold is credited to the first."""
    distinct: dict[tuple[str, str], tuple[str, Found]] = {}
    for statement, texts in offered.items():
        for source, passage in texts:
            distinct.setdefault((passage.text, statement), (source, passage))
    similarity = similarities(model, distinct) if distinct else {}
    nearest: dict[str, list[Near]] = {statement: [] for statement in offered}
    for pair in sorted(distinct, key=lambda pair: (-similarity[pair], pair)):
        nearest[pair[1]].append(Near(*distinct[pair], similarity[pair]))
    return nearest
