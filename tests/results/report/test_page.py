"""The report as a file. test_in_browser.py opens it."""

import base64
import gzip
import json
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.results.support import COMVE, WINOGRAD

from winohunt.results.entries import Entry
from winohunt.results.report.figures import column_points
from winohunt.results.report.page import whole_report
from winohunt.results.report.payload import lean
from winohunt.results.report.published import benchmark_for
from winohunt.winograd.problems.reading import read_problems


def shown_text(page):
    return " ".join(unescape(re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


def explanations_in(page):
    parts = re.findall(r'id="part-\d+">([^<]*)<', page)
    return [each for part in parts for each in json.loads(gzip.decompress(base64.b64decode(part)))]


@pytest.mark.parametrize("name", WINOGRAD + COMVE)
def test_every_kind_of_version_has_a_report_with_its_own_figures(lake, tmp_path, name):
    written = lake("report", "--version", name, "--output", tmp_path / "new" / "a.html", "--json").json
    page, rows = (tmp_path / "new" / "a.html").read_text("utf-8"), lake.frame("predictions", name)
    assert (written["version"], written["bytes"]) == (lake.id(name), len(page.encode()))
    assert [each["problem_id"] for each in explanations_in(page)] == list(rows.sort_values("position").problem_id)
    text, judged = shown_text(page), rows.is_correct.dropna()
    if len(judged):
        assert f"Accuracy {judged.mean():.1%} {judged.sum()} of {len(judged)}" in text
    assert ("Calibration" in text) == ("Accuracy by version" in text) == bool(len(judged))
    assert ("The knowledge funnel" in text) == (name in ("sample/fast", "odd/hunted"))
    assert ("No source was searched" in text) == name.endswith("/given")
    assert re.search(r"✓ \d+ checks? passed", text)


def test_given_scores_are_not_credited_to_a_model(lake):
    replayed, scored = (
        shown_text(whole_report(lake.catalogue, lake.catalogue.find(f"sample/{x}")).partition('id="provenance"')[2])
        for x in ("given", "fast")
    )
    assert re.search(r"the scores are those of \S+scores.jsonl", replayed)
    assert "lm.model" not in replayed
    assert "lm.model" in scored


@given(st.floats(0, 1) | st.integers(0, 100_000).map(lambda count: count / 100_000))
def test_a_packed_share_rounds_as_the_share_itself_does(share):
    assert (f"{lean(share):.1%}", f"{lean(share):.3f}") == (f"{share:.1%}", f"{share:.3f}")


def test_a_column_with_many_values_is_pooled_and_one_of_ids_is_left_out():
    entries = [Entry(place, "", "", None, "", ("x", "y"), 0, "x", 0.5, place % 2, None, None) for place in range(60)]
    points = column_points(entries, {place: f"team {place % 20}" for place in range(55)})
    assert (points[0].title, points[-1].title, len(points)) == ("(empty)", "(10 other values)", 12)
    assert (sum(each.count for each in points), sum(each.total for each in points)) == (30, 60)
    assert column_points(entries, {place: str(place) for place in range(60)}) == []


def test_a_report_over_its_budget_leaves_out_texts_but_never_evidence(lake):
    version = lake.catalogue.find("odd/hunted")
    whole, small = whole_report(lake.catalogue, version), whole_report(lake.catalogue, version, budget=0)
    assert ("To keep this file small" in whole, "To keep this file small" in small) == (False, True)
    for full, cut in zip(explanations_in(whole), explanations_in(small), strict=True):
        evidence = [text["text"] for text in full["texts"] if text["status"] == "evidence"]
        assert [text["text"] for text in cut.get("texts", [])] == evidence
        assert cut["texts_left_out"] == len(full["texts"]) - len(evidence)
    assert explanations_in(small)[0]["texts"]


def test_published_figures_are_called_the_same_problems_only_when_they_are(lake, shared_data):
    labels = [row.label for row in read_problems(shared_data / "wsc" / "WSCollection-2019-285.xml")]
    found = [benchmark_for("winograd", each) for each in (labels, labels[:273], labels[:283])]
    assert [(each.name, is_same) for each, is_same in found] == [("WSC285", True), ("WSC273", True), ("WSC273", False)]
    assert "other problems, for scale only" in whole_report(lake.catalogue, lake.catalogue.find("sample/fast"))


def test_a_folder_is_no_output(lake, tmp_path):
    done = lake("report", "--output", tmp_path)
    assert (done.code, "give --output a file's name" in done.err) == (2, True)
