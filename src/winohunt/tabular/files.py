"""A file that a user handed over, and the refusals that concern it as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from winohunt.errors import InputError

DEFAULT_ENCODING = "utf-8-sig"
MAX_FILE_BYTES = 10**9


@dataclass(frozen=True, slots=True)
class UserFile:
    """`name` is what the user called the file, such as the address of a download, and is used in messages.

    `--encoding` does not apply to a file that a setting names, so with `is_from_setting` no message suggests it.
    """

    path: Path
    name: str
    encoding: str = DEFAULT_ENCODING
    is_from_setting: bool = False

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.name}: {reason}")

    def check_size(self, size: int) -> None:
        """Refuse a file whose bytes, on disk or unpacked, are past the limit."""
        if size > MAX_FILE_BYTES:
            raise self.refusal(f"the file holds {size:,} bytes and the limit is 1 GB; split it")

    def check_readable(self) -> None:
        try:
            if not self.path.is_file():
                found = "this is not a regular file" if self.path.exists() else "there is no such file"
                raise self.refusal(f"{found}; check the path")
            with self.open_bytes():
                self.check_size(self.path.stat().st_size)
        except OSError as error:
            raise self.refusal(f"the file cannot be read ({error.strerror}); check its path and rights") from error

    def open_bytes(self) -> BinaryIO:
        return self.path.open("rb")

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        """The file as text, with every kind of line ending read as a line feed."""
        try:
            stream = self.path.open(encoding=self.encoding)
        except LookupError as error:
            raise self.refusal(f"unknown --encoding {self.encoding!r}; try utf-8, utf-16 or cp1252") from error
        with stream:
            try:
                yield stream
            except UnicodeError as error:
                reason = f"the file is not {self.encoding.removesuffix('-sig').upper()} text; save it as UTF-8"
                if not self.is_from_setting:
                    reason += ", or name its encoding with --encoding (such as cp1252 or utf-16)"
                raise self.refusal(reason) from error
