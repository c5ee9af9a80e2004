"""Whether one system beats another on the same problems, where the problems of a group are not independent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit


@dataclass(frozen=True)
class Difference:
    """A difference in accuracy. One group gives no interval."""

    value: float
    low: float | None
    high: float | None
    p_value: float
    groups: int


def paired_difference(gains: Sequence[int], sizes: Sequence[int]) -> Difference:
    """For each group: how many more of its problems the second system gets right, and how many it has."""
    groups, total = len(sizes), sum(sizes)
    value = sum(gains) / total
    if groups == 1:
        return Difference(value, None, None, sign_flip_p_value(gains), groups)
    # The cluster-robust error of a ratio. With groups of one size, this is the paired t interval of their means.
    squares = math.fsum((gain - value * size) ** 2 for gain, size in zip(gains, sizes, strict=True))
    reach = float(stdtrit(groups - 1, 0.975)) * math.sqrt(squares * groups / (groups - 1)) / total
    return Difference(value, max(-1.0, value - reach), min(1.0, value + reach), sign_flip_p_value(gains), groups)


def sign_flip_p_value(gains: Sequence[int]) -> float:
    """The exact two-sided permutation test that swaps the systems group by group. For single problems, McNemar's."""
    lesser = min(sum(gain for gain in gains if gain > 0), -sum(gain for gain in gains if gain < 0))
    chances = np.zeros(lesser + 1)  # of each sum, up to the one seen, of the gains that fall to one system
    chances[0] = 1.0
    for step in (abs(gain) for gain in gains if gain):
        chances[step:] = chances[step:] + chances[:-step]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))
