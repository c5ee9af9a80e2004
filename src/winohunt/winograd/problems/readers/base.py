"""What a reader is, and what it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from winohunt.tabular import Row, RowError
from winohunt.tabular.faults import MAX_SHOWN_ROWS, quoted
from winohunt.tabular.files import UserFile
from winohunt.winograd.problems.record import Problem

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Entry:
    """A problem at its place in a file. Where the file names no group, its twins are found later."""

    place: str
    problem: Problem
    label: int | None
    group_id: str | None = None
    source_id: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reading:
    entries: Sequence[Entry]
    warnings: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class FileFormat:
    """A kind of file that is no table, known by its extension."""

    extension: str
    read: Callable[[UserFile], Reading]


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
