import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.winograd.problems.record import BLANK, Problem
from winohunt.winograd.training.names import with_names_swapped


def problem(text, *candidates, pronoun=BLANK):
    return Problem(text, pronoun, text.index(pronoun), candidates)


def test_the_names_trade_places_in_the_text_and_the_candidates():
    swapped = with_names_swapped(problem("Ann lent Annabel a pen, as _ had lost Ann's.", "Ann", "Annabel"))
    assert swapped == problem("Annabel lent Ann a pen, as _ had lost Annabel's.", "Annabel", "Ann")


@pytest.mark.parametrize(
    "kept",
    [
        problem("Ann thanked Tom as she was glad.", "Ann", "Tom", pronoun="she"),
        problem("The cup hit the jug and _ broke.", "cup", "jug"),
        problem("Ann waved, as _ was leaving.", "Ann", "Bo"),
        problem("Ann met Bo and Cy, as _ was free.", "Ann", "Bo", "Cy"),
    ],
)
def test_other_problems_are_kept(kept):
    assert with_names_swapped(kept) is kept


words = st.lists(st.sampled_from(["Al", "Alice", "Alice's", "Always", "met", "so,"]), max_size=6)


@given(words, words)
def test_the_blank_is_kept_and_a_second_swap_undoes_the_first(before, after):
    original = problem(" ".join([*before, BLANK, *after]), "Al", "Alice")
    swapped = with_names_swapped(original)
    assert swapped.text[swapped.start : swapped.end] == BLANK
    assert with_names_swapped(swapped) == original
