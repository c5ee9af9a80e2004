"""Solves one problem in memory, with the same stages as a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from winohunt.comve.columns import make_problem
from winohunt.comve.models.calibrated import chance_of_none
from winohunt.comve.models.card import read_card
from winohunt.comve.reading import Example, collection_tables
from winohunt.comve.tables import NEIGHBOURS, PREDICTIONS, REASONS, SCORES, NeighbourRow, ProblemRow, Subtask
from winohunt.comve.task import TASK
from winohunt.errors import InputError
from winohunt.lake.store import Lake
from winohunt.pipeline.settings import load_experiment
from winohunt.pipeline.walk import compute_tables

NONE_OF_THESE = "none of these"


@dataclass(frozen=True)
class Solution:
    """The fields are those of `predictions`, with two exceptions.

    For a single statement, `answer` is 0 if it is against common sense and None if not, and `probabilities` holds
    the probability that it is. In B, `answer` is None if no reason fits. `origin` names a retrieved reason's source.
    """

    subtask: Subtask
    answer: int | None
    answer_text: str
    confidence: float
    is_tie: bool
    probabilities: tuple[float, ...]
    evidence: tuple[NeighbourRow, ...]
    origin: str | None = None


def asked_problem(statements: Sequence[str], reasons: Sequence[str], why: bool) -> ProblemRow:
    if reasons and why:
        raise InputError("--reason chooses a reason and --why writes one; give only one of them")
    subtask: Subtask = "B" if reasons else "C" if why else "A"
    if len(statements) > (2 if subtask == "A" else 1):
        raise InputError(
            f"{len(statements)} statements; give one or two, each in quotes, and one with --reason or --why"
        )
    return make_problem("S" if (subtask, len(statements)) == ("A", 1) else subtask, list(statements), list(reasons))


def solve_problem(problem: ProblemRow, experiment: str, overrides: Sequence[str], lake: Lake) -> Solution:
    collection = collection_tables([Example(problem)])
    setup = TASK.set_up(load_experiment(TASK, experiment, overrides).settings, collection, lake)
    tables = compute_tables(TASK, setup, collection, lake)
    (row,) = PREDICTIONS.from_arrow(tables[PREDICTIONS.name])
    scores = SCORES.from_arrow(tables[SCORES.name])
    evidence = tuple(NEIGHBOURS.from_arrow(tables[NEIGHBOURS.name]))
    probabilities = tuple(each.probability for each in scores)
    if problem.subtask == "S":
        answer = 0 if row.answer else None
        return Solution("A", answer, problem.text, row.confidence, row.is_tie, probabilities[1:], evidence)
    if problem.subtask == "B":
        none = chance_of_none(read_card(Path(setup.models["model"].location)), [each.score for each in scores])
        if none > 0.5:
            return Solution("B", None, NONE_OF_THESE, none, False, probabilities, evidence)
    origin = next(
        (f"{each.source}, {each.address}" for each in REASONS.from_arrow(tables[REASONS.name]) if each.address), None
    )
    return Solution(
        problem.subtask, row.answer, row.answer_text, row.confidence, row.is_tie, probabilities, evidence, origin
    )
