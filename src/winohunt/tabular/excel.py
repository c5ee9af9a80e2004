"""Excel workbooks. Every visible sheet that has the header is read."""

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing

from winohunt.errors import InputError
from winohunt.tabular.faults import BadRow, quoted
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import MAX_TITLE_ROWS, Header, is_empty, rows_below
from winohunt.tabular.rows import Row

_Sheets = dict[str, list[Sequence[object]]]


def scan(file: UserFile, header: Header) -> Iterator[Row | BadRow]:
    sheets = load_sheets(file)
    tables = {title: rows for title, rows in sheets.items() if any(map(header.is_in, rows[: MAX_TITLE_ROWS + 1]))}
    filled = [row for rows in sheets.values() for row in rows[: MAX_TITLE_ROWS + 1] if not all(map(is_empty, row))]
    if filled and not tables:
        # The first of the fullest rows is the likeliest header, since a title has fewer cells.
        raise header.not_found(file, max(filled, key=lambda row: sum(not is_empty(cell) for cell in row)))
    for title, rows in tables.items():
        sheet = f"sheet {quoted(title)}, " if len(sheets) > 1 else ""
        # A note beside the table shifts no cell, as a stray separator does in CSV, so all rows get one width.
        width = max(map(len, rows))
        lines = ((f"{sheet}row {number}", [*row, *[None] * (width - len(row))]) for number, row in enumerate(rows, 1))
        yield from rows_below(file, header, lines)


def load_sheets(file: UserFile) -> _Sheets:
    import openpyxl

    sheets: _Sheets = {}
    try:
        with file.open_bytes() as stream, warnings.catch_warnings(action="ignore"):  # they concern styles
            file.check_size(sum(member.file_size for member in zipfile.ZipFile(stream).infolist()))
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as workbook:
                for sheet in workbook.worksheets:
                    if sheet.sheet_state == "visible":
                        sheet.reset_dimensions()  # some programs state a size that cuts rows off
                        sheets[sheet.title] = list(sheet.iter_rows(values_only=True))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged workbook
        raise file.refusal("this is no readable Excel workbook; save it as .xlsx, with no password") from error
    return sheets
