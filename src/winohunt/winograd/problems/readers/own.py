"""Our own columns. What `check --json` prints is read as well: `pronoun`, `start` and `label`."""

from winohunt.tabular import Row, RowError
from winohunt.tabular.labels import read_answer
from winohunt.tabular.texts import tidy
from winohunt.winograd.problems.pronouns import locate
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading, list_cell, numbered_cells
from winohunt.winograd.problems.validation import problem_from_parts


def _matches(columns: set[str]) -> bool:
    return "text" in columns and not columns.isdisjoint(("candidates", "candidate_1"))


def _parse(row: Row) -> Entry:
    in_list, in_columns = list_cell(row, "candidates"), numbered_cells(row, "candidate")
    if in_list and in_columns and in_list != in_columns:
        raise RowError("candidates and candidate1, candidate2, ... differ; keep one of them")
    pronoun = row.text("pronoun")
    parts = locate(row.verbatim("text"), pronoun, row.integer("start") if pronoun else None)
    problem = problem_from_parts(*parts, in_list or in_columns)
    answer = read_answer(row.text("answer"), problem.candidates)
    label = read_answer(row.text("label"), problem.candidates, first=0, column="label")
    if None not in (answer, label) and answer != label:
        raise RowError("answer (from 1) and label (from 0) name different candidates; keep one of them")
    return Entry(
        row.place, problem, label if answer is None else answer, tidy(row.key("group")) or None, row.key("id") or None
    )


LAYOUT = Layout(
    "the columns text and candidates (or candidate1, candidate2, ...)",
    _matches,
    _parse,
    Reading,
    reads=r"id|group|text|pronoun|start|candidates|candidate_\d+|answer|label",
)
