import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from winohunt.hashing import digest
from winohunt.hunting.screen import Screen
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import KEPT, PROBLEMS, QUERIES, SCREENED, SNIPPETS, KeptRow, ScreenedRow


class Screened(ProblemStage[Settings]):
    """Drops the snippets that quote any problem of the collection."""

    name = "screened"
    reads = (QUERIES, SNIPPETS)
    writes = (SCREENED, KEPT)

    def survey(self, tables: Tables) -> object:
        problems = tables[PROBLEMS.name]
        self._texts = dict(zip(problems["problem_id"].to_pylist(), problems["text"].to_pylist(), strict=True))
        return digest(sorted(self._texts))

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self._texts)

    def compute(self, cases: Sequence[Case]) -> Iterator[ScreenedRow | KeptRow]:
        quotation_in = cache(self._screen.quotation_in)
        for case in cases:
            exactness: dict[str | None, float] = {row.query: row.rank for row in case.rows(QUERIES)}
            exactness[None] = -math.inf
            ranked = sorted(case.rows(SNIPPETS), key=lambda row: (exactness[row.query], row.rank, row.text_id))
            for rank, (text_id, text) in enumerate({row.text_id: row.text for row in ranked}.items()):
                quoted = quotation_in(text)
                cause = (quoted.reason, quoted.problem_id) if quoted else (None, None)
                yield ScreenedRow(case.problem_id, text_id, text, rank, quoted is None, *cause)
                if quoted is None:
                    yield KeptRow(case.problem_id, text)
