"""Streams the passages of a user's files and folders, choosing a reader for each file."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from winohunt.errors import InputError
from winohunt.hunting.documents import markup, plain, tables
from winohunt.hunting.documents.blocks import Block, cut_blocks
from winohunt.hunting.documents.folders import Listed, list_files
from winohunt.hunting.packed_files import StreamedFile, unpacked
from winohunt.hunting.snippet import Found
from winohunt.progress import count_bar
from winohunt.tabular import DEFAULT_ENCODING
from winohunt.tabular.files import UserFile
from winohunt.tabular.reading import table_format
from winohunt.terminal import err, note, warn


def _pdf_blocks(file: StreamedFile) -> Iterator[Block]:
    from winohunt.hunting.documents.pdf import pdf_blocks  # loads PDFium

    return pdf_blocks(file)


_READERS: dict[str, Callable[[StreamedFile], Iterator[Block]]] = {
    **dict.fromkeys((".md", ".markdown"), markup.markdown_blocks),
    **dict.fromkeys((".html", ".htm", ".xhtml"), markup.html_blocks),
    **dict.fromkeys((".docx", ".docm"), markup.word_blocks),
    ".pdf": _pdf_blocks,
}
# Read as lines of text, these would fill a corpus with markup.
_UNREAD = {".doc", ".epub", ".odp", ".ods", ".odt", ".ppt", ".pptx", ".rtf", ".xls", ".xml"}
# A folder also holds programs and settings, so only these count as plain text in one. A named file may have any.
_TEXT = {"", ".txt", ".text", ".log", ".rst"}
_REMEDY = "save it as text, Markdown, HTML, PDF, .docx, CSV or .xlsx"


def read_corpus_files(
    paths: Sequence[Path],
    *,
    licence: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    is_wrapped: bool = False,
    column: str | None = None,
    skipped: list[Path] | None = None,
) -> Iterator[Found]:
    """The passages of each file in turn. `licence` stands where a row names none.

    A bad file is an error if it is the only path named. Otherwise it draws a warning and is added to `skipped`.
    """

    def read(listed: Listed) -> Iterator[Found]:
        file = UserFile(listed.path, str(listed.path), encoding)
        if listed.fault:
            raise file.refusal(listed.fault)
        with unpacked(file, prefix=listed.prefix) as content:
            yield from cut_blocks(_blocks(content, listed.folder is not None, is_wrapped, column), licence)

    files = list_files(paths)
    if len(paths) == 1 and paths[0].is_file():
        yield from read(files[0])
        return
    for listed in _with_progress(files):
        try:
            yield from _all_or_none(read(listed), listed.path)
        except InputError as error:
            warn(f"skipped {error}")
            if skipped is not None:
                skipped.append(listed.path)


def _blocks(file: StreamedFile, is_in_folder: bool, is_wrapped: bool, column: str | None) -> Iterator[Block]:
    """The extension gives a file's format, but Tatoeba's export and JSON Lines are known by their content."""
    suffix, format = file.path.suffix.lower(), table_format(file.path)
    if suffix in _READERS:
        return _READERS[suffix](file)
    if format in ("parquet", "xlsx"):
        return tables.table_blocks(file, format, column)
    if suffix in _UNREAD or (is_in_folder and not format and suffix not in _TEXT):
        raise file.refusal(f"{suffix} files are not read; {_REMEDY}")
    first = next((line for _, line in file.lines()), "")
    if "\0" in first.rstrip("\0"):
        raise file.not_text()
    if tables.is_tatoeba(file):
        return tables.tatoeba_blocks(file)
    if format or first.startswith('{"'):
        return tables.table_blocks(file, format or "jsonl", column)
    if "\t" in first and tables.text_header(column).is_in(first.split("\t")):
        return tables.table_blocks(file, "tsv", column)
    return plain.wrapped_blocks(file) if is_wrapped else plain.text_blocks(file)


def _all_or_none(passages: Iterator[Found], path: Path) -> Iterator[Found]:
    """Read a file to its end before giving a passage, so that a file which fails late adds nothing."""
    with tempfile.SpooledTemporaryFile(max_size=10**7) as spool:
        batches = 0
        while batch := list(islice(passages, 1000)):
            pickle.dump(batch, spool)
            batches += 1
        if not batches:
            raise InputError(f"{path} holds no English text")
        spool.seek(0)
        for _ in range(batches):
            yield from pickle.load(spool)


def _with_progress(files: Sequence[Listed]) -> Iterator[Listed]:
    """A terminal gets a bar, and a log gets a line for each hundred files."""
    with count_bar("Files", len(files)) as advance:
        for done, file in enumerate(files, 1):
            yield file
            advance(1)
            if not err.is_terminal and len(files) > 1 and (done % 100 == 0 or done == len(files)):
                note(f"Read {done:,} of {len(files):,} files")
