import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.hunting.query import Query
from winohunt.hunting.snippet import SNIPPET_WORDS, cut_snippet, passages, sentences


def sentence(name, words):
    return " ".join([name] * words) + "."


@pytest.mark.parametrize(
    "expected",
    [
        ["Mrs. Lee met Dr. Roy at St. Ann's.", "They talked!", "Why?"],
        ['He said "Go."', "She went."],
        ['"Stop!" he said.'],
        ["J. K. Lee paid 3.50 for it.", "(It broke.)", "So it goes"],
    ],
)
def test_sentences_end_at_stops_but_not_at_titles_or_initials(expected):
    assert sentences("\n ".join(expected)) == expected


def test_a_short_text_is_one_passage_and_a_blank_one_is_none():
    assert list(passages(" It fell.\tIt broke. It lay there.\n")) == ["It fell. It broke. It lay there."]
    assert list(passages(" \n")) == []


def test_a_long_text_gives_overlapping_pairs_and_its_long_sentences_alone():
    one, two, three, four = sentence("One", 10), sentence("Two", 10), sentence("Three", 20), sentence("Four", 40)
    assert list(passages(f"{one} {two} {three} {four}")) == [f"{one} {two}", f"{two} {three}", four]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=8))
def test_passages_lose_no_sentence_and_only_a_lone_sentence_is_long(sizes):
    parts = [sentence(f"Word{number}", size) for number, size in enumerate(sizes)]
    found = list(passages(" ".join(parts)))
    assert all(any(part in passage for passage in found) for part in parts)
    assert all(len(passage.split()) <= SNIPPET_WORDS or passage in parts for passage in found)


@given(before=st.integers(0, 50), between=st.integers(0, 35), after=st.integers(0, 50))
def test_a_snippet_is_as_long_as_allowed_and_holds_the_match(before, between, after):
    words = ["a"] * before + ['"Refused,'] + ["b"] * between + ["(feared)."] + ["c"] * after
    query = Query.parse("* refused * feared *")
    snippet = cut_snippet(" ".join(words), query)
    if between + 2 > SNIPPET_WORDS:
        assert snippet is None
    else:
        assert snippet in " ".join(words)
        assert query.find(snippet)
        assert len(snippet.split()) == min(len(words), SNIPPET_WORDS)


def test_a_snippet_favours_the_words_before_the_match():
    snippet = cut_snippet("a " * 50 + "fell" + " c" * 50, Query.parse("* fell *"))
    assert (snippet.count("a"), snippet.count("c")) == (18, 11)
    assert cut_snippet("It stood.", Query.parse("* fell *")) is None
