from hypothesis import given
from hypothesis import strategies as st

from winohunt.winograd.reading import read_all, read_facts, shift_between
from winohunt.winograd.tables import ChainRow

MARGIN = 3.0


NAMES = ("Ames", "Boyd")


def read(before, pushes, about=None, dilution=0):
    """Gives the reading, and the premises that were read. Each fact is about Boyd, and adds its push to his lead.

    Retold of Ames, it adds to Ames's. With any facts at all, Boyd's lead also falls by `dilution`.
    """
    chains = [ChainRow("p", (f"Boyd {text}",), about, 0) for text in pushes]
    premises = []

    def push(text):
        name, _, said = text.partition(" ")
        return pushes[said] * (1 if name == "Boyd" else -1)

    def score(asked):
        premises.extend(premise for _, premise in asked)
        return [(0.0, before - dilution + sum(map(push, premise))) for _, premise in asked]

    return read_all([read_facts(chains, NAMES, (0.0, before), 1, MARGIN)], score)[0], premises


def cited(reading):
    return [chain.texts[0].removeprefix("Boyd ") for chain in reading.cited]


def test_only_the_fact_that_carries_the_change_is_cited():
    reading, _ = read(-4, {"idle": 0.5, "plumber": 12, "other": -0.2})
    assert (cited(reading), reading.shift.winner) == (["plumber"], 1)


def test_two_facts_that_each_suffice_are_both_cited():
    assert cited(read(-2, {"one": 8, "two": 7, "idle": 0})[0]) == ["one", "two"]


def test_what_any_text_does_to_the_scores_does_not_count():
    assert read(8, {"idle": 0}, dilution=12)[0].cited == ()
    assert read(-2, {"plumber": 5}, dilution=12)[0].scores == (0, 3)


def test_facts_that_name_nobody_are_read_once_and_taken_as_they_are():
    chains = [ChainRow("p", (text,), candidate, 0) for candidate, text in enumerate(["It rained.", "It snowed."])]
    reader = read_facts(chains, NAMES, (0.0, 1.0), 3, MARGIN)
    assert next(reader) == [("It rained.", "It snowed.")]
    (reading,) = read_all([read_facts(chains, NAMES, (0.0, 1.0), 3, MARGIN)], lambda asked: [(0.0, 2.0)] * len(asked))
    assert (reading.scores, reading.cited, reading.alone) == ((0, 2), (), {})


def test_only_strong_facts_conflict_and_they_do_even_when_they_cancel_beside_a_sure_model():
    reading, _ = read(9, {"is": 12, "is not": -12}, about=0)
    assert reading.cited == () and len(reading.conflicting) == 2
    assert not read(0, {"is": 12, "hardly is not": -4}, about=0)[0].conflicting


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
