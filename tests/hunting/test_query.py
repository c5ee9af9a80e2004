from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.hunting.query import Query, Term

WORDS = st.sampled_from(["ran", "fell", "so", "é", "7"])


@pytest.mark.parametrize(
    ("query", "text", "match"),
    [
        ("* refused * feared *", "She REFUSED, for she feared it.", "REFUSED, for she feared"),
        ("* refused * feared *", "She feared it and refused.", None),
        ("* fear *", "She was fearless.", None),
        ("* ran|fled * fell *", "He ran and then fled and fell.", "fled and fell"),
        ("* had * had *", "She had it.", None),
        ("* had * had *", "She had had it.", "had had"),
        ("* didn * t * go *", "He didn’t go.", "didn’t go"),
    ],
)
def test_the_shortest_stretch_with_the_words_in_order_is_found(query, text, match):
    span = Query.parse(query).find(text)
    assert (span and text[slice(*span)]) == match


@given(terms=st.lists(st.sets(WORDS, min_size=1), min_size=1, max_size=3), words=st.lists(WORDS, max_size=9))
def test_find_agrees_with_trying_every_choice_of_words(terms, words):
    matches = [
        (places[-1] - places[0], places[0])
        for places in combinations(range(len(words)), len(terms))
        if all(words[place] in term for place, term in zip(places, terms, strict=True))
    ]
    text = " ".join(words)
    span = Query(tuple(Term.exactly(*term) for term in terms)).find(text)
    assert (span and (text.count(" ", *span), text.count(" ", 0, span[0]))) == min(matches, default=None)


def test_a_query_survives_being_stored_as_text_and_forms():
    query = Query((Term(("refuse", "deny"), frozenset({"refuse", "refused", "deny", "denied"})), Term.exactly("so")))
    assert query.text == "* refuse|deny~ * so *"
    assert Query.parse(query.text, query.forms) == query
    assert query.find("He denied it, so") == (3, 16)
