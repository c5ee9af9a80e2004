"""The statistics that any task's metrics use."""

import math
from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=1024)
def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of the proportion `count / total`."""
    from scipy.stats import binomtest

    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return float(low), float(high)


def paired_p_value(gained: int, lost: int) -> float:
    """McNemar's exact two-sided test: the probability of a split this uneven if the systems are equally good."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(gained, lost), gained + lost, 0.5))) if gained + lost else 1.0


def calibration_bins(confidences: Sequence[float], outcomes: Sequence[bool]) -> list[tuple[float, int, int]]:
    """Bin confidences into tenths. Return the mean confidence, number correct and size of each non-empty bin."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for confidence, outcome in zip(confidences, outcomes, strict=True):
        bins.setdefault(min(9, int(confidence * 10)), []).append((confidence, outcome))
    return [
        (math.fsum(each for each, _ in pairs) / len(pairs), sum(outcome for _, outcome in pairs), len(pairs))
        for _, pairs in sorted(bins.items())
    ]
