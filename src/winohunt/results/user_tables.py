"""Reads the files of `query --with NAME=FILE`."""

import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from winohunt.errors import InputError
from winohunt.results.database import view_names
from winohunt.tabular import Row, parse_rows

# A leading zero marks a code such as 007, which must stay text.
_INTEGER = r"-?(0|[1-9][0-9]{0,17})"
_KINDS = (
    (re.compile(_INTEGER), pa.int64()),
    (re.compile(rf"{_INTEGER}(\.[0-9]+)?([eE][+-]?[0-9]+)?"), pa.float64()),
    (re.compile("true|false", re.IGNORECASE), pa.bool_()),
)


def read_user_tables(options: Sequence[str]) -> dict[str, pa.Table]:
    tables: dict[str, pa.Table] = {}
    for option in options:
        name, _, file = option.partition("=")
        name = name.lower()
        if not file or not name.isidentifier():
            raise InputError(
                f"--with {option}: write NAME=FILE with a name of letters and digits, as in mine=teams.csv"
            )
        if name in tables or name in view_names():
            raise InputError(f"--with {option}: there is already a table named '{name}'; choose another name")
        tables[name] = _read(Path(file).expanduser())
    return tables


def _read(path: Path) -> pa.Table:
    rows = parse_rows(path, _texts, is_header=any, expected="the columns in the first row")
    if not rows:
        raise InputError(f"{path}: the table has no rows; put the column names first, and the rows below them")
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: _typed(name, [row.get(name) or None for row in rows]) for name in names})


def _texts(row: Row) -> dict[str, str]:
    return dict.fromkeys(row.cells, "") | row.others(known="")


def _typed(name: str, cells: Sequence[str | None]) -> pa.Array:
    """A column of numbers or booleans gets that type. Ids stay text, as they are in the lake."""
    column = pa.array(cells, pa.string())
    if name != "id" and not name.endswith("_id") and any(cells):
        for pattern, kind in _KINDS:
            if all(pattern.fullmatch(cell) for cell in cells if cell):
                return column.cast(kind)
    return column
