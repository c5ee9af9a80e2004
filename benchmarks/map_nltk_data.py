"""Writes the packaged list of the spans of NLTK's data archive that winohunt reads. It takes about three minutes.

python benchmarks/map_nltk_data.py nltk_data-2019.07.04-0.tar.bz2
"""

import hashlib
import json
import re
import sys
import tarfile
import tempfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from winohunt.language.nltk_data import PACKAGE, PARTS, SPANS
from winohunt.language.spans import Span, decompress_blocks

BLOCK_MARK, END_MARK = 0x314159265359, 0x177245385090
SPAN_BYTES = 3_000_000


class Layout(NamedTuple):
    """Where each block starts, in bits of the archive and in bytes of the tar, and each file's name and extent."""

    bits: list[int]
    offsets: list[int]
    files: list[tuple[str, int, int]]


def marks(packed: bytes, mark: int) -> Iterator[int]:
    """Yield the bit positions of a 48-bit mark. At any alignment, it fills five whole bytes."""
    for bit in range(8):
        for found in re.finditer(re.escape((mark << 8 - bit).to_bytes(7)[1:6]), packed):
            if int.from_bytes(packed[found.start() - 1 : found.end() + 1]) >> 8 - bit & (1 << 48) - 1 == mark:
                yield (found.start() - 1) * 8 + bit


def read_layout(packed: bytes) -> Layout:
    bits, offsets = [*sorted(marks(packed, BLOCK_MARK)), max(marks(packed, END_MARK))], [0]
    with tempfile.TemporaryFile() as tar:
        for start, end in pairwise(bits):
            block = decompress_blocks(packed[start // 8 : end // 8 + 1], start % 8, end - start)
            offsets.append(offsets[-1] + tar.write(block))
        tar.seek(0)
        with tarfile.open(fileobj=tar) as archive:
            files = [(each.name, each.offset, each.offset_data + each.size) for each in archive if each.isfile()]
    return Layout(bits, offsets, files)


def find_spans(packed: bytes, layout: Layout, wanted: re.Pattern[str], span_bytes: int = SPAN_BYTES) -> list[Span]:
    def blocks(start: int, end: int) -> tuple[int, int]:
        return bisect_right(layout.offsets, start) - 1, bisect_left(layout.offsets, end)

    extents: list[list[int]] = []
    for name, start, end in layout.files:
        if not wanted.fullmatch(name):
            continue
        end += -end % tarfile.BLOCKSIZE
        first, stop = blocks(*extents[-1]) if extents else (0, -1)
        if blocks(start, end)[0] <= stop and layout.bits[stop] - layout.bits[first] < span_bytes * 8:
            extents[-1][1] = end
        else:
            extents.append([start, end])
    spans = []
    for start, end in extents:
        first, stop = blocks(start, end)
        low, high = layout.bits[first] // 8, -(-layout.bits[stop] // 8)
        sha256 = hashlib.sha256(packed[low:high]).hexdigest()
        first_bit, bits = layout.bits[first] % 8, layout.bits[stop] - layout.bits[first]
        spans.append(Span(low, high, sha256, first_bit, bits, start - layout.offsets[first], end - start))
    return spans


def write_spans(path: Path, parts: dict[str, Sequence[Span]]) -> None:
    lists = {name: ",\n".join(json.dumps(asdict(span)) for span in spans) for name, spans in parts.items()}
    path.write_text("{" + ",\n".join(f'"{name}": [\n{lines}\n]' for name, lines in lists.items()) + "}\n")


if __name__ == "__main__":
    content = Path(sys.argv[1]).read_bytes()
    if hashlib.sha256(content).hexdigest() != PACKAGE.sha256:
        sys.exit(f"{sys.argv[1]} is not {PACKAGE.file_name}")
    found = read_layout(content)
    write_spans(SPANS, {name: find_spans(content, found, pattern) for name, pattern in PARTS.items()})
