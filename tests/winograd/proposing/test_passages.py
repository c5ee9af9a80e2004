from hypothesis import given
from hypothesis import strategies as st

from winohunt.winograd.proposing.passages import MAX_PASSAGE, cut_passages

FRAGMENTS = st.sampled_from(["She left. ", "Mr. Lee ", "\n", "\r\n", "\n\n", " ", "x" * 900, "and so on, " * 60, "é"])


@given(st.lists(FRAGMENTS, max_size=30))
def test_passages_give_the_text_back_however_it_arrives(pieces):
    text, passages = "".join(pieces), list(cut_passages(pieces))
    assert "".join(each.text for each in passages) == text
    assert all(0 < len(each.text) <= MAX_PASSAGE and text.startswith(each.text, each.start) for each in passages)
    assert passages == list(cut_passages([text]))


def test_a_long_paragraph_is_cut_between_sentences_and_not_after_a_title():
    passages = list(cut_passages(["The porter waited for Mr. Lee outside. " * 120]))
    assert len(passages) == 3
    assert all(each.text.endswith("outside. ") for each in passages)
