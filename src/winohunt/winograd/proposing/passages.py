"""Cuts a text of any length into passages that are short enough to parse."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import TextIOWrapper
from typing import cast

from winohunt.tabular.files import UserFile

MAX_PASSAGE = 2_000

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
# Where a long paragraph may be cut, best first. Three lower-case letters before a full stop rule out "Mr." and "J.".
_CUTS = (re.compile(r"""(?:[a-z]{3}\.|[!?])["'”’)]*\s"""), re.compile(r"[.;:,]\s"), re.compile(r"\s"))


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, or part of a long one. `start` is its offset in the whole text."""

    start: int
    text: str

    @property
    def ends_paragraph(self) -> bool:
        return _PARAGRAPH_BREAK.search(self.text) is not None


def read_pieces(file: UserFile) -> Iterator[str]:
    """A text file in pieces. Line endings stay as they are, so offsets count the file's own characters."""
    with file.open_text() as stream:
        cast(TextIOWrapper, stream).reconfigure(newline="")
        while piece := stream.read(1 << 16):
            if "\x00" in piece:
                raise file.refusal(
                    "this is not plain text; save it as UTF-8 text, or name its encoding with --encoding"
                )
            yield piece


def cut_passages(pieces: Iterable[str]) -> Iterator[Passage]:
    """The passages, which joined give the text back exactly. Where the pieces were divided makes no difference."""
    start, waiting = 0, ""
    for piece in pieces:
        waiting += piece
        at = 0
        while length := _first_length(waiting[at : at + MAX_PASSAGE]):
            yield Passage(start + at, waiting[at : at + length])
            at += length
        start, waiting = start + at, waiting[at:]
    if waiting:
        yield Passage(start, waiting)


def _first_length(text: str) -> int:
    """The length of the passage that opens `text`, or 0 if more text is needed to tell."""
    if paragraph_break := _PARAGRAPH_BREAK.search(text):
        return paragraph_break.end()
    if len(text) < MAX_PASSAGE:
        return 0
    return next((cuts[-1].end() for cut in _CUTS if (cuts := list(cut.finditer(text)))), len(text))
