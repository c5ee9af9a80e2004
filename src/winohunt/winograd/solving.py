"""Solves problems in memory, with the same stages as a run and no lake."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.pipeline.settings import load_experiment
from winohunt.pipeline.walk import compute_tables
from winohunt.winograd.dataset import collection_tables
from winohunt.winograd.problems.reading import make_problem
from winohunt.winograd.problems.record import SourceRow
from winohunt.winograd.tables import BELIEFS, GROUNDINGS, PREDICTIONS, PROBLEMS, SNIPPETS
from winohunt.winograd.task import TASK


@dataclass(frozen=True)
class Evidence:
    """A text that speaks for a candidate, or with `is_against`, against it."""

    text: str
    source: str
    address: str
    candidate: int
    is_against: bool
    weight: float


@dataclass(frozen=True)
class Solution:
    """Answers count candidates from 0, as in the `predictions` table. The weightiest text is first."""

    candidates: tuple[str, ...]
    answer: int
    confidence: float
    is_tie: bool
    lm_answer: int
    knowledge_answer: int | None
    lm_beliefs: tuple[float, ...]
    beliefs: tuple[float, ...]
    evidence: tuple[Evidence, ...]

    @property
    def candidate(self) -> str:
        return self.candidates[self.answer]


def solve(
    text: str,
    candidates: Sequence[str],
    *,
    experiment: str = "default",
    overrides: Sequence[str] = (),
    lake: str | Path | None = None,
) -> Solution:
    """Answer one problem, whose pronoun stands in [brackets]. Models stay loaded for the next call.

    Each of `overrides` reads `KEY=VALUE`, as `--set` does. `lake` is only read, for the corpora in `hunt.sources`.
    """
    return solution_in(solve_tables(text, candidates, experiment, overrides, Lake(lake)))


def solve_tables(text: str, candidates: Sequence[str], experiment: str, overrides: Sequence[str], lake: Lake) -> Tables:
    problem = make_problem(text, candidates)
    collection = collection_tables([SourceRow(problem, None, problem.problem_id)])
    settings = load_experiment(TASK, experiment, overrides).settings
    return compute_tables(TASK, TASK.set_up(settings, collection, lake), collection, lake)


def solution_in(tables: Tables) -> Solution:
    (problem,) = PROBLEMS.from_arrow(tables[PROBLEMS.name])
    (prediction,) = PREDICTIONS.from_arrow(tables[PREDICTIONS.name])
    found = {row.text_id: row for row in reversed(SNIPPETS.from_arrow(tables[SNIPPETS.name]))}
    evidence = [
        Evidence(snippet.text, snippet.source, snippet.address, row.candidate, row.is_against, row.weight)
        for row in sorted(GROUNDINGS.from_arrow(tables[GROUNDINGS.name]), key=lambda row: -row.weight)
        if (snippet := found.get(row.text_id or ""))
    ]
    return Solution(
        candidates=problem.candidates,
        answer=prediction.answer,
        confidence=prediction.confidence,
        is_tie=prediction.is_tie,
        lm_answer=prediction.lm_answer,
        knowledge_answer=prediction.knowledge_answer,
        lm_beliefs=tuple(tables[BELIEFS.name]["lm_belief"].to_pylist()),
        beliefs=tuple(tables[BELIEFS.name]["belief"].to_pylist()),
        evidence=tuple(evidence),
    )
