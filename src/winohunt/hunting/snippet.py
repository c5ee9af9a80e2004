"""Cuts a snippet from a longer text: whole sentences around a query's match, within a number of words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from winohunt.hashing import digest
from winohunt.hunting.query import Query

SNIPPET_WORDS = 30

_SENTENCE_END = re.compile(
    r"""(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b[MS][st]\.)(?<!\b[A-Z]\.)["'”’)]*\s+(?![a-z])"""
)


@dataclass(frozen=True, slots=True)
class Found:
    """A text, and where it was found. `heading` is the nearest heading above it in its document."""

    text: str
    address: str
    title: str | None = None
    licence: str | None = None
    fetched_at: datetime | None = None
    heading: str | None = None


def text_id(text: str) -> str:
    return digest(text)


def sentences(text: str) -> list[str]:
    text = " ".join(text.split())
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [sentence for start, end in pairwise(ends) if (sentence := text[start:end].strip())]


def passages(text: str) -> Iterator[str]:
    """A paragraph as one passage if it is short. Else as its sentences, each with the next if the two are short.

    Two sentences are worth keeping together because a pronoun often stands in the one after its referent.
    """
    if len(words := text.split()) <= SNIPPET_WORDS:
        yield from [" ".join(words)] if words else []
        return
    parts, is_covered = sentences(text), False
    for sentence, following in zip(parts, [*parts[1:], ""], strict=True):
        is_pair = bool(following) and len(sentence.split()) + len(following.split()) <= SNIPPET_WORDS
        if is_pair or not is_covered:
            yield f"{sentence} {following}" if is_pair else sentence
        is_covered = is_pair


def cut_snippet(passage: str, query: Query) -> str | None:
    """At most `SNIPPET_WORDS` words around the query's match, or nothing if no match is that short."""
    span = query.find(passage)
    if span is None:
        return None
    words = passage.split()
    first, last = len(passage[: span[0] + 1].split()) - 1, len(passage[: span[1]].split())
    spare = SNIPPET_WORDS - (last - first)
    if spare < 0:
        return None
    # A predicate's subject stands before it, so the words before the match get the larger share.
    start = max(0, min(first - (spare + 1) * 3 // 5, len(words) - SNIPPET_WORDS))
    return " ".join(words[start : start + SNIPPET_WORDS])
