"""Reads one row of a ComVE table: the official columns, or a user's names for them."""

import re
from collections.abc import Collection

from winohunt.comve.tables import ProblemRow, Subtask
from winohunt.tabular import Row, RowError
from winohunt.tabular.faults import quoted
from winohunt.tabular.headers import Header
from winohunt.tabular.labels import read_answer
from winohunt.tabular.texts import MAX_CANDIDATES, check_text, tidy

_STATEMENTS = re.compile(r"(?:sent|sentence|statement)_?(\d{1,2}|[a-z])")
_STATEMENT = re.compile(r"false_?sent|statement|sentence|text")
_OPTIONS = re.compile(r"(?:option|reason|candidate)_?(\d{1,2}|(?!s)[a-z])")
_LISTED_OPTIONS = re.compile(r"options|reasons|candidates")
_REFERENCES = re.compile(r"(?:reference|reason)|reference_\d+")
ANSWERS = re.compile(rf"answer|label|{_REFERENCES.pattern}")


def _matching(pattern: re.Pattern[str], columns: Collection[str]) -> list[str]:
    """In the order of their numbers or letters, not that of the file."""
    return sorted(filter(pattern.fullmatch, columns), key=lambda column: (len(column), column))


def _subtask_of(columns: Collection[str]) -> Subtask | None:
    if len(_matching(_STATEMENTS, columns)) >= 2:
        return "A"
    if not _matching(_STATEMENT, columns):
        return None
    return "B" if _matching(_OPTIONS, columns) or _matching(_LISTED_OPTIONS, columns) else "C"


HEADER = Header(
    lambda columns: _subtask_of(columns) is not None,
    "the columns statement1 and statement2 (A), statement and reason1, reason2, ... (B), or statement (C)",
)


def make_problem(subtask: Subtask, statements: list[str], reasons: list[str]) -> ProblemRow:
    """The official files hold pairs of equal statements and empty reasons, so both are allowed."""
    statements, reasons = list(map(tidy, statements)), list(map(tidy, reasons))
    for number, statement in enumerate(statements, 1):
        check_text(statement, f"statement {number}" if len(statements) > 1 else "the statement")
    for number, reason in enumerate(reasons, 1):
        check_text(reason or "-", f"reason {number}")
    if subtask == "A":
        return ProblemRow.of("A", "", tuple(statements))
    if subtask == "B" and not 2 <= sum(map(bool, reasons)) <= len(reasons) <= MAX_CANDIDATES:
        raise RowError(f"the reasons number {sum(map(bool, reasons))}; give from 2 to {MAX_CANDIDATES}")
    return ProblemRow.of(subtask, statements[0], tuple(reasons))


def read_problem(row: Row) -> ProblemRow:
    subtask = _subtask_of(row.cells)
    assert subtask is not None, "a scanner gives only rows that match the header"
    columns = _matching(_STATEMENTS if subtask == "A" else _STATEMENT, row.cells)
    if len(columns) > (2 if subtask == "A" else 1):
        raise RowError(f"the columns {', '.join(columns)} all hold statements; rename or remove one")
    reasons = []
    if subtask == "B":
        listed = _matching(_LISTED_OPTIONS, row.cells)
        reasons = row.texts(listed[0]) if listed else list(map(row.text, _matching(_OPTIONS, row.cells)))
        while len(reasons) > 3 and not reasons[-1]:  # other rows of the table have more
            reasons.pop()
    return make_problem(subtask, list(map(row.text, columns)), reasons)


def first_number(row: Row) -> int:
    """An answer's number is that of its column, so it counts from 0 beside `sent0`."""
    return (
        0 if any(name.endswith("_0") for each in (_STATEMENTS, _OPTIONS) for name in _matching(each, row.cells)) else 1
    )


def read_label(row: Row, problem: ProblemRow, first: int) -> int | None:
    if problem.subtask == "C":
        return None
    answer = read_answer(row.text("answer"), problem.candidates, first=first)
    label = read_answer(row.text("label"), problem.candidates, first=0, column="label")
    if None not in (answer, label) and answer != label:
        raise RowError(f"answer {quoted(row.text('answer'))} and label {quoted(row.text('label'))} differ; keep one")
    return label if answer is None else answer


def read_references(row: Row, problem: ProblemRow) -> tuple[str, ...]:
    columns = _matching(ANSWERS, row.cells) if problem.subtask == "C" else []
    references = tuple(filter(None, (tidy(row.text(column)) for column in columns if column != "label")))
    for reference in references:
        check_text(reference, "a reference")
    return references
