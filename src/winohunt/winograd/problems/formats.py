"""Chooses a file's reader: by `--format`, else by its extension and then its columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from winohunt.tabular import Row
from winohunt.tabular.faults import parse_each, quoted
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import Header
from winohunt.tabular.labels import unread_answers
from winohunt.tabular.reading import SCANNERS, table_format
from winohunt.winograd.problems.readers import READERS
from winohunt.winograd.problems.readers.base import FileFormat, Layout, Reading

FORMATS = (*SCANNERS, *READERS)

_LAYOUTS = [reader for reader in READERS.values() if isinstance(reader, Layout)]
_BY_EXTENSION = {reader.extension: name for name, reader in READERS.items() if isinstance(reader, FileFormat)}


def read_file(file: UserFile, format: str | None) -> Reading:
    name = (format or "").lower() or table_format(file.path) or _BY_EXTENSION.get(file.path.suffix.lower())
    if name is None or name not in FORMATS:
        cause = f"unknown --format {quoted(format)}" if format else "the extension does not tell the format"
        raise file.refusal(f"{cause}; save it as one of these, or name it with --format: {', '.join(FORMATS)}")
    file.check_readable()
    reader = READERS.get(name)
    if reader is None:
        return _read_table(file, name, _LAYOUTS)
    if isinstance(reader, Layout):
        return _read_table(file, table_format(file.path) or "jsonl", [reader])
    return reader.read(file)


def _read_table(file: UserFile, kind: str, layouts: Sequence[Layout[Any]]) -> Reading:
    """Each row finds its own layout, so JSON Lines files of several kinds can be joined."""
    first_row: Row | None = None
    user_columns: dict[str, dict[str, str]] = {}

    def layout_of(columns: set[str]) -> Layout[Any] | None:
        return next((layout for layout in layouts if layout.matches(columns)), None)

    def parse(row: Row) -> tuple[Layout[Any], object]:
        nonlocal first_row
        first_row = first_row or row
        layout = layout_of(set(row.cells))
        assert layout is not None, "a scanner gives only rows that match the header"
        if others := row.others(layout.reads):
            user_columns[row.place] = others
        return layout, layout.parse(row)

    header = Header(lambda columns: layout_of(columns) is not None, layouts[0].columns)
    parsed = parse_each(file, SCANNERS[kind](file, header), parse)
    readings = [layout.gather([item for _, item in run]) for layout, run in groupby(parsed, key=lambda pair: pair[0])]
    entries = [
        replace(entry, columns=user_columns[entry.place]) if entry.place in user_columns else entry
        for reading in readings
        for entry in reading.entries
    ]
    warnings = [warning for reading in readings for warning in reading.warnings]
    if first_row and entries and all(entry.label is None for entry in entries):
        warnings += unread_answers(first_row)
    return Reading(entries, warnings)
