"""Searches a corpus's index."""

from winohunt.hunting.index import TextIndex
from winohunt.hunting.query import Query
from winohunt.hunting.snippet import Found
from winohunt.hunting.sources.exclusion import Exclusion


def search_index(index: TextIndex, query: Query, limit: int, exclusion: Exclusion) -> tuple[Found, ...]:
    """The best snippets that are not excluded. An excluded one takes none of the `limit` places."""
    asked = limit
    while True:
        found = index.search(query, asked)
        kept = [each for each in found if not exclusion.covers(each.address)]
        if len(kept) >= limit or len(found) < asked:
            return tuple(kept[:limit])
        asked *= 4
