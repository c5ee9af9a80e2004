"""Reads one row of a ComVE table: the official columns, or a user's names for them."""

import re
from collections.abc import Collection

from winohunt.comve.tables import VERDICTS, ProblemRow, Subtask
from winohunt.tabular import Row, RowError
from winohunt.tabular.faults import quoted
from winohunt.tabular.headers import Header
from winohunt.tabular.labels import read_answer
from winohunt.tabular.texts import MAX_CANDIDATES, check_text, tidy

_STATEMENTS = re.compile(r"(?:sent|sentence|statement)_?(\d{1,2}|[a-z])")
_STATEMENT = re.compile(r"false_?sent|statement|sentence|text")
_FALSE_STATEMENT = re.compile(r"false_?sent")
_OPTIONS = re.compile(r"(?:option|reason|candidate)_?(\d{1,2}|(?!s)[a-z])")
_LISTED_OPTIONS = re.compile(r"options|reasons|candidates")
_REFERENCES = re.compile(r"(?:reference|reason)|reference_\d+")
ANSWERS = re.compile(rf"answer|label|{_REFERENCES.pattern}")


def _matching(pattern: re.Pattern[str], columns: Collection[str]) -> list[str]:
    """The matching columns, sorted by their numbers or letters."""
    return sorted(filter(pattern.fullmatch, columns), key=lambda column: (len(column), column))


def subtask_of(columns: Collection[str]) -> Subtask | None:
    if len(_matching(_STATEMENTS, columns)) >= 2:
        return "A"
    if not _matching(_STATEMENT, columns):
        return None
    if _matching(_OPTIONS, columns) or _matching(_LISTED_OPTIONS, columns):
        return "B"
    return "C" if _matching(_FALSE_STATEMENT, columns) else "S"


def holds_reason(row: Row) -> bool:
    """Whether a row's answer is a written reason, which makes a file of single statements one of subtask C."""
    answer = tidy(row.text("answer")).lower().rstrip(".")
    return bool(_matching(_REFERENCES, row.cells)) or (" " in answer and answer not in VERDICTS)


HEADER = Header(
    lambda columns: subtask_of(columns) is not None,
    "the columns statement1 and statement2 (A), statement and reason1, reason2, ... (B), "
    "statement (single statements) or FalseSent (C)",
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
    if subtask == "S":
        return ProblemRow.single(statements[0])
    if subtask == "B" and not 2 <= sum(map(bool, reasons)) <= len(reasons) <= MAX_CANDIDATES:
        raise RowError(f"the reasons number {sum(map(bool, reasons))}; give from 2 to {MAX_CANDIDATES}")
    return ProblemRow.of(subtask, statements[0], tuple(reasons))


def read_problem(row: Row, asks_why: bool) -> ProblemRow:
    """With `asks_why`, a single statement is a problem of subtask C."""
    subtask = subtask_of(row.cells)
    assert subtask is not None, "a scanner gives only rows that match the header"
    if subtask == "S" and asks_why:
        subtask = "C"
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
    if problem.subtask == "S":
        return _read_verdict(row)
    answer = read_answer(row.text("answer"), problem.candidates, first=first)
    # In Sen-Making, the forerunner of ComVE, the column `false` gives the statement against common sense.
    column = "false" if problem.subtask == "A" and "label" not in row.cells else "label"
    label = read_answer(row.text(column), problem.candidates, first=0, column=column)
    if None not in (answer, label) and answer != label:
        raise RowError(f"answer {quoted(row.text('answer'))} and {column} {quoted(row.text(column))} differ; keep one")
    return label if answer is None else answer


def _read_verdict(row: Row) -> int | None:
    labels = set()
    for column in ("answer", "label"):
        try:
            labels.add(read_answer(row.text(column), VERDICTS, first=0, column="label"))
        except RowError as error:
            remedy = "give 1 or 'against common sense', 0 or 'makes sense', or leave it empty"
            raise RowError(f"{column} {quoted(row.text(column))} is no verdict; {remedy}") from error
    if len(labels - {None}) > 1:
        raise RowError(f"answer {quoted(row.text('answer'))} and label {quoted(row.text('label'))} differ; keep one")
    return next(iter(labels - {None}), None)


def read_references(row: Row, problem: ProblemRow) -> tuple[str, ...]:
    columns = _matching(ANSWERS, row.cells) if problem.subtask == "C" else []
    references = tuple(filter(None, (tidy(row.text(column)) for column in columns if column != "label")))
    for reference in references:
        check_text(reference, "a reference")
    return references
