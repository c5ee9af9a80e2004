import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import corpus_bleu

from winohunt.comve.bleu import bleu

WORDS = st.sampled_from("ab")
SENTENCES = st.lists(WORDS, min_size=6, max_size=6)


@pytest.mark.filterwarnings("ignore:(?s).*0 counts of")
@given(
    st.lists(
        st.tuples(st.lists(WORDS, min_size=4, max_size=9), st.lists(SENTENCES, min_size=1, max_size=3)), min_size=1
    )
)
def test_it_is_nltks_where_references_have_one_length(rows):
    written, references = zip(*rows, strict=True)
    ours = bleu([" ".join(each) for each in written], [[" ".join(each) for each in own] for own in references])
    assert ours == pytest.approx(100 * corpus_bleu(references, written), abs=1e-9)


def test_the_shortest_reference_sets_the_brevity_penalty():
    assert bleu(["a b c d e"], [["a b c d e f", "z"]]) == pytest.approx(100)
    assert bleu(["a b c d e"], [["a b c d e f"]]) == pytest.approx(100 * math.exp(1 - 6 / 5))


@pytest.mark.parametrize("written", ["A b c d", "a b c d.", "a b c", ""])
def test_case_and_punctuation_count_and_nothing_is_smoothed(written):
    assert bleu([written], [["a b c d"]]) == 0
