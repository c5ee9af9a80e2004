"""Reads chosen files from a large .tar.bz2 archive without downloading or decompressing the rest.

bzip2 compresses in independent blocks of about 1 MB, so decompression can start at any block. A span is a run of blocks
that holds whole tar entries. `benchmarks/map_nltk_data.py` finds the spans of an archive.
"""

import bz2
import io
import math
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass

from winohunt.language.conda import ByteRange


@dataclass(frozen=True)
class Span(ByteRange):
    """`first_bit` and `bits` locate the blocks in the range. `offset` and `size` locate the entries in their output."""

    first_bit: int
    bits: int
    offset: int
    size: int


def decompress_blocks(packed: bytes, first_bit: int, bits: int) -> bytes:
    """Decompress a run of whole bzip2 blocks, which are not aligned to bytes."""
    aligned = (int.from_bytes(packed) << first_bit).to_bytes(len(packed) + 1)[1 : 1 + math.ceil(bits / 8)]
    decompressor = bz2.BZ2Decompressor()
    parts = [decompressor.decompress(b"BZh9" + aligned)]
    while parts[-1] and not decompressor.eof:  # it may hold output back when its input ends
        parts.append(decompressor.decompress(b""))
    return b"".join(parts)


def files_in(span: Span, packed: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each regular file in the span."""
    entries = decompress_blocks(packed, span.first_bit, span.bits)[span.offset : span.offset + span.size]
    with tarfile.open(fileobj=io.BytesIO(entries), mode="r:") as archive:
        for member in archive:
            if member.isfile():
                yield member.name, entries[member.offset_data : member.offset_data + member.size]
