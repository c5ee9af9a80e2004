"""CSV and TSV files that may lack their header, as benchmarks' answer files do."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from winohunt.tabular import delimited
from winohunt.tabular.faults import BadRow
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import MAX_TITLE_ROWS, Header, rows_below
from winohunt.tabular.rows import Row, trim


def scan(file: UserFile, header: Header, headings: Sequence[str]) -> Iterator[Row | BadRow]:
    """Without a header, the columns are `headings` and the separator is the first one in the first row."""
    with file.open_text() as stream:
        top = list(islice(stream, MAX_TITLE_ROWS + 1))
        if delimited._find_header(top, header):
            yield from delimited.scan(file, header)
            return
        separator = next((mark for mark in next(filter(trim, top), "") if mark in delimited.SEPARATORS), ",")
        yield from rows_below(
            file, header, chain([("", headings)], delimited.split_lines(chain(top, stream), separator))
        )
