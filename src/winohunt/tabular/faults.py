"""Gathers a file's bad rows, so that one run reports them all."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from winohunt.errors import InputError

MAX_SHOWN_ROWS = 20
_MAX_QUOTED_CHARACTERS = 60


class RowError(InputError):
    """What is wrong with one row, and the remedy. `parse_each` adds the file and the place."""


@dataclass(frozen=True, slots=True)
class BadRow:
    """Stands in for a row that could not be taken apart."""

    place: str
    reason: str


class Origin(Protocol):
    """Where rows come from: a file, or a Python program."""

    def refusal(self, reason: str) -> InputError: ...


class Placed(Protocol):
    @property
    def place(self) -> str: ...


Item = TypeVar("Item", bound=Placed)
Parsed = TypeVar("Parsed")


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line and free of control codes."""
    return repr(text if len(text) <= _MAX_QUOTED_CHARACTERS else f"{text[:_MAX_QUOTED_CHARACTERS]}...")


def parse_each(file: Origin, items: Iterable[Item | BadRow], parse: Callable[[Item], Parsed]) -> list[Parsed]:
    """Parse every item, or refuse the file with the first 20 bad rows and their count."""
    parsed: list[Parsed] = []
    shown: list[str] = []
    bad, last_reason = 0, ""
    for item in items:
        try:
            if isinstance(item, BadRow):
                raise RowError(item.reason)
            parsed.append(parse(item))
        except RowError as error:
            bad += 1
            if bad <= MAX_SHOWN_ROWS:
                is_repeat = isinstance(item, BadRow) and item.reason == last_reason
                shown.append(f"{item.place}: {'the same' if is_repeat else error}")
                last_reason = str(error)
    if not bad:
        return parsed
    if bad > 1:
        shown[0] += f" (the first of {bad:,} bad rows)"
    if bad > MAX_SHOWN_ROWS:
        shown.append(f"and {bad - MAX_SHOWN_ROWS:,} more")
    raise file.refusal("\n  ".join(shown))
