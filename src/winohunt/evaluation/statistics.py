"""The statistics that any task's metrics use."""

import math
from functools import lru_cache

import numpy as np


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


def calibration_bins(confidences: np.ndarray, outcomes: np.ndarray) -> list[tuple[float, int, int]]:
    """Bin confidences into tenths. Return the mean confidence, number correct and size of each non-empty bin."""
    tenths = np.minimum(9, np.trunc(confidences * 10))
    bins = (np.flatnonzero(tenths == each) for each in np.unique(tenths))
    return [(math.fsum(confidences[each]) / len(each), int(outcomes[each].sum()), len(each)) for each in bins]
