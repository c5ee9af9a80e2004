"""Fits the PSL model's weights and the calibration to labelled problems."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from winohunt.winograd.psl.model import Inference, calibrated, infer, pulls, strengths
from winohunt.winograd.psl.rules import CUES, RULES
from winohunt.winograd.psl.settings import DECLARED_WEIGHTS, Psl
from winohunt.winograd.training.examples import Example

# Before any data, a rule has this weight and a cue the factor 1. Both are drawn to that, since most are rare.
_PRIOR_WEIGHT, _PRIOR_STRENGTH = 0.2, 1.0
# The margin is the greatest at which the knowledge still votes on this share of the problems that have a pronoun.
_COVERAGE = 0.38
_SCALES = (0.0, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0)
# Aligned texts get a weight only if it lowers the summed log loss by this much, which is a likelihood-ratio test at 5%.
_LEAST_GAIN = 1.92
_READING_WEIGHTS = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)


def fit_rule_weights(examples: Sequence[Example], psl: Psl) -> Psl:
    """`psl` with the weights under which the softmax of the rules' pulls best predicts the labels, and a margin."""
    names = [f"w_{rule}" for rule in RULES] + [f"cue_{cue}" for cue in CUES]
    prior = np.array([math.log(_PRIOR_WEIGHT)] * len(RULES) + [0.0] * len(CUES))
    evidenced = [each for each in examples if each.evidence]

    def weighted(weights: np.ndarray) -> Psl:
        return psl.filled_from(Psl().model_copy(update=dict(zip(names, weights.tolist(), strict=True))))

    def loss(logarithms: np.ndarray) -> float:
        trial, misfit = weighted(np.exp(logarithms)), 0.0
        for each in evidenced:
            own = _pulls(each, trial)
            misfit += math.log(math.fsum(math.exp(pull - max(own)) for pull in own)) + max(own) - own[each.label]
        return misfit + _PRIOR_STRENGTH / 2 * float(((logarithms - prior) ** 2).sum())

    fit = weighted(np.exp(minimize(loss, prior, method="L-BFGS-B", options={"ftol": 1e-7}).x).round(3))
    leads = [np.diff(sorted(_pulls(each, fit)))[-1] for each in examples if each.has_pronoun]
    return fit.filled_from(Psl(margin=round(float(np.quantile(leads or [0], 1 - _COVERAGE)), 3)))


def fit_balance(examples: Sequence[Example], psl: Psl) -> Psl:
    """`psl`, which has its rule weights, with the `temperature`, `w_reading` and `w_knowledge` of least log loss.

    Without any problem whose facts count, `w_reading` keeps its declared value.
    """

    def loss_alone(logarithm: float) -> float:
        return _log_loss([calibrated(each.probabilities, math.exp(logarithm)) for each in examples], examples)

    def loss_together(trial: Psl) -> float:
        return round(_log_loss([found.beliefs for found in infer_examples(examples, trial)], examples), 6)

    temperature = math.exp(minimize_scalar(loss_alone, bounds=(-3, 4), method="bounded").x)
    psl = psl.filled_from(Psl(temperature=round(temperature, 3)))
    weights = _READING_WEIGHTS if any(each.reading for each in examples) else (DECLARED_WEIGHTS.w_reading,)
    trials = [psl.filled_from(Psl(w_reading=weight)) for weight in weights]
    psl = min(trials, key=lambda trial: loss_together(trial.filled_from(Psl(w_knowledge=0))))
    trials = [psl.filled_from(Psl(w_knowledge=scale)) for scale in _SCALES]
    return min(trials, key=lambda trial: loss_together(trial) + _LEAST_GAIN * (trial.w_knowledge != 0))


def infer_examples(examples: Sequence[Example], psl: Psl) -> list[Inference]:
    return infer(
        [each.probabilities for each in examples],
        [each.evidence for each in examples],
        psl,
        [each.reading for each in examples],
    )


def _log_loss(beliefs: Sequence[Sequence[float]], examples: Sequence[Example]) -> float:
    chances = (own[each.label] for own, each in zip(beliefs, examples, strict=True))
    return -math.fsum(math.log(max(chance, 1e-12)) for chance in chances)


def _pulls(example: Example, psl: Psl) -> list[float]:
    return pulls(example.evidence, strengths(example.evidence, psl), example.candidates)
