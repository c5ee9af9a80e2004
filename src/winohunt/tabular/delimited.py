"""CSV and TSV. The separator is the one under which the header appears."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from winohunt.tabular.faults import BadRow
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import MAX_TITLE_ROWS, Header, rows_below
from winohunt.tabular.rows import Row, trim

SEPARATORS = ",;\t|"


def scan(file: UserFile, header: Header) -> Iterator[Row | BadRow]:
    with file.open_text() as stream:
        top = list(islice(stream, MAX_TITLE_ROWS + 1))
        if found := _find_header(top, header):
            skipped, separator = found
            yield from rows_below(file, header, split_lines(chain(top[skipped:], stream), separator, skipped))
        elif first := next(filter(trim, top), None):
            raise header.not_found(file, [first])


def _find_header(lines: list[str], header: Header) -> tuple[int, str] | None:
    for index, line in enumerate(lines):
        splits = {
            mark: row[1] for mark in SEPARATORS for row in split_lines([line], mark) if not isinstance(row, BadRow)
        }
        fitting = [mark for mark, cells in splits.items() if header.is_in(cells)]
        if fitting:
            return index, max(fitting, key=lambda mark: len(splits[mark]))
    return None


def split_lines(lines: Iterable[str], separator: str, skipped: int = 0) -> Iterator[tuple[str, list[str]] | BadRow]:
    # Unless it is strict, the csv module drops stray quotation marks and lets an open one swallow later rows.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        place = f"line {skipped + reader.line_num + 1}"
        try:
            yield place, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = str(error).replace("\t", "tab")
            yield BadRow(place, f'a cell cannot be read ({cause}); put it in "quotes" and double those inside it')
