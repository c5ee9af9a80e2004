import numpy as np
import pytest
from scipy import stats
from tests.results.support import COMVE, WINOGRAD


def test_a_known_table_agrees_with_scipy(lake):
    """`first` is right on rows 1, 3 and 5 of six, and `second` on all but row 0."""
    found = lake("compare", "comve-a/first", "comve-a/second", "--json").json
    assert (found["a"]["right"], found["b"]["right"], found["fixed"], found["broken"]) == (3, 5, 2, 0)
    assert [flip["position"] for flip in found["flips"]] == [2, 4]
    assert found["settings"] == [{"key": "models.a", "a": "first", "b": "second"}]
    low, high = stats.ttest_rel([0, 1, 1, 1, 1, 1], [0, 1, 0, 1, 0, 1]).confidence_interval()
    expected = {"value": 1 / 3, "low": low, "high": high, "p_value": stats.binomtest(0, 2).pvalue, "groups": 6}
    assert found["difference"] == pytest.approx(expected)


def test_real_runs_are_tested_group_by_group(lake):
    a, b = (lake.frame("predictions", name) for name in ("sample/fast", "sample/given"))
    gains = (b.is_correct.astype(int) - a.is_correct.astype(int)).groupby(b.group_id).sum().to_numpy()
    exact = stats.permutation_test([gains], np.sum, permutation_type="samples", n_resamples=np.inf)
    found = lake("compare", lake.id("sample/fast")[:8], "latest", "--json").json
    assert found["difference"]["p_value"] == pytest.approx(exact.pvalue)
    assert found["difference"]["groups"] == len(gains) < len(b)
    assert found["difference"]["value"] == pytest.approx(b.is_correct.mean() - a.is_correct.mean())
    assert {"key": "hunt.sources", "a": ["embedded", "sample"], "b": []} in found["settings"]
    assert lake("compare", "--json").json == found


def test_the_text_gives_the_verdict_and_the_flips(lake):
    out = lake("compare", "comve-a/first", "comve-a/second").out
    assert "On 6 shared problems, B fixes 2 and breaks 0: +33.3 points" in out
    assert "Chance could explain this: p = 0.5" in out
    assert "Ann eats a ladder with soup." in out


def test_only_shared_problems_count_and_a_repeat_counts_once_for_each_partner(lake):
    grown = lake("compare", "--json", "sample/given", "grown/given").json
    assert (grown["b"]["problems"], grown["shared"], grown["labelled"], grown["flips"]) == (13, 12, 12, [])
    assert "share no problem" in lake("compare", "odd/hunted", "sample/fast").out


@pytest.mark.parametrize("name", WINOGRAD + COMVE)
def test_a_version_never_differs_from_itself(lake, name):
    found = lake("compare", name, name, "--json").json
    assert (found["shared"], found["flips"], found["settings"], found["inputs"]) == (found["a"]["problems"], [], [], [])
    is_bare = name in ("bare/given", "comve-c/first")
    assert ("None has a label" if is_bare else "+0.0 points") in lake("compare", name, name).out


def test_two_tasks_or_a_lone_version_are_refused(lake):
    for arguments, message in {
        ("sample/fast", "comve-a/first"): "name two versions of one task",
        ("nothing", "latest"): "no version 'nothing'",
    }.items():
        done = lake("compare", *arguments)
        assert (done.code, message in done.err) == (2, True)
