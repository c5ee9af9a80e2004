"""The `snippets` stage."""

from collections.abc import Iterator, Mapping, Sequence

from winohunt.hunting.crawl.child import run_crawl
from winohunt.hunting.crawl.messages import Orders, Searched
from winohunt.hunting.index import INDEX_VERSION
from winohunt.hunting.query import Query
from winohunt.hunting.snippet import Found, text_id
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import GIVEN_TEXTS, QUERIES, SEARCHES, SNIPPETS, SearchRow, SnippetRow

# Up to this many problems, starting the spider's process takes longer than searching local indexes.
HANDFUL = 8


class Snippets(ProblemStage[Settings]):
    """Sends each query to each source, and cuts snippets of up to 30 words from the results."""

    name = "snippets"
    reads = (QUERIES, GIVEN_TEXTS)
    writes = (SEARCHES, SNIPPETS)
    is_in_memory = False

    def own_settings(self) -> object:
        hunt = self.settings.hunt
        pinned = [(source, self.setup.inputs.get(source)) for source in hunt.sources]
        return pinned, hunt.results, hunt.exclude, INDEX_VERSION

    def compute(self, cases: Sequence[Case]) -> Iterator[SearchRow | SnippetRow]:
        hunt = self.settings.hunt
        exclusion = Exclusion(hunt.exclude)
        asked = list(dict.fromkeys((row.query, row.forms) for case in cases for row in case.rows(QUERIES)))
        places = {each: place for place, each in enumerate(asked)}
        searched = self._search(tuple(Query.parse(*each) for each in asked), len(cases))
        for case in cases:
            for source in dict.fromkeys(hunt.sources):
                if source.startswith("file:"):
                    given = [row for row in case.rows(GIVEN_TEXTS) if row.source == source]
                    found = tuple(Found(row.text, row.address) for row in given if not exclusion.covers(row.address))
                    yield from _rows(case.problem_id, None, Searched(source, 0, found))
                else:
                    for row in case.rows(QUERIES):
                        yield from _rows(case.problem_id, row.query, searched[source, places[row.query, row.forms]])

    def _search(self, queries: tuple[Query, ...], problems: int) -> Mapping[tuple[str, int], Searched]:
        hunt = self.settings.hunt
        sources = [source for source in hunt.sources if not source.startswith("file:")]
        if not sources or not queries:
            return {}
        from winohunt.hunting.corpora import open_corpus
        from winohunt.hunting.sources.local import search_index

        indexes = {source: open_corpus(self.lake, self.setup.inputs[source]) for source in sources}
        if self.is_in_memory and problems <= HANDFUL:
            exclusion = Exclusion(hunt.exclude)
            return {
                (source, place): Searched(source, place, search_index(index, query, hunt.results, exclusion))
                for source, index in indexes.items()
                for place, query in enumerate(queries)
            }
        orders = Orders(
            queries, hunt.results, hunt.exclude, {each: str(index.folder) for each, index in indexes.items()}
        )
        return {(each.source, each.query): each for each in run_crawl(orders) if isinstance(each, Searched)}


def _rows(problem_id: str, query: str | None, searched: Searched) -> Iterator[SearchRow | SnippetRow]:
    source = searched.source
    yield SearchRow(
        problem_id, query, source, "failed" if searched.is_failed else "ok", len(searched.found), searched.error
    )
    for rank, found in enumerate(searched.found):
        where = found.address, found.title, found.licence, found.fetched_at
        yield SnippetRow(problem_id, query, source, rank, text_id(found.text), found.text, *where)
