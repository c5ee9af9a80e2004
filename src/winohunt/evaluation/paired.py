"""Paired tests of two systems on the same problems, which allow for dependence between the problems of a group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit


@dataclass(frozen=True)
class Difference:
    """A difference in accuracy, with its 95% interval. The interval is None if there is only one group."""

    value: float
    low: float | None
    high: float | None
    p_value: float
    groups: int


def paired_difference(gains: Sequence[int], sizes: Sequence[int]) -> Difference:
    """For each group, `gains` holds how many more problems the second system gets right, and `sizes` its size."""
    groups, total = len(sizes), sum(sizes)
    value = sum(gains) / total
    if groups == 1:
        return Difference(value, None, None, sign_flip_p_value(gains), groups)
    # The cluster-robust error of a ratio. With groups of one size, this is the paired t interval of their means.
    squares = math.fsum((gain - value * size) ** 2 for gain, size in zip(gains, sizes, strict=True))
    reach = float(stdtrit(groups - 1, 0.975)) * math.sqrt(squares * groups / (groups - 1)) / total
    return Difference(value, max(-1.0, value - reach), min(1.0, value + reach), sign_flip_p_value(gains), groups)


def sign_flip_p_value(gains: Sequence[int]) -> float:
    """An exact two-sided permutation test that swaps the systems by group. With groups of one, it is McNemar's test."""
    lesser = min(sum(gain for gain in gains if gain > 0), -sum(gain for gain in gains if gain < 0))
    # chances[n] is the probability that the gains assigned to one system sum to n, for n up to the observed sum.
    chances = np.zeros(lesser + 1)
    chances[0] = 1.0
    for step in (abs(gain) for gain in gains if gain):
        chances[step:] = chances[step:] + chances[:-step]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))
