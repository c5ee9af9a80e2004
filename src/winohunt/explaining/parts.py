"""What the explanations of every task are made with."""

import re
from collections.abc import Iterable

from winohunt.explaining.record import Mark


def link_of(address: str) -> str | None:
    return address if re.fullmatch(r"https?://[^\s\x00-\x1f\x7f-\x9f]+", address, re.IGNORECASE) else None


def apart(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Join the marks on the same words. Of two that overlap, as `his` and `his car` do, keep the shorter."""
    joined: dict[tuple[int, int], Mark] = {}
    for mark in marks:
        first = joined.get((mark.start, mark.end), mark)
        candidate = mark.candidate if first.candidate is None else first.candidate
        joined[mark.start, mark.end] = Mark(mark.start, mark.end, candidate, first.is_pronoun or mark.is_pronoun)
    kept: list[Mark] = []
    for mark in sorted(joined.values(), key=lambda mark: mark.end - mark.start):
        if all(mark.end <= other.start or other.end <= mark.start for other in kept):
            kept.append(mark)
    return tuple(sorted(kept, key=lambda mark: mark.start))


def caveats(is_tie: bool, is_truncated: bool) -> str:
    tie = " The candidates tie, so the hash of their text decides."
    return tie * is_tie + " The problem was cut to fit the model's window." * is_truncated
