"""Chooses a table's reader by its extension."""

from collections.abc import Callable, Iterator
from pathlib import Path

from winohunt.tabular import delimited, excel, objects, parquet
from winohunt.tabular.faults import BadRow, Parsed, parse_each
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import Header
from winohunt.tabular.rows import Row

SCANNERS: dict[str, Callable[[UserFile, Header], Iterator[Row | BadRow]]] = {
    "jsonl": objects.scan_lines,
    "json": objects.scan_document,
    "csv": delimited.scan,
    "tsv": delimited.scan,
    "xlsx": excel.scan,
    "parquet": parquet.scan,
}
_OTHER_EXTENSIONS = {"ndjson": "jsonl", "tab": "tsv", "xlsm": "xlsx", "pq": "parquet"}


def table_format(path: Path) -> str | None:
    extension = path.suffix.lower().removeprefix(".")
    return extension if extension in SCANNERS else _OTHER_EXTENSIONS.get(extension)


def parse_rows(
    path: Path, parse: Callable[[Row], Parsed], *, is_header: Callable[[set[str]], bool], expected: str
) -> list[Parsed]:
    """Parse each row of a table that a setting names. Every `RowError` of `parse` is reported in one `InputError`.

    `is_header` is given a row's normalised names (`Score 0` and `score0` are `score_0`). `expected` says in words
    what it looks for, such as "the columns position and text".
    """
    file = UserFile(path, str(path), is_from_setting=True)
    file.check_readable()
    format = table_format(path)
    if format is None:
        raise file.refusal(f"the extension names no table format; use one of .{', .'.join(SCANNERS)}")
    return parse_each(file, SCANNERS[format](file, Header(is_header, expected)), parse)
