"""The types of a reader and of its results, and the helpers that several readers share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from winohunt.tabular import Row, RowError
from winohunt.tabular.faults import MAX_SHOWN_ROWS, BadRow, quoted
from winohunt.tabular.files import UserFile
from winohunt.tabular.labels import read_answer
from winohunt.winograd.problems.record import Problem

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Entry:
    """A problem at its place in a file. Without a `group_id`, its twins are found later by their text.

    The user gets one warning for each distinct `note`, with the count of the rows that have it.
    """

    place: str
    problem: Problem
    label: int | None
    group_id: str | None = None
    source_id: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    entries: Sequence[Entry]
    warnings: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class FileFormat:
    """A kind of file without a header, known by its extension and, if it is given, the pattern of its first line."""

    extension: str
    read: Callable[[UserFile], Reading]
    first_line: re.Pattern[str] | None = None


@dataclass(frozen=True, slots=True)
class Layout(Generic[Item]):
    """A set of columns, in any kind of table.

    `columns` describes them for a message, and `reads` is a regular expression for their normalised names. Any other
    column is kept as the user's. `parse` reads one row or raises `RowError`; `gather` turns its results into problems.
    """

    columns: str
    matches: Callable[[set[str]], bool]
    parse: Callable[[Row], Item]
    gather: Callable[[list[Item]], Reading]
    reads: str = ".*"


def listed(heading: str, cases: Sequence[str]) -> list[str]:
    """One warning with the count and the first cases, or none where there are no cases."""
    more = f"; and {len(cases) - MAX_SHOWN_ROWS:,} more" if len(cases) > MAX_SHOWN_ROWS else ""
    return [f"{heading} ({len(cases):,}): {'; '.join(cases[:MAX_SHOWN_ROWS])}{more}"] if cases else []


def or_left_out(parse: Callable[[Row], Entry]) -> Callable[[Row], Entry | BadRow]:
    """For public files with some faulty rows, which a user should not have to correct. Use with `gather_usable`."""

    def lenient(row: Row) -> Entry | BadRow:
        try:
            return parse(row)
        except RowError as error:
            return BadRow(row.place, str(error))

    return lenient


def gather_usable(parsed: list[Entry | BadRow]) -> Reading:
    faults = [f"{each.place}: {each.reason}" for each in parsed if isinstance(each, BadRow)]
    return Reading([each for each in parsed if isinstance(each, Entry)], listed("faulty rows are left out", faults))


def read_label(row: Row, candidates: Sequence[str]) -> int | None:
    """The right candidate, from the column `answer` (counted from 1) or `label` (counted from 0)."""
    answer = read_answer(row.text("answer"), candidates)
    label = read_answer(row.text("label"), candidates, first=0, column="label")
    if None not in (answer, label) and answer != label:
        raise RowError("answer (from 1) and label (from 0) name different candidates; keep one of them")
    return label if answer is None else answer


def list_cell(row: Row, column: str) -> list[str]:
    """A cell of candidates. Commas and semicolons do not separate them, because a candidate may hold one."""
    items = row.texts(column)
    if len(items) == 1 and ("," in items[0] or ";" in items[0]):
        raise RowError(f'fewer than two candidates in {quoted(items[0])}; write a list as ["a", "b"] or as a | b')
    return items


def numbered_cells(row: Row, prefix: str) -> list[str]:
    """The cells `<prefix>1`, `<prefix>2`, ... to the last filled one. A gap would shift the answer."""
    filled = {number: text for number, column in row.numbered(prefix).items() if (text := row.text(column))}
    if 0 in filled:
        raise RowError(f"there is a {prefix}0; number the columns from {prefix}1")
    for expected, number in enumerate(filled, 1):
        if number != expected:
            raise RowError(f"{prefix}{expected} is empty but {prefix}{number} is not; close the gap")
    return list(filled.values())
