import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from winohunt.hunting.index import TextIndex, build_index
from winohunt.hunting.query import Query, Term
from winohunt.hunting.retriever import find_snippets
from winohunt.hunting.snippet import Found

WORDS = st.sampled_from(["ran", "fell", "so", "café", "and"])


@pytest.fixture(scope="module")
def index_of(tmp_path_factory):
    def build(texts):
        folder = tmp_path_factory.mktemp("index")
        build_index(folder, (Found(text, f"notes:{line}", "Notes", "CC0") for line, text in enumerate(texts, 1)))
        return TextIndex(folder)

    return build


def test_the_closest_matches_come_first_and_then_the_shortest(index_of):
    texts = ["He ran and ran and then fell.", "It fell as he ran.", "Ann RAN, fell and cried.", "Bo ran, fell.", "Ran."]
    index, query = index_of(texts), Query.parse("* ran * fell *")
    assert find_snippets(index, query, 10) == [
        Found(texts[line - 1], f"notes:{line}", "Notes", "CC0") for line in (4, 3, 1)
    ]
    assert [found.text for found in find_snippets(index, query, 1)] == ["Bo ran, fell."]
    assert find_snippets(index, Query.parse("* ran * flew *"), 10) == []


def test_any_form_of_a_term_matches_and_search_syntax_is_plain_text(index_of):
    index = index_of(["She runs.", "He ran.", "A runner.", "This AND that, NOT those."])
    found = find_snippets(index, Query((Term(("run",), frozenset({"run", "runs", "ran"})),)), 10)
    assert {each.text for each in found} == {"She runs.", "He ran."}
    assert [each.address for each in find_snippets(index, Query.parse("* AND * NOT *"), 10)] == ["notes:4"]


def test_long_passages_are_cut_and_equal_snippets_are_given_once(index_of):
    middle = "a " * 40 + "fell" + " c" * 40
    found = find_snippets(index_of([f"One {middle}", f"Two more {middle}"]), Query.parse("* fell *"), 10)
    assert [(len(each.text.split()), each.address) for each in found] == [(30, "notes:1")]


def test_the_order_of_the_passages_changes_no_result(index_of):
    texts = [f"Runner {number} ran and fell." for number in range(500)]
    one, other = (find_snippets(index_of(each), Query.parse("* ran * fell *"), 10) for each in (texts, texts[::-1]))
    assert len(one) == 10
    assert [found.text for found in one] == [found.text for found in other]


@settings(max_examples=15)
@given(
    texts=st.sets(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), min_size=10, max_size=30),
    terms=st.lists(st.sets(WORDS, min_size=1), min_size=1, max_size=3),
)
def test_the_index_finds_what_a_scan_finds(index_of, texts, terms):
    query = Query(tuple(Term.exactly(*term) for term in terms))
    assert {found.text for found in find_snippets(index_of(texts), query, 30)} == set(filter(query.find, texts))
