"""Streams the passages of a user's files: plain text, tables with a `text` column, and Tatoeba's export."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from winohunt.hunting.packed_files import MAX_TEXT_CHARACTERS, StreamedFile, unpacked
from winohunt.hunting.snippet import Found, passages
from winohunt.tabular import DEFAULT_ENCODING, RowError
from winohunt.tabular.faults import BadRow
from winohunt.tabular.files import UserFile
from winohunt.tabular.headers import Header
from winohunt.tabular.reading import SCANNERS, table_format
from winohunt.terminal import warn
from winohunt.words import WORD

_HEADER = Header(lambda names: "text" in names, "a column text, or use a .txt file with one text a line")
_TATOEBA_ROW = re.compile(r"([0-9]+)\t([a-z]{3,4}|\\N|)\t([^\t]*)")
_CONTROL_CODES = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f]")
# Read as lines of text, these would fill a corpus with markup.
_DOCUMENTS = {".doc", ".docx", ".epub", ".htm", ".html", ".odt", ".pdf", ".rtf", ".xls", ".xlsm", ".xlsx", ".xml"}


def read_corpus_files(
    paths: Sequence[Path], *, licence: str | None = None, encoding: str = DEFAULT_ENCODING, is_wrapped: bool = False
) -> Iterator[Found]:
    """The passages of each file in turn. `licence` stands where a row names none."""
    files = [UserFile(path, str(path), encoding) for path in paths]
    for file in files:  # first, so that a mistyped last name does not cost the reading of all the others
        if not file.path.is_file():
            found = "this is not a regular file" if file.path.exists() else "there is no such file"
            raise file.refusal(f"{found}; name each file, as in folder/*.txt")
    for file in files:
        is_empty = True
        with unpacked(file) as content:
            for passage in cut_passages(read_texts(content, is_wrapped), licence):
                is_empty = False
                yield passage
        if is_empty and len(files) > 1:
            warn(f"{file.name} holds no English text")


def cut_passages(texts: Iterable[Found], licence: str | None) -> Iterator[Found]:
    for text in texts:
        # Composed, because a loose accent would cut its word in two.
        clean = unicodedata.normalize("NFC", _CONTROL_CODES.sub(" ", text.text))
        for passage in filter(WORD.search, passages(clean)):
            yield Found(passage, text.address, text.title, text.licence or licence)


def read_texts(file: StreamedFile, is_wrapped: bool = False) -> Iterator[Found]:
    """A file's whole texts. Its extension gives its format, but Tatoeba's export comes as both .tsv and .csv."""
    format = table_format(file.path)
    if file.path.suffix.lower() in _DOCUMENTS:
        raise file.refusal("this kind of document is not read; save it as plain text, CSV, JSON Lines or Parquet")
    if format == "parquet":
        return _rows(file, format)
    first = next((line for _, line in file.lines()), "")
    if "\0" in first.rstrip("\0"):
        raise file.refusal("the file is not text; save it as UTF-8, or name its encoding with --encoding")
    if (row := _TATOEBA_ROW.match(first)) and row[2]:
        return _tatoeba(file)
    if format:
        return _rows(file, "jsonl" if format == "json" else format)  # one JSON document could not be streamed
    if first.startswith('{"'):
        return _rows(file, "jsonl")
    if "\t" in first and _HEADER.is_in(first.split("\t")):
        return _rows(file, "tsv")
    return _paragraphs(file) if is_wrapped else (Found(line, file.address(number)) for number, line in file.lines())


def _paragraphs(file: StreamedFile) -> Iterator[Found]:
    lines: list[str] = []
    start = size = 0
    for number, line in chain(file.lines(), [(0, "")]):
        if number != start + len(lines) or not lines:
            if lines:
                yield Found(" ".join(lines), file.address(start))
            lines, start, size = [], number, 0
        lines.append(line)
        if (size := size + len(line)) > MAX_TEXT_CHARACTERS:
            raise file.refusal(
                f"line {start}: the paragraph is past the limit of {MAX_TEXT_CHARACTERS:,} characters; "
                "put blank lines between paragraphs, or leave out --wrapped"
            )


def _tatoeba(file: StreamedFile) -> Iterator[Found]:
    for number, line in file.lines():
        if not (row := _TATOEBA_ROW.match(f"{line}\t\t")):  # the tabs of empty last cells were trimmed
            raise file.refusal(f"line {number}: not a row of Tatoeba's export; give id, language and text, with tabs")
        if row[2] == "eng":
            yield Found(row[3], file.address(number), f"Tatoeba sentence {row[1]}")


def _rows(file: StreamedFile, format: str) -> Iterator[Found]:
    for row in SCANNERS[format](file, _HEADER):
        try:
            if isinstance(row, BadRow):
                raise RowError(row.reason)
            text = Found(
                row.text("text"),
                row.text("address") or row.text("url") or file.address(int(row.place.split()[-1])),
                row.text("title") or None,
                row.text("licence") or row.text("license") or None,
            )
        except RowError as error:
            raise file.refusal(f"{row.place}: {error}") from None
        yield text
