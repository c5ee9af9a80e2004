"""Turns a model's raw scores into calibrated ones, with the figures that its card holds. Imports no torch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from scipy.special import expit, logsumexp

from winohunt.comve.models.card import Card
from winohunt.comve.tables import ProblemRow, ScoreRow, score_rows


def as_scored(problem: ProblemRow) -> ProblemRow:
    """A's model reads a single statement as a problem of A with one candidate."""
    return ProblemRow(problem.problem_id, "A", "", (problem.text,)) if problem.subtask == "S" else problem


def calibrate(card: Card, problems: Sequence[ProblemRow], raw: Iterable[ScoreRow]) -> Iterator[ScoreRow]:
    """`raw` holds the model's scores of the problems that `as_scored` gives."""
    by_problem = defaultdict(list)
    for row in raw:
        by_problem[row.problem_id].append(row)
    for problem in problems:
        rows = by_problem[problem.problem_id]
        scores = [row.score * card.scale for row in rows]
        if problem.subtask == "S":
            assert card.alone is not None, "set-up refuses a model that cannot judge one statement"
            odds = card.alone.slope * scores[0] + card.alone.intercept
            scores = [-odds / 2, odds / 2]
        yield from score_rows(problem, scores, rows[0].is_truncated)


def chance_of_none(card: Card, scores: Sequence[float]) -> float:
    """The probability that none of the reasons with these calibrated scores is right. Older cards give 0."""
    return 0.0 if card.none_score is None else float(expit(card.none_score - logsumexp(scores)))
