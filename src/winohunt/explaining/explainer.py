"""Explanations from a task's tables, whether they are in a lake or in memory."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.analysis.catalogue import Catalogue, Version
from winohunt.explaining import comve, winograd
from winohunt.explaining.record import Explanation
from winohunt.lake.table import Table
from winohunt.pipeline.graph import Case

# Each module has its task's `PREDICTIONS`, the tables that it `READS`, and `explain`.
TASKS = {"winograd": winograd, "comve": comve}
_NO_SOURCES = "No source was searched, since hunt.sources is empty."


class Explainer:
    """`read` gives a table by its name. The tables do not tell a run with no sources from a hunt that made no query."""

    def __init__(self, task: str, read: Callable[[str], pa.Table], has_sources: bool = True) -> None:
        self._task, self._read, self._has_sources = TASKS[task], read, has_sources

    @staticmethod
    def of(catalogue: Catalogue, version: Version, is_reused: bool = False) -> "Explainer":
        """One that `is_reused` keeps the version's tables in memory."""
        read = partial(catalogue.table, version)
        return Explainer(version.manifest.task, cache(read) if is_reused else read, version.has_sources)

    def explain(self, positions: Sequence[int]) -> list[Explanation]:
        """In the order of the positions. Many at once cost little more than one."""
        rows = sorted(self._rows(self._task.PREDICTIONS, "position", positions), key=lambda row: row.position)
        cases: dict[str, dict[str, list[Any]]] = {row.problem_id: defaultdict(list) for row in rows}
        for table in self._task.READS:
            for each in self._rows(table, "problem_id", list(cases)):
                cases[each.problem_id][table.name].append(each)
        found = [self._task.explain(row, Case(row.problem_id, cases[row.problem_id])) for row in rows]
        return found if self._has_sources else [replace(each, trail=(), trail_end=_NO_SOURCES) for each in found]

    def _rows(self, table: Table[Any], column: str, values: Sequence[object]) -> list[Any]:
        rows = self._read(table.name)
        return table.from_arrow(rows.filter(pc.is_in(rows[column], pa.array(values, rows[column].type))))
