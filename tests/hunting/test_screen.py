import json

from hypothesis import given
from hypothesis import strategies as st

from winohunt.hunting.screen import Screen
from winohunt.language.overlap import OverlapIndex
from winohunt.winograd.problems.reading import read_collection

TEN = "one two three four five six seven eight nine ten"
LONG = "Rain fell on the valley all through that night. A tired shepherd carried the lamb because it was lame."
WORDS = st.sets(st.sampled_from("abcdefghijklmnop"))


def test_the_line_is_at_80_percent_of_the_distinct_words_of_any_problem():
    screen = Screen({"a": "The jug broke.", "b": TEN})
    assert screen.quotation_in("EIGHT, seven, six, five, four, three, two, one: go!").problem_id == "b"
    assert screen.quotation_in("Seven, six, five, four, three, two, one, one: go!") is None


def test_one_sentence_of_a_long_problem_is_a_quotation():
    found = Screen({"a": LONG}).quotation_in("A tired shepherd carried the lamb because it was lame (the lamb).")
    assert "sentence" in found.reason


@given(st.lists(st.sampled_from(TEN.split()), min_size=1), st.lists(st.sampled_from([*TEN.split(), "x"])))
def test_the_index_drops_all_that_the_plain_rule_does(problem, text):
    if len(set(problem) & set(text)) * 5 >= len(set(problem)) * 4:
        assert Screen({"a": " ".join(problem)}).quotation_in(" ".join(text))


@given(st.lists(WORDS, min_size=1, max_size=8), WORDS, WORDS, st.sampled_from([30, 50, 80, 100]))
def test_the_index_finds_just_what_comparing_with_each_text_finds(indexed, dropped, added, percent):
    words = (indexed[0] - dropped) | added
    expected = [place for place, own in enumerate(indexed) if own and 100 * len(own & words) >= percent * len(own)]
    assert OverlapIndex(map(" ".join, indexed), percent / 100).held_by(" ".join(words)) == expected


def test_the_papers_retrieved_snippets_that_quote_a_schema_are_dropped(shared_data):
    rows = read_collection(shared_data / "wsc" / "WSCollection-2019-285.xml").rows
    screen = Screen({row.problem.problem_id: row.problem.text for row in rows})
    lines = (shared_data / "paper" / "texts_retrieved.jsonl").read_text("utf-8").splitlines()
    reasons = [found.reason for line in lines if (found := screen.quotation_in(json.loads(line)["text"]))]
    assert reasons == ["holds 80% of a problem's words"] * 46
