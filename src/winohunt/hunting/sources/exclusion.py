"""`hunt.exclude`: the addresses that are never used."""

from collections.abc import Iterable, Sequence
from urllib.parse import unquote


class Exclusion:
    """A pattern matches anywhere in an address, whatever its case or percent-encoding. `*` stands for any text."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = [unquote(pattern).strip().lower().split("*") for pattern in patterns if pattern.strip()]

    def covers(self, address: str) -> bool:
        address = unquote(address).lower()
        return any(_holds_in_order(address, parts) for parts in self._patterns)


def _holds_in_order(text: str, parts: Sequence[str]) -> bool:
    place = 0
    for part in parts:
        if (place := text.find(part, place)) < 0:
            return False
        place += len(part)
    return True
