"""Chooses the answer from the candidates' scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from winohunt.hashing import digest

# Values closer than this differ only by the solver's rounding.
_EQUAL = 1e-9


@dataclass(frozen=True, slots=True)
class Choice:
    candidate: int
    is_tie: bool


def choose(values: Sequence[float], candidates: Sequence[str]) -> Choice:
    """Choose the highest value. A tie is broken by the hash of the candidate's text, so their order does not matter."""
    best = [place for place, value in enumerate(values) if value >= max(values) - _EQUAL]
    if len(best) == 1:
        return Choice(best[0], False)
    return Choice(min(best, key=lambda place: digest(candidates[place])), True)
