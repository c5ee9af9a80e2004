"""A version's answers in one shape for every task, for lists, searches and comparisons."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow.compute as pc

from winohunt.lake.parts import PART_SIZE
from winohunt.results.catalogue import Catalogue, Version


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


def read_entries(catalogue: Catalogue, version: Version) -> list[Entry]:
    """In the order of their positions."""
    problems, labels = catalogue.table(version, "problems"), catalogue.table(version, "labels")
    predictions = catalogue.table(version, "predictions").sort_by("position")
    problems = problems.take(pc.index_in(predictions["problem_id"], problems["problem_id"]))
    source_ids = labels["source_id"].take(pc.index_in(predictions["position"], labels["position"]))
    entries: list[Entry] = []
    for start in range(0, len(predictions), PART_SIZE):
        entries += map(
            _entry, *(rows.slice(start, PART_SIZE).to_pylist() for rows in (predictions, problems, source_ids))
        )
    return entries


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
