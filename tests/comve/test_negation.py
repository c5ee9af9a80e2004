import pytest

from winohunt.comve.reading import Example
from winohunt.comve.tables import ProblemRow
from winohunt.comve.training.negation import negated_statements


@pytest.mark.parametrize(
    ("sensible", "senseless", "expected"),
    [
        ("He ate the soup.", "He ate the lake.", [("He did not eat the soup.", 0), ("He did not eat the lake.", 0)]),
        ("Cows need water.", "Cows need money.", [("Cows do not need water.", 1), ("Cows do not need money.", 0)]),
        ("A bird can fly.", "A pig can fly.", [("A bird cannot fly.", 1), ("A pig cannot fly.", 0)]),
        ("The sun is hot.", "The sun is cold.", [("The sun is not cold.", 0)]),
        ("He ate because he was hungry.", "He ate because he was full.", []),
        ("Pigs cannot fly.", "Birds never fly.", []),
        ("He ate.", "He ate.", []),
    ],
)
def test_a_negation_is_labelled_only_where_a_rule_can_tell(sensible, senseless, expected):
    (found,) = negated_statements([Example(ProblemRow.of("A", "", (sensible, senseless)), 1)], seed=0)
    assert [(each.text, each.is_against) for each in found] == expected
