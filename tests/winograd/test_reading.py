from hypothesis import given
from hypothesis import strategies as st

from winohunt.winograd.reading import read_all, read_facts, shift_between
from winohunt.winograd.tables import ChainRow

MARGIN = 3.0


def read(before, pushes, about=None):
    """A model whose lead for candidate 1 is the sum of its facts' pushes. Gives the reading and the premises read."""
    chains = [ChainRow("p", (text,), about, 0) for text in pushes]
    premises = []

    def score(asked):
        premises.extend(premise for _, premise in asked)
        return [(0.0, before + sum(pushes[text] for text in premise)) for _, premise in asked]

    return read_all([read_facts(chains, (0.0, before), MARGIN)], score)[0], premises


def cited(reading):
    return [chain.texts[0] for chain in reading.cited]


def test_only_the_fact_that_carries_the_change_is_cited():
    reading, _ = read(-4, {"idle": 0.5, "plumber": 12, "other": -0.2})
    assert (cited(reading), reading.shift.winner) == (["plumber"], 1)


def test_two_facts_that_each_suffice_are_both_cited():
    assert cited(read(-2, {"one": 8, "two": 7, "idle": 0})[0]) == ["one", "two"]


def test_facts_that_change_little_cost_one_reading_and_do_not_count():
    chains = [ChainRow("p", (text,), candidate, 0) for candidate, text in enumerate("ab")]
    (reading,) = read_all([read_facts(chains, (0.0, 1.0), MARGIN)], lambda asked: [(0.0, 2.0)] * len(asked))
    assert reading.cited == () and reading.alone == {}


def test_facts_that_cancel_are_read_apart():
    reading, _ = read(0, {"is": 9, "is not": -9}, about=0)
    assert reading.cited == () and {shift.winner for shift in reading.alone.values()} == {0, 1}


def test_a_change_among_hopeless_candidates_is_no_shift():
    assert shift_between((9.0, 5.0, -30.0), (9.0, 5.0, -12.0)).size == 0


@given(st.floats(-9, 9), st.lists(st.floats(-9, 9), min_size=1, max_size=5))
def test_without_the_cited_facts_a_changed_answer_changes_back_and_no_premise_is_read_twice(before, sizes):
    pushes = {f"fact {place}": size for place, size in enumerate(sizes)}
    reading, premises = read(before, pushes)
    assert len(premises) == len(set(premises))
    rest = {text: size for text, size in pushes.items() if text not in cited(reading)}
    if rest and reading.cited and (reading.scores[1] > 0) != (before > 0):
        again, _ = read(before, rest)
        assert not again.cited or (again.scores[1] > 0) == (before > 0)
