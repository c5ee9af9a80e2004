"""The layout for users' own problems. It also reads what `check --json` prints: `pronoun`, `start` and `label`."""

from winohunt.tabular import Row, RowError
from winohunt.tabular.texts import tidy
from winohunt.winograd.problems.pronouns import is_blank, is_pronoun, locate
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading, list_cell, numbered_cells, read_label
from winohunt.winograd.problems.validation import problem_from_parts

_NOTE = "rows whose [brackets] hold no personal pronoun are solved for the bracketed words"


def _matches(columns: set[str]) -> bool:
    return "text" in columns and not columns.isdisjoint(("candidates", "candidate_1"))


def _parse(row: Row) -> Entry:
    in_list, in_columns = list_cell(row, "candidates"), numbered_cells(row, "candidate")
    if in_list and in_columns and in_list != in_columns:
        raise RowError("candidates and candidate1, candidate2, ... differ; keep one of them")
    pronoun = row.text("pronoun")
    parts = locate(row.verbatim("text"), pronoun, row.integer("start") if pronoun else None)
    problem = problem_from_parts(*parts, in_list or in_columns)
    label, group = read_label(row, problem.candidates), tidy(row.key("group")) or None
    is_doubtful = not pronoun and not (is_pronoun(problem.pronoun) or is_blank(problem.pronoun))
    return Entry(row.place, problem, label, group, row.key("id") or None, note=_NOTE if is_doubtful else None)


LAYOUT = Layout(
    "the columns text and candidates (or candidate1, candidate2, ...)",
    _matches,
    _parse,
    Reading,
    reads=r"id|group|text|pronoun|start|candidates|candidate_\d+|answer|label",
)
