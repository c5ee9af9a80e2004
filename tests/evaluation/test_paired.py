import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from winohunt.evaluation.paired import paired_difference, sign_flip_p_value


def test_single_problems_give_mcnemar_s_exact_test():
    """The paper's table: knowledge fixed 26 of BERT's 285 answers and broke 5."""
    gains = [1] * 26 + [-1] * 5 + [0] * 254
    found = paired_difference(gains, [1] * 285)
    assert found.value == pytest.approx(21 / 285)
    assert found.p_value == pytest.approx(stats.binomtest(5, 31).pvalue)
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(gains, 0).confidence_interval())


def test_twins_that_move_together_count_once():
    gains = [2] * 6 + [-2] + [0] * 13
    found = paired_difference(gains, [2] * 20)
    assert found.p_value == pytest.approx(stats.binomtest(1, 7).pvalue)
    assert found.p_value > 0.05 > stats.binomtest(2, 14).pvalue
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(np.divide(gains, 2), 0).confidence_interval())


@given(st.lists(st.integers(-3, 3), min_size=2, max_size=9))
def test_the_p_value_is_that_of_scipy_s_exact_permutation_test(gains):
    exact = stats.permutation_test([gains], np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip_p_value(gains) == pytest.approx(exact.pvalue)


@given(st.lists(st.integers(1, 4).flatmap(lambda n: st.tuples(st.integers(-n, n), st.just(n))), min_size=2))
def test_swapping_the_systems_mirrors_the_result(groups):
    gains, sizes = zip(*groups, strict=True)
    one, other = paired_difference(gains, sizes), paired_difference([-gain for gain in gains], sizes)
    assert -1 <= one.low <= one.value <= one.high <= 1
    assert (one.low, one.high, one.p_value) == pytest.approx((-other.high, -other.low, other.p_value))


def test_thousands_of_flips_stay_exact():
    assert sign_flip_p_value([1] * 2100 + [-1] * 1900) == pytest.approx(stats.binomtest(1900, 4000).pvalue)


def test_one_group_has_no_interval():
    found = paired_difference([2], [2])
    assert (found.value, found.low, found.high, found.p_value) == (1, None, None, 1)
