"""Fits what a ranker's scores mean, and measures the answers that depend on the fit."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from winohunt.comve.metrics import measure, predict
from winohunt.comve.models.calibrated import as_scored, calibrate, chance_of_none
from winohunt.comve.models.card import Alone, Card
from winohunt.comve.models.loading import Model
from winohunt.comve.reading import Example, example_rows
from winohunt.comve.tables import ProblemRow, ScoreRow
from winohunt.comve.training.negation import negated_statements
from winohunt.evaluation.metrics import share
from winohunt.evaluation.tables import MetricRow

# The fit assumes that one question in five lacks the right reason.
_NONE_WEIGHT = 0.25


def raw_scores(model: Model, problems: Sequence[ProblemRow]) -> list[ScoreRow]:
    return [row for row in model.answer(list(map(as_scored, problems))) if isinstance(row, ScoreRow)]


def fit_card(card: Card, dev: Sequence[Example], raw: Sequence[ScoreRow]) -> Card:
    """Fit the scale of the scores, and then A's curve for one statement or B's score of "none of these"."""
    rows = _scores_and_labels(dev, raw)
    (log_scale,) = _fit(lambda x: [-_log_chance(scores * math.exp(x), label) for scores, label in rows], 1)
    scale = round(math.exp(log_scale), 4)
    rows = [(scores * scale, label) for scores, label in rows]
    if card.plan.subtask == "A":
        return card.model_copy(update={"scale": scale, "alone": _fit_alone(rows)})
    return card.model_copy(update={"scale": scale, "none_score": _fit_none(rows)})


def measure_ranker(card: Card, model: Model, examples: Sequence[Example], raw: Sequence[ScoreRow]) -> list[MetricRow]:
    """A run's figures, and those of single statements (A) or of "none of these" (B)."""
    figures = _run_figures(card, examples, raw)
    if card.alone:
        figures += _alone_figures(card, examples, raw)
    if card.alone and card.plan.architecture == "entail":
        figures += negation_figures(card, model, examples)
    if card.none_score is not None:
        rows = [(scores * card.scale, label) for scores, label in _scores_and_labels(examples, raw)]
        figures.append(share("none_found", [chance_of_none(card, np.delete(*row).tolist()) > 0.5 for row in rows]))
        figures.append(share("none_mistaken", [chance_of_none(card, scores.tolist()) > 0.5 for scores, _ in rows]))
    return figures


def negation_figures(card: Card, model: Model, examples: Sequence[Example]) -> Iterator[MetricRow]:
    """The accuracy on negated statements, whose labels come from the same rules as in training."""
    statements = [each for pair in negated_statements(examples, seed=0) for each in pair]
    if singles := [Example(ProblemRow.single(each.text), int(each.is_against)) for each in statements]:
        raw = raw_scores(model, example_rows(singles)[0])
        yield from _renamed("negated", _run_figures(card, singles, raw))


def _alone_figures(card: Card, examples: Sequence[Example], raw: Sequence[ScoreRow]) -> list[MetricRow]:
    """Each statement of each pair is judged alone. Its score in the pair is the one that it has by itself."""
    singles, rows = [], {}
    for example, (scores, label) in zip(examples, _scores_and_labels(examples, raw), strict=True):
        for place, problem in enumerate(map(ProblemRow.single, example.problem.candidates)):
            singles.append(Example(problem, int(place == label)))
            rows[problem] = ScoreRow(problem.problem_id, 0, float(scores[place]), 1.0, False)
    return _renamed("alone", _run_figures(card, singles, list(rows.values())))


def _run_figures(card: Card, examples: Sequence[Example], raw: Sequence[ScoreRow]) -> list[MetricRow]:
    problems, labels = example_rows(examples)
    return measure(problems, labels, predict(problems, labels, calibrate(card, problems, raw)))


def _renamed(prefix: str, figures: Sequence[MetricRow]) -> list[MetricRow]:
    kept = (row for row in figures if row.metric in ("accuracy", "calibration_error"))
    return [replace(row, metric=f"{prefix}_{row.metric}") for row in kept]


def _scores_and_labels(examples: Sequence[Example], raw: Sequence[ScoreRow]) -> list[tuple[np.ndarray, int]]:
    score_of = {(row.problem_id, row.candidate): row.score for row in raw}
    return [
        (np.array([score_of[problem.problem_id, place] for place in range(len(problem.candidates))]), each.label or 0)
        for each in examples
        for problem in [each.problem]
    ]


def _fit_alone(rows: Sequence[tuple[np.ndarray, int]]) -> Alone:
    scores = np.concatenate([pair for pair, _ in rows])
    signs = np.array([1 if label == place else -1 for _, label in rows for place in (0, 1)])
    middle = float(scores.mean())  # the prior on the intercept must not depend on where the scores happen to lie
    slope, offset = _fit(lambda slope, offset: np.logaddexp(0, -signs * (slope * (scores - middle) + offset)), 2)
    return Alone(slope=round(slope, 4), intercept=round(offset - slope * middle, 4))


def _fit_none(rows: Sequence[tuple[np.ndarray, int]]) -> float:
    """Each row counts twice: as it is, and with its right reason taken out, which makes "none" the answer."""
    with_right = np.array([logsumexp(scores) for scores, _ in rows])
    without = np.array([logsumexp(np.delete(*row)) for row in rows])
    middle = float(with_right.mean() + without.mean()) / 2

    def losses(offset: float) -> np.ndarray:
        none = middle + offset
        return np.logaddexp(0, none - with_right) + _NONE_WEIGHT * np.logaddexp(0, without - none)

    return round(middle + _fit(losses, 1)[0], 4)


def _log_chance(scores: np.ndarray, label: int) -> float:
    return float(scores[label] - np.logaddexp.reduce(scores))


def _fit(losses: Callable[..., Sequence[float] | np.ndarray], count: int) -> list[float]:
    """The parameters with the least loss. A unit normal prior keeps them finite when no dev row is wrong."""
    found = minimize(lambda values: math.fsum(losses(*values)) + values @ values / 2, np.zeros(count))
    return [float(each) for each in found.x]
