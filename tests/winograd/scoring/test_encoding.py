import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from winohunt.errors import InputError
from winohunt.models.hub import fetch_model, resolve_model
from winohunt.winograd.problems.substitution import Filled
from winohunt.winograd.scoring.causal import plan_full
from winohunt.winograd.scoring.encoding import encode
from winohunt.winograd.scoring.masked import plan_masked


@pytest.fixture(scope="module")
def tokenizers():
    names = "gpt2", "distilroberta-base", "bert-base-uncased"
    return {name: AutoTokenizer.from_pretrained(fetch_model(resolve_model(name))) for name in names}


def encoded(tokenizer, before, mentions, after, window=100):
    return encode(tokenizer, [[Filled(before, mention, after) for mention in mentions]], window)[0]


def words(tokenizer, ids):
    return tokenizer.decode(ids).strip()


def test_a_token_that_spans_the_candidates_edge_is_the_candidates(tokenizers):
    (own,) = encoded(tokenizers["gpt2"], "We left ", ["the U.S."], ", sadly")
    assert words(tokenizers["gpt2"], [own.ids[at] for at in own.mention]) == "the U.S.,"


def test_the_name_of_a_special_token_in_a_text_stays_text(tokenizers):
    for tokenizer in tokenizers.values():
        (own,) = encoded(tokenizer, "<mask> [MASK] </s> <|endoftext|> ", ["Ann"], " left.")
        assert not set(own.ids[own.body.start : own.body.stop]) & set(tokenizer.all_special_ids)


def test_there_is_one_start_token_whether_or_not_the_tokenizer_adds_it(tokenizers):
    for tokenizer in (tokenizers["gpt2"], tokenizers["distilroberta-base"]):
        (only,) = plan_full(encoded(tokenizer, "", ["Ann"], " left."), 0, tokenizer)
        assert tokenizer.decode(only.ids) == f"{tokenizer.bos_token}Ann left"
        assert words(tokenizer, [each.token for each in only.readings]) == "Ann left."


def test_masked_candidates_of_one_length_share_a_pass(tokenizers):
    tokenizer = tokenizers["distilroberta-base"]
    passes = plan_masked(encoded(tokenizer, "The ", ["cat", "old cat", "dog"], " left."), 0, tokenizer)
    assert [[each.candidate for each in own.readings] for own in passes] == [[0, 2], [1, 1]]


@given(
    st.sampled_from(["gpt2", "distilroberta-base", "bert-base-uncased"]),
    st.integers(0, 30),
    st.integers(0, 30),
    st.integers(8, 40),
)
def test_a_cut_fills_the_window_with_the_same_context_for_every_candidate(tokenizers, name, left, right, window):
    tokenizer, mentions = tokenizers[name], ["cat", "big old dog"]
    text = "one " * left, mentions, " two" * right
    whole, cut = encoded(tokenizer, *text), encoded(tokenizer, *text, window)
    assert max(len(each.ids) for each in cut) == min(window, len(whole[1].ids))
    assert {each.is_truncated for each in cut} == {len(whole[1].ids) > window}
    assert [words(tokenizer, each.ids[each.mention.start : each.mention.stop]) for each in cut] == mentions
    assert len({(each.ids[: each.mention.start], each.ids[each.mention.stop :]) for each in cut}) == 1
    before, after = cut[0].mention.start - cut[0].body.start, cut[0].body.stop - cut[0].mention.stop
    assert before >= min(left, after - 1) and after >= min(right, before - 1)


def test_a_candidate_that_gives_no_token_or_too_many_is_refused(tokenizers):
    with pytest.raises(InputError, match="makes no token"):
        encoded(tokenizers["bert-base-uncased"], "The ", ["\u200b"], " left.")
    with pytest.raises(InputError, match="fills the model's window of 100"):
        encoded(tokenizers["gpt2"], "The ", ["cat " * 100], " left.")
