import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

from winohunt.hashing import digest
from winohunt.hunting.screen import Quotation, Screen, restatement_in
from winohunt.hunting.sources.entries import GIVEN_FACTS
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.queries.entities import ENTITY
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import KEPT, PROBLEMS, QUERIES, SCREENED, SNIPPETS, KeptRow, ScreenedRow


class Screened(ProblemStage[Settings]):
    """Drops the snippets that quote any problem of the collection, and the facts that quote their own problem."""

    name = "screened"
    reads = (QUERIES, SNIPPETS)
    writes = (SCREENED, KEPT)

    def survey(self, tables: Tables) -> object:
        problems = tables[PROBLEMS.name]
        self._texts = dict(zip(problems["problem_id"].to_pylist(), problems["text"].to_pylist(), strict=True))
        return digest(sorted(self._texts))

    @cached_property
    def _quotation_in(self) -> Callable[[str], Quotation | None]:
        """Most texts are found for several problems, in several shards."""
        return lru_cache(maxsize=100_000)(Screen(self._texts).quotation_in)

    def compute(self, cases: Sequence[Case]) -> Iterator[ScreenedRow | KeptRow]:
        for case in cases:
            exactness: dict[str | None, float] = {row.query: row.rank for row in case.rows(QUERIES)}
            exactness[None] = -math.inf
            ranked = sorted(case.rows(SNIPPETS), key=lambda row: (exactness[row.query], row.rank, row.text_id))
            of_entities = {row.query for row in case.rows(QUERIES) if row.kind == ENTITY}
            scenarios = {row.text_id for row in ranked if row.query not in of_entities}
            facts = {row.text_id for row in ranked if row.query in of_entities}
            given = {row.text_id for row in ranked if row.source == GIVEN_FACTS}
            for rank, (text_id, text) in enumerate({row.text_id: row.text for row in ranked}.items()):
                quoted = as_scenario = self._quotation_in(text) if text_id in scenarios else None
                if text_id in given:
                    quoted = None
                elif text_id in facts:  # a fact may share a long phrase with a problem, and that is why it matters
                    quoted = restatement_in(text, case.problem_id, self._texts[case.problem_id])
                cause = (quoted.reason, quoted.problem_id) if quoted else (None, None)
                yield ScreenedRow(case.problem_id, text_id, text, rank, quoted is None, *cause)
                if text_id in scenarios and not (as_scenario or quoted):
                    yield KeptRow(case.problem_id, text)
