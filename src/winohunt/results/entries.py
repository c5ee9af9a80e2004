"""A version's answers in one shape for every task, for lists, searches and comparisons."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from winohunt.results.catalogue import Catalogue, Version

_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of the source file. `line` is the problem as one text, with any pronoun in brackets."""

    position: int
    problem_id: str
    group_id: str
    source_id: str | None
    line: str
    candidates: tuple[str, ...]
    answer: int | None
    answer_text: str
    confidence: float
    label: int | None
    lm_answer: int | None
    knowledge_answer: int | None

    @property
    def id(self) -> str:
        """The user's id, or else the start of `problem_id`. `explain` takes either."""
        return self.source_id or self.problem_id[:8]

    @property
    def is_right(self) -> bool | None:
        return None if self.label is None else self.answer == self.label

    @property
    def label_text(self) -> str | None:
        return None if self.label is None else self.candidates[self.label]


class Entries:
    """A version's entries, in the order of their positions. Each pass reads them again, a few at a time."""

    def __init__(self, catalogue: Catalogue, version: Version) -> None:
        self._reading, self._tables = partial(catalogue.reading, version), catalogue.parts(version)
        self._by_position = {
            name: catalogue.table(version, name, ["position"])["position"].to_numpy().argsort(kind="stable")
            for name in ("predictions", "labels")
        }

    def __len__(self) -> int:
        return len(self._by_position["predictions"])

    def __iter__(self) -> Iterator[Entry]:
        return self.at(np.arange(len(self)))

    def at(self, positions: np.ndarray) -> Iterator[Entry]:
        """The entries at these rising positions."""
        for start in range(0, len(positions), _ROWS_AT_ONCE):
            predictions, labels = (
                self._rows(name, positions[start : start + _ROWS_AT_ONCE]) for name in self._by_position
            )
            with self._reading("problems"):
                places = self._tables.places_of(predictions["problem_id"].to_pylist())
                distinct, repeated = np.unique(places, return_inverse=True)
                problems = self._tables.take("problems", distinct).take(repeated)
            yield from map(_entry, predictions.to_pylist(), problems.to_pylist(), labels["source_id"].to_pylist())

    def _rows(self, name: str, positions: np.ndarray) -> pa.Table:
        with self._reading(name):
            return self._tables.take(name, np.sort(self._by_position[name][positions])).sort_by("position")


def read_entries(catalogue: Catalogue, version: Version) -> list[Entry]:
    return list(Entries(catalogue, version))


def read_user_columns(catalogue: Catalogue, version: Version) -> dict[str, dict[int, str]]:
    """For each of the user's own columns, its non-empty cells by position."""
    columns: dict[str, dict[int, str]] = {}
    if "user_columns" in version.manifest.tables:
        for cell in catalogue.table(version, "user_columns").to_pylist():
            columns.setdefault(cell["name"], {})[cell["position"]] = cell["value"]
    return columns


def _entry(row: Mapping[str, Any], problem: Mapping[str, Any], source_id: str | None) -> Entry:
    text, candidates = problem["text"], tuple(problem["candidates"])
    if pronoun := problem.get("pronoun"):
        text = f"{text[: problem['start']]}[{pronoun}]{text[problem['start'] + len(pronoun) :]}"
    return Entry(
        position=row["position"],
        problem_id=row["problem_id"],
        group_id=row["group_id"],
        source_id=source_id,
        line=" ".join((text or " | ".join(candidates)).split()),
        candidates=candidates,
        answer=row["answer"],
        answer_text=row["answer_text"] if row["answer"] is None else candidates[row["answer"]],
        confidence=row["confidence"],
        label=row["label"],
        lm_answer=row.get("lm_answer"),
        knowledge_answer=row.get("knowledge_answer"),
    )
