"""Pronouns and their candidates, with the real parser. The sentences and their answers are model-labelled."""

from itertools import islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from winohunt.winograd.proposing.questions import MAX_CANDIDATES, ask


def questions(text, marked=None):
    return [question for _, asked in ask([text], marked) for question in asked]


@pytest.mark.parametrize(
    "text",
    [
        "It rains a lot in the hills.",
        "The children stayed home because it was snowing.",
        "It started to rain on the tent.",
        "It is cold outside.",
        "It was five o'clock.",
        "It seems that the train has left.",
        "It is important to lock the door.",
        "It is hard to lift the box.",
        "It is clear that the plan failed.",
        "It is said that the house is haunted.",
        "It was Maria who found the key.",
        "It took an hour to paint the fence.",
        "The judge made it clear that the case was closed.",
        "We called the IT department, and you waited.",
    ],
)
def test_an_empty_it_and_other_persons_are_skipped(text):
    assert questions(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "I left the soup because it was cold.",
        "I left the box because it is hard to lift.",
        "I dropped the vase, and it was so fragile that the handle snapped.",
        "I like the song because it seems cheerful.",
    ],
)
def test_an_it_that_refers_is_kept(text):
    assert [each.pronoun.phrase.text for each in questions(text)] == ["it"]


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("The jug hit the tile and it broke.", {"the jug", "the tile"}),
        ("The king thanked the queen for the horses because she was generous.", {"the queen"}),
        ("Mr. Lee wrote to Mrs. Lee because he was lonely.", {"Mr. Lee"}),
        ("The waitress dropped the plates, and they shattered.", {"the plates"}),
        ("Peter bought a lamp, but it was broken.", {"the lamp"}),
        ("Laura Hall met Susan Price. Hall had phoned Price first, because she was worried.", {"Hall", "Price"}),
        ("Susan thanked her sister, Laura, because she had cooked.", {"Susan", "Laura"}),
        ("Peter said that David had cut himself.", {"David"}),
        ("When he woke, Peter made some tea.", {"Peter"}),
        ("She smiled.", set()),
    ],
)
def test_candidates_agree_with_the_pronoun_and_name_each_entity_once(text, candidates):
    assert sorted(questions(text)[-1].wordings) == sorted(candidates)


def test_they_can_be_a_list_of_people():
    assert questions("Peter and Laura opened a shop. They were proud.")[0].wordings[0] == "Peter and Laura"


def test_a_chain_of_pronouns_keeps_a_distant_name_in_a_short_context():
    steps = "".join(f"She checked the valve in bay {number} and wrote down the pressure. " for number in range(20))
    last = questions(f"Laura Hall came in at six. {steps}")[-1]
    assert last.wordings[0] == "Laura Hall"
    assert last.candidates[0].prior > 0.6
    assert last.before.startswith("Laura Hall came in at six. She checked")
    assert "bay 18" in last.before
    assert len(last.before) < 500


def test_a_marked_word_is_asked_about_whatever_it_is():
    text = "The jug hit the tile because _ was slippery."
    (question,) = questions(text, text.index("_"))
    assert set(question.wordings) == {"the jug", "the tile"}


def test_an_endless_text_is_read_only_as_far_as_needed():
    asked = islice(ask(repeat("The jug hit the tile and it broke.\n\n")), 3)
    assert [question.pronoun.phrase.start for _, found in asked for question in found] == [25, 61, 97]


WORDS = ["Laura", "Mr. Lee", "the jug", "a dog", "she", "It", "his", "they're", "hit", "saw", "and", "of", ",", "."]
WORDS += ["(", '"', "\n", "\r\n\r\n", "\t", "\xa0", "e\u0301", "😀", "\x1b[1m", "\ud800", "THE", "A"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_offsets_point_into_the_text_as_it_was_given(text):
    for question in questions(text):
        pronoun = question.pronoun.phrase
        assert text.startswith(pronoun.text, pronoun.start)
        assert len(set(question.wordings)) == len(question.wordings) <= MAX_CANDIDATES
        assert sum(each.prior for each in question.candidates) <= 1
        for each in question.candidates:
            assert text.startswith(each.mention.phrase.text.split()[0], each.mention.phrase.start)
