"""Finds strings among millions, with 16 bytes of memory for each."""

from collections.abc import Collection, Iterable

import numpy as np


def hashes(values: Collection[str]) -> np.ndarray:
    """They differ from one process to the next, so they must never be stored."""
    return np.fromiter(map(hash, values), np.int64, len(values))


class Lookup:
    """Holds the `hashes` of a sequence of strings, which it is given in pieces. A place is an index into that sequence.

    Strings with the same 64-bit hash count as equal. Among a million, the chance of such a pair is 1 in 30 million.
    """

    def __init__(self, pieces: Iterable[np.ndarray]) -> None:
        joined = np.concatenate([hashes([]), *pieces])
        self._places = joined.argsort(kind="stable")
        self._sorted = joined[self._places]

    def first(self, values: Collection[str]) -> np.ndarray:
        """The first place of each value, or -1 if it has none."""
        starts, ends = self._spans(values)
        places = np.full(len(values), -1)
        places[starts < ends] = self._places[starts[starts < ends]]
        return places

    def every(self, values: Collection[str]) -> np.ndarray:
        """All the places that hold any of the values."""
        starts, ends = self._spans(values)
        sizes = ends - starts
        return self._places[np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)]

    def _spans(self, values: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
        wanted = hashes(values)
        return self._sorted.searchsorted(wanted), self._sorted.searchsorted(wanted, "right")
