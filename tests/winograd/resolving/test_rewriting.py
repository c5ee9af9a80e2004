import pytest

from winohunt.winograd.proposing.questions import ask
from winohunt.winograd.resolving.resolution import combine, decide
from winohunt.winograd.resolving.rewriting import rewrite


def rewritten(text, threshold=0.0):
    """With the ranker's first candidate, so that no model is needed."""
    return "".join(
        rewrite(passage, [decide(question, None, threshold) for question in questions])
        for passage, questions in ask([text])
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A dog barked. It wagged its tail.", "A dog barked. The dog wagged the dog's tail."),
        ("Laura lost her keys, so I helped her.", "Laura lost Laura's keys, so I helped Laura."),
        (
            "The sailors sang as they're paid for their songs.",
            "The sailors sang as the sailors are paid for the sailors' songs.",
        ),
        ("Laura called, and I helped her move house.", "Laura called, and I helped Laura move house."),
        ("Laura called, and I helped her mother.", "Laura called, and I helped Laura's mother."),
        ("Peter is late. He'll apologise.", "Peter is late. Peter will apologise."),
        ("Laura  waved,\r\nand she left.\r\n\r\nShe ran.\t", "Laura  waved,\r\nand Laura left.\r\n\r\nLaura ran.\t"),
    ],
)
def test_an_antecedent_takes_the_pronoun_s_case_and_possessive(text, expected):
    assert rewritten(text) == expected


@pytest.mark.parametrize(
    "text", ["Peter cut himself.", "Every boy loves his mother.", "The company says that they are hiring.", "He left."]
)
def test_a_pronoun_stays_where_a_noun_would_change_the_sense_or_the_grammar(text):
    assert rewritten(text) == text


def test_a_pronoun_below_the_threshold_stays():
    assert rewritten("The jug hit the tile and it broke.", 0.9) == "The jug hit the tile and it broke."


def test_the_model_divides_only_what_the_ranker_gave_to_the_candidates():
    assert combine([0.6, 0.2], [0.25, 0.75], 1) == pytest.approx([0.4, 0.4])
    assert combine([0.6, 0.2], [0.25, 0.75], 0) == pytest.approx([0.2, 0.6])
