"""The blocks that every reader gives, and how they are cut into passages."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal, NamedTuple

from winohunt.hunting.snippet import PASSAGE_WORDS, Found, continues, passages
from winohunt.words import WORD

_CONTROL_CODES = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f]")
_SENTENCE_END = re.compile(r"""(?<!\b[DM]r)(?<!\bMrs)(?<!\b[MS][st])(?<!\bProf)[.!?…]["'”’)\]]*$""")
# A heading of up to this many words is a label. A longer one may state a fact, so it is a passage too.
_LABEL_WORDS = 3


class Line(NamedTuple):
    address: str
    text: str


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a list item or a table's row, as the lines of the file that hold it.

    A `text` stands alone, `prose` may go on from the prose before it, and a `row` is never cut.
    """

    lines: Sequence[Line]
    kind: Literal["text", "prose", "row"] = "text"
    heading: str | None = None
    title: str | None = None
    licence: str | None = None


def cut_blocks(blocks: Iterable[Block], licence: str | None) -> Iterator[Found]:
    """A file's passages. `licence` stands where a block names none."""
    held: Found | None = None
    follows_prose = False
    for block in blocks:
        for place, passage in enumerate(_cut(block, licence)):
            may_go_on = follows_prose and block.kind == "prose" and place == 0
            if held and may_go_on and held.heading == passage.heading and continues(held.text, passage.text):
                held = replace(held, text=f"{held.text}{'.' * held.text[-1].isalnum()} {passage.text}")
                continue
            if held:
                yield held
            held, follows_prose = passage, block.kind == "prose"
    if held:
        yield held


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text, max(0, len(text) - 10)))


def heading_blocks(lines: Sequence[Line]) -> list[Block]:
    return [Block(lines)] if sum(len(line.text.split()) for line in lines) > _LABEL_WORDS else []


def row_blocks(address: str, cells: Iterable[tuple[str, str]], heading: str | None = None) -> Iterator[Block]:
    """A row as "Name: Evans; Allergy: penicillin". A long row is cut, and each part repeats the first cell."""
    named = [(f"{name.strip().rstrip(':')}: " if name.strip() else "", text) for name, text in cells if text.strip()]
    whole = "; ".join(name + text for name, text in named)
    if len(whole.split()) <= PASSAGE_WORDS:
        yield Block([Line(address, whole)], "row", heading)
        return
    is_first_short = len(named[0][1].split()) <= PASSAGE_WORDS // 4
    start = ["".join(named.pop(0))] if is_first_short and len(named) > 1 else []
    part = start
    for piece in (name + passage for name, text in named for passage in passages(text)):
        if part != start and len(" ".join([*part, piece]).split()) > PASSAGE_WORDS:
            yield Block([Line(address, "; ".join(part))], "row", heading)
            part = start
        part = [*part, piece]
    yield Block([Line(address, "; ".join(part))], "row", heading)


def _cut(block: Block, licence: str | None) -> Iterator[Found]:
    """Each passage gets the address of the line on which it starts."""
    lines = [_words(line.text) for line in block.lines]
    text, line_ends = " ".join(word for line in lines for word in line), list(accumulate(map(len, lines)))
    heading, start = (block.heading and " ".join(_words(block.heading)).rstrip(":")) or None, 0
    for passage in [text] if block.kind == "row" else passages(text):
        if WORD.search(passage):
            address = block.lines[bisect_right(line_ends, start)].address
            yield Found(passage, address, block.title, block.licence or licence, heading=heading)
        start += passage.count(" ") + 1


def _words(text: str) -> list[str]:
    # Accents are composed and soft hyphens dropped, since either would cut its word in two.
    return unicodedata.normalize("NFC", _CONTROL_CODES.sub(" ", text).replace("\xad", "")).split()
