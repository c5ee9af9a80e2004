"""Exact MAP inference for many problems at once.

With every atom but `coref` observed, a ground rule is a hinge on one value, and a problem's values sum to 1. At the
optimum all of a problem's values have the same marginal loss, its price. Each value is a rising, piecewise linear
function of the price, so a search over the prices at the hinges' corners and one interpolation find it exactly.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Hinges:
    """Ground rules `body -> value`, or with `is_against`, `body -> ~value`. Each array has an entry a rule."""

    value: Ints
    body: Floats
    weight: Floats
    is_against: NDArray[np.bool_]

    def losses(self, values: Floats, is_squared: bool) -> Floats:
        heads = np.where(self.is_against, 1 - values[self.value], values[self.value])
        return self.weight * np.maximum(0, self.body - heads) ** (2 if is_squared else 1)


def solve(problem_of: Ints, hinges: Hinges, is_squared: bool = True) -> Floats:
    """The values with the least total loss. `problem_of` numbers each value's problem, rising from 0.

    Where several are equally good, values with the same rules get the same share of the slack.
    """
    if not len(problem_of):
        return np.zeros(0)
    curves = _Curves(len(problem_of), hinges, is_squared)
    problems = problem_of[-1] + 1
    owner = problem_of[curves.value]
    prices = curves.price[np.lexsort((curves.price, owner))]
    first = np.searchsorted(owner, np.arange(problems))

    def values_at(corner: Ints, is_upper: bool) -> tuple[Floats, Floats]:
        values = curves.values_at(prices[corner][problem_of], is_upper)
        return values, np.bincount(problem_of, values, problems).astype(float, copy=False)

    low, high = first, np.append(first[1:], len(prices)) - 1
    while (low < high).any():  # to the first corner at which the values can reach a sum of 1
        middle = (low + high) // 2
        is_enough = values_at(middle, True)[1] >= 1
        low, high = np.where(is_enough, low, middle + 1), np.where(is_enough, middle, high)
    before, at, after = values_at(np.maximum(high - 1, first), True), values_at(high, False), values_at(high, True)
    is_before = at[1] > 1
    start, end = (np.where(is_before[problem_of], one[0], other[0]) for one, other in ((before, at), (at, after)))
    start_sum, end_sum = np.where(is_before, before[1], at[1]), np.where(is_before, at[1], after[1])
    share = np.divide(1 - start_sum, end_sum - start_sum, out=np.zeros(problems), where=end_sum > start_sum)
    return np.clip(start + share[problem_of] * (end - start), 0, 1)


class _Curves:
    """For each value, the corners of the curve from its level to its marginal loss, in rising order."""

    def __init__(self, count: int, hinges: Hinges, is_squared: bool) -> None:
        kink = np.where(hinges.is_against, 1 - hinges.body, hinges.body)
        value = np.concatenate([np.arange(count), hinges.value, np.arange(count)])
        level = np.concatenate([np.zeros(count), kink, np.ones(count)])
        order = np.lexsort((level, value))
        value, level = value[order], level[order]

        # Every corner is paired with every hinge of its value. One order of summing makes equal rules round alike.
        by_value = np.lexsort((hinges.weight, hinges.is_against, kink, hinges.value))
        sizes = np.bincount(hinges.value, minlength=count)
        corner = np.repeat(np.arange(len(value)), sizes[value])
        within = np.arange(len(corner)) - np.searchsorted(corner, corner)
        hinge = by_value[(np.cumsum(sizes) - sizes)[value[corner]] + within]
        gap, is_against = level[corner] - kink[hinge], hinges.is_against[hinge]
        if is_squared:
            left = right = 2 * np.where(is_against, np.maximum(gap, 0), np.minimum(gap, 0))
        else:
            left, right = (np.where(is_against, 1.0 * is_past, is_past - 1.0) for is_past in (gap > 0, gap >= 0))
        slopes = [np.bincount(corner, hinges.weight[hinge] * side, len(value)) for side in (left, right)]
        is_new = np.append(True, (value[1:] != value[:-1]) | (level[1:] != level[:-1]))
        self.value, self.level = np.repeat(value[is_new], 2), np.repeat(level[is_new], 2)
        self.price = np.column_stack(slopes)[is_new].ravel()
        self._first = np.searchsorted(self.value, np.arange(count))
        self._last = np.append(self._first[1:], len(self.value)) - 1

    def values_at(self, price: Floats, is_upper: bool) -> Floats:
        """Each value's least or greatest level with this marginal loss."""
        is_passed = self.price <= price[self.value] if is_upper else self.price < price[self.value]
        beyond = self._first + np.add.reduceat(is_passed.astype(np.int64), self._first)
        left, right = np.maximum(beyond - 1, self._first), np.minimum(beyond, self._last)
        rise = self.price[right] - self.price[left]
        share = np.divide(price - self.price[left], rise, out=np.zeros(len(price)), where=rise > 0)
        return self.level[left] + share * (self.level[right] - self.level[left])
