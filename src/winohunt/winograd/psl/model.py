"""The PSL model: grounds the rules of many problems, and infers each candidate's `coref`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from winohunt.winograd.alignment.template import Finding
from winohunt.winograd.psl.settings import Psl
from winohunt.winograd.psl.solver import Hinges, solve

# A lead smaller than this is rounding.
_NO_LEAD = 1e-6


@dataclass(frozen=True, slots=True)
class Read:
    """A reading that counts: the scores with the facts, their `readings.shift`, and a trust for each cited text."""

    scores: tuple[float, ...]
    shifts: tuple[float, ...]
    trusts: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class GroundRule:
    """`body -> coref(pronoun, candidate)`, or its denial.

    `evidence` is the place of the rule's finding, and `citation` that of its cited text. The LM's rules have neither.
    """

    candidate: int
    is_against: bool
    body: float
    weight: float
    evidence: int | None = None
    citation: int | None = None


@dataclass(frozen=True, slots=True)
class Inference:
    """One problem's values for each candidate, and its ground rules with their losses."""

    beliefs: tuple[float, ...]
    knowledge_beliefs: tuple[float, ...]
    lm_beliefs: tuple[float, ...]
    rules: tuple[GroundRule, ...]
    losses: tuple[float, ...]


def strengths(evidence: Sequence[Finding], psl: Psl) -> list[float]:
    """Each rule's weight before `w_knowledge`: that of its kind, times its cues', shared with others on its side."""
    own = [psl.fitted(f"w_{each.rule}") * math.prod(psl.fitted(f"cue_{cue}") for cue in each.cues) for each in evidence]
    if psl.repeats == "sum":
        return own
    sides: dict[tuple[int, bool], list[float]] = defaultdict(list)
    for each, weight in zip(evidence, own, strict=True):
        sides[each.candidate, each.is_against].append(weight)
    roots = {side: math.sqrt(math.fsum(weights)) or 1.0 for side, weights in sides.items()}
    return [weight / roots[each.candidate, each.is_against] for each, weight in zip(evidence, own, strict=True)]


def pulls(evidence: Sequence[Finding], weights: Sequence[float], candidates: int) -> list[float]:
    """How hard the rules pull each candidate up from equal beliefs. A rule with a body of 1 pulls by its weight."""
    parts: list[list[float]] = [[] for _ in range(candidates)]
    for each, weight in zip(evidence, weights, strict=True):
        head = 1 - 1 / candidates if each.is_against else 1 / candidates
        parts[each.candidate].append((-weight if each.is_against else weight) * max(0, each.body - head) / (1 - head))
    return list(map(math.fsum, parts))


def infer(
    probabilities: Sequence[Sequence[float]],
    evidence: Sequence[Sequence[Finding]],
    psl: Psl,
    readings: Sequence[Read | None] = (),
) -> list[Inference]:
    """Where the knowledge abstains none of its rules is grounded, so the beliefs are the LM's.

    The LM is calibrated first. Otherwise no vote could overturn a model that is always sure and often wrong.
    """
    temperature, scale = psl.fitted("temperature"), psl.fitted("w_knowledge")
    lm = [tuple(calibrated(each, temperature)) for each in probabilities]
    evens = [[1 / len(each)] * len(each) for each in probabilities]
    voting, knowledge = [], []
    for found, read, even, before in zip(evidence, readings or [None] * len(lm), evens, lm, strict=True):
        aligned = _knowledge_rules(found, len(even), psl) if scale else []
        voting.append(_lm_rules(even, 1.0) + aligned)
        knowledge.append([replace(rule, weight=rule.weight * scale) for rule in aligned])
        if read:
            # The facts' own vote is what they change, which is not always the candidate that ends up ahead.
            change = softmax([shift / 2 if shift else -math.inf for shift in read.shifts], temperature)
            voting[-1] += _reading_rules(change, even, read.trusts, psl)
            knowledge[-1] += _reading_rules(softmax(read.scores, temperature), before, read.trusts, psl)
    alone, _ = _solve(voting, True)
    for place, values in enumerate(alone):
        first, second = sorted(values, reverse=True)[:2]
        if first - second < _NO_LEAD or not knowledge[place]:
            alone[place], knowledge[place] = tuple(evens[place]), []
    grounded = [_lm_rules(each, psl.w_lm) + rules for each, rules in zip(lm, knowledge, strict=True)]
    beliefs, losses = _solve(grounded, psl.loss == "squared")
    return [
        # The solver's rounding would turn a probability of 1e-61 into 0.
        Inference(beliefs[place] if knowledge[place] else each, alone[place], each, tuple(rules), losses[place])
        for place, (each, rules) in enumerate(zip(lm, grounded, strict=True))
    ]


def softmax(scores: Sequence[float], temperature: float = 1.0) -> list[float]:
    odds = [math.exp((score - max(scores)) / temperature) for score in scores]
    return [each / math.fsum(odds) for each in odds]


def calibrated(probabilities: Sequence[float], temperature: float) -> list[float]:
    odds = [(each / max(probabilities)) ** (1 / temperature) for each in probabilities]
    return [each / math.fsum(odds) for each in odds]


def _lm_rules(probabilities: Sequence[float], weight: float) -> list[GroundRule]:
    return [
        GroundRule(candidate, is_against, 1 - probability if is_against else probability, weight)
        for candidate, probability in enumerate(probabilities)
        for is_against in (False, True)
    ]


def _reading_rules(
    after: Sequence[float], before: Sequence[float], trusts: Sequence[float], psl: Psl
) -> list[GroundRule]:
    """`read -> coref` for a candidate that the facts raise, and `~read -> ~coref` for one that they lower.

    The other rule of each pair is satisfied at the optimum, so it is left out. The cited texts share the weight.
    """
    return [
        GroundRule(candidate, now < was, 1 - now if now < was else now, weight, citation=citation)
        for citation, trust in enumerate(trusts)
        if (weight := psl.fitted("w_reading") * trust / len(trusts)) > 0
        for candidate, (now, was) in enumerate(zip(after, before, strict=True))
    ]


def _knowledge_rules(evidence: Sequence[Finding], candidates: int, psl: Psl) -> list[GroundRule]:
    weights = strengths(evidence, psl)
    first, second = sorted(pulls(evidence, weights, candidates), reverse=True)[:2]
    if first - second <= psl.fitted("margin") + _NO_LEAD:
        return []
    return [
        GroundRule(each.candidate, each.is_against, each.body, weight, place)
        for place, (each, weight) in enumerate(zip(evidence, weights, strict=True))
        if weight > 0
    ]


def _solve(
    problems: Sequence[Sequence[GroundRule]], is_squared: bool
) -> tuple[list[tuple[float, ...]], list[tuple[float, ...]]]:
    """Each problem's values, and the losses of its rules."""
    if not problems:
        return [], []
    sizes = [1 + max(rule.candidate for rule in rules) for rules in problems]
    counts = [len(rules) for rules in problems]
    flat = [rule for rules in problems for rule in rules]
    hinges = Hinges(
        np.repeat(np.cumsum(sizes) - sizes, counts) + [rule.candidate for rule in flat],
        np.array([rule.body for rule in flat]),
        np.array([rule.weight for rule in flat]),
        np.array([rule.is_against for rule in flat]),
    )
    values = solve(np.repeat(np.arange(len(sizes)), sizes), hinges, is_squared)
    losses = hinges.losses(values, is_squared)
    return (
        [tuple(part.tolist()) for part in np.split(values, np.cumsum(sizes)[:-1])],
        [tuple(part.tolist()) for part in np.split(losses, np.cumsum(counts)[:-1])],
    )
