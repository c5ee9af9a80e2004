"""The statistics that any task's metrics use."""

import math
from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=1024)
def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    from scipy.stats import binomtest

    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return float(low), float(high)


def paired_p_value(gained: int, lost: int) -> float:
    """McNemar's exact two-sided test: the chance of so uneven a split if neither system is the better."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(gained, lost), gained + lost, 0.5))) if gained + lost else 1.0


def calibration_bins(confidences: Sequence[float], outcomes: Sequence[bool]) -> list[tuple[float, int, int]]:
    """For each tenth of confidence that has answers: their mean confidence, the right ones and all of them."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for confidence, outcome in zip(confidences, outcomes, strict=True):
        bins.setdefault(min(9, int(confidence * 10)), []).append((confidence, outcome))
    return [
        (math.fsum(each for each, _ in pairs) / len(pairs), sum(outcome for _, outcome in pairs), len(pairs))
        for _, pairs in sorted(bins.items())
    ]
