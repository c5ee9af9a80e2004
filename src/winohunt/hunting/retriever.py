"""The interface of a local source of passages, and the cutting of a query's snippets from what it gives."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from winohunt.hunting.query import Query, Term
from winohunt.hunting.snippet import Found, cut_snippet

# A search reads at most this many passages for each result wanted, so its cost hardly grows with the corpus.
_PASSAGES_READ = 12


class Retriever(Protocol):
    """It is pickled on its way to the crawl's process."""

    def passages(self, terms: Sequence[Term], limit: int) -> Iterable[Found]:
        """Up to `limit` whole passages that may hold a form of every term, the most promising first.

        A capitalised form stands for a name, and need only match a word that starts with a capital.
        """


def find_snippets(retriever: Retriever, query: Query, limit: int) -> list[Found]:
    """Snippets that match the query in order, those with its words closest together first."""
    found: dict[str, tuple[int, Found]] = {}
    for passage in retriever.passages(query.terms, limit * _PASSAGES_READ):
        if (span := query.find(passage.text)) and (snippet := cut_snippet(passage.text, query)):
            found.setdefault(snippet, (passage.text.count(" ", *span), replace(passage, text=snippet)))
    return [snippet for _, snippet in sorted(found.values(), key=lambda pair: pair[0])[:limit]]
