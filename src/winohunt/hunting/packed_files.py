"""Opens a corpus file of any size, compressed or not, as a stream."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pyarrow as pa

from winohunt.tabular.files import UserFile
from winohunt.tabular.reading import table_format
from winohunt.tabular.rows import trim

MAX_TEXT_CHARACTERS = 10**7

_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".bz2": bz2.open,
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".zst": partial(pa.input_stream, compression="zstd"),
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_ONE_FILE = "an archive must hold exactly one file; unpack it and name the files"


class _LongLine(Exception):
    pass


class _BoundedLines(io.TextIOWrapper):
    """Keeps a file with no line breaks from being read into memory whole."""

    number = 0

    def __next__(self) -> str:  # type: ignore[override]
        self.number += 1
        if not (line := self.readline(MAX_TEXT_CHARACTERS + 2)):
            raise StopIteration
        if len(line) > MAX_TEXT_CHARACTERS + line.endswith("\n"):
            raise _LongLine
        return line


@dataclass(frozen=True)
class StreamedFile(UserFile):
    """`path` only names the unpacked content, which `opener` gives."""

    opener: Callable[[], Any] = field(kw_only=True)

    def check_size(self, size: int) -> None:
        """A stream may have any size."""

    def open_bytes(self) -> BinaryIO:
        return self.opener()

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        with self.open_bytes() as content:
            try:
                stream = _BoundedLines(content, self.encoding)
            except LookupError as error:
                raise self.refusal(f"unknown --encoding {self.encoding!r}; try utf-8, utf-16 or cp1252") from error
            try:
                yield stream
            except UnicodeError as error:
                encoding = self.encoding.removesuffix("-sig").upper()
                raise self.refusal(f"the file is not {encoding} text; name its encoding with --encoding") from error
            except _LongLine:
                limit = f"{MAX_TEXT_CHARACTERS:,} characters"
                raise self.refusal(f"line {stream.number} is past the limit of {limit}; break it up") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, trimmed, with their numbers from 1."""
        with self.open_text() as stream:
            yield from ((number, line) for number, line in enumerate(map(trim, stream), 1) if line)

    def address(self, line: int) -> str:
        """Without a folder or a compression's suffix, so that a copy of the file gives the same snapshot."""
        return f"{self._shown_name}:{line}"

    @cached_property
    def _shown_name(self) -> str:
        return self.path.name.encode(errors="replace").decode()


@contextmanager
def unpacked(file: UserFile, member: str | None = None) -> Iterator[StreamedFile]:
    """The content of a plain or compressed file, or of an archive's only file. `member` picks one from a zip."""
    path, suffix = file.path, file.path.suffix.lower()

    def content(name: str, opener: Callable[[], Any]) -> StreamedFile:
        if name != path.name and table_format(Path(name)) == "parquet":
            opener = partial(_on_disk, opener)
        return StreamedFile(Path(name), file.name, file.encoding, opener=opener)

    try:
        if suffix == ".zip":
            with zipfile.ZipFile(path) as zipped:
                entries = [entry for entry in zipped.infolist() if not entry.is_dir() and _is_visible(entry.filename)]
                entries = [entry for entry in entries if member in (None, entry.filename)]
                if len(entries) != 1:
                    raise file.refusal(f"the archive lacks {member}" if member else _ONE_FILE)
                try:
                    zipped.open(entries[0]).close()
                except RuntimeError as error:
                    raise file.refusal("the archive has a password or a rare compression; unpack it first") from error
                yield content(entries[0].filename, partial(zipped.open, entries[0]))
        elif suffix in (".tar", ".tgz") or path.stem.lower().endswith(".tar"):
            with tarfile.open(path) as tar:
                # A tar has no list of contents, so a second file shows only once the first has been read.
                members = (each for each in tar if each.isfile() and _is_visible(each.name))
                if first := next(members, None):
                    yield content(first.name, partial(tar.extractfile, first))
                if first is None or next(members, None):
                    raise file.refusal(_ONE_FILE)
        elif suffix in _DECOMPRESSORS:
            yield content(path.stem, partial(_DECOMPRESSORS[suffix], path))
        else:
            yield content(path.name, partial(path.open, "rb"))
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise file.refusal(f"the file cannot be read ({error.strerror}); check its path and rights") from error
        raise file.refusal(f"this is no whole {suffix} file; fetch it again, or correct its extension") from error


@contextmanager
def _on_disk(opener: Callable[[], Any]) -> Iterator[BinaryIO]:
    """Parquet is read from its end and in jumps, which a decompressor cannot follow."""
    with opener() as content, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(content, copy)
        yield copy


def _is_visible(name: str) -> bool:
    """macOS adds a hidden `._` file to an archive for each real one."""
    return not Path(name).name.startswith(".")
