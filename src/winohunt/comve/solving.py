"""Solves one problem in memory, with the same stages as a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy.special import expit

from winohunt.comve.columns import make_problem
from winohunt.comve.models.card import read_card
from winohunt.comve.reading import Example, collection_tables
from winohunt.comve.tables import NEIGHBOURS, PREDICTIONS, SCORES, NeighbourRow, ProblemRow, Subtask
from winohunt.comve.task import TASK
from winohunt.errors import InputError
from winohunt.lake.store import Lake
from winohunt.pipeline.settings import load_experiment
from winohunt.pipeline.walk import compute_tables


@dataclass(frozen=True)
class Solution:
    """As in `predictions`. For one statement by itself, `answer` is 0 if it is against common sense, else None."""

    subtask: Subtask
    answer: int | None
    answer_text: str
    confidence: float
    is_tie: bool
    probabilities: tuple[float, ...]
    evidence: tuple[NeighbourRow, ...]


def asked_problem(statements: Sequence[str], reasons: Sequence[str], why: bool) -> ProblemRow:
    if reasons and why:
        raise InputError("--reason chooses a reason and --why writes one; give only one of them")
    subtask: Subtask = "B" if reasons else "C" if why else "A"
    if len(statements) > (2 if subtask == "A" else 1):
        raise InputError(
            f"{len(statements)} statements; give one or two, each in quotes, and one with --reason or --why"
        )
    return make_problem(subtask, list(statements), list(reasons))


def solve_problem(problem: ProblemRow, experiment: str, overrides: Sequence[str], lake: Lake) -> Solution:
    collection = collection_tables([Example(problem)])
    setup = TASK.set_up(load_experiment(TASK, experiment, overrides).settings, collection, lake)
    tables = compute_tables(TASK, setup, collection, lake)
    (row,) = PREDICTIONS.from_arrow(tables[PREDICTIONS.name])
    scores = SCORES.from_arrow(tables[SCORES.name])
    evidence = tuple(NEIGHBOURS.from_arrow(tables[NEIGHBOURS.name]))
    if len(scores) == 1 and (alone := read_card(Path(setup.models["model"].location)).alone):
        against = float(expit(alone.slope * scores[0].score + alone.intercept))
        answer = 0 if against > 0.5 else None
        return Solution("A", answer, row.answer_text, max(against, 1 - against), False, (against,), evidence)
    probabilities = tuple(each.probability for each in scores)
    return Solution(problem.subtask, row.answer, row.answer_text, row.confidence, row.is_tie, probabilities, evidence)
