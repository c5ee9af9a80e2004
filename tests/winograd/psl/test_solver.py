import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.winograd.psl import reference_engine

from winohunt.winograd.psl.solver import Hinges, solve


def arrays(problems):
    """A problem is its number of candidates and its rules, each `(candidate, body, weight, is_against)`."""
    sizes = [size for size, _ in problems]
    rules = [(sum(sizes[:place]) + own, *rest) for place, (_, each) in enumerate(problems) for own, *rest in each]
    columns = (np.array([rule[place] for rule in rules], kind) for place, kind in enumerate((int, float, float, bool)))
    return np.repeat(np.arange(len(sizes)), sizes), Hinges(*columns)


def solved(problems, is_squared):
    return solve(*arrays(problems), is_squared)


def objective(rules, values, is_squared):
    return sum(
        weight * max(0, body - (1 - values[candidate] if is_against else values[candidate])) ** (2 if is_squared else 1)
        for candidate, body, weight, is_against in rules
    )


def lm_rules(probabilities):
    return [(own, body, 1.0, against) for own, p in enumerate(probabilities) for body, against in ((p, 0), (1 - p, 1))]


def assert_agrees_with(answers):
    problems = []
    for probabilities, texts in reference_engine.random_models():
        knowledge = [
            (
                text.candidate,
                max(0, text.aligned + text.similar - 1),
                reference_engine.WEIGHTS[text.rule],
                text.is_against,
            )
            for text in texts
        ]
        problems.append((len(probabilities), lm_rules(probabilities) + knowledge))
    assert solved(problems, True) == pytest.approx(answers["squared"], abs=1e-4)

    # A linear model can have many best answers, so it is their losses that agree.
    cuts = np.cumsum([size for size, _ in problems])[:-1]
    ours, theirs = (
        [objective(rules, own, False) for (_, rules), own in zip(problems, np.split(values, cuts), strict=True)]
        for values in (solved(problems, False), np.array(answers["linear"]))
    )
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_it_agrees_with_the_recorded_answers_of_pslpython():
    assert_agrees_with(json.loads(Path(__file__).with_name("reference_answers.json").read_text()))


@pytest.mark.services
def test_it_agrees_with_pslpython_itself():
    if not shutil.which("java"):
        pytest.skip("Java is not installed")
    done = subprocess.run([sys.executable, reference_engine.__file__], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_agrees_with(json.loads(done.stdout))


# Round numbers make the ties and shared corners that random ones never do.
bodies = st.sampled_from([0, 0.1, 0.25, 0.5, 0.9, 1]) | st.floats(0, 1)
weights = st.sampled_from([0, 0.1, 0.2, 0.3, 1, 1e6]) | st.floats(1e-3, 10)
problems = st.integers(2, 5).flatmap(
    lambda size: st.tuples(
        st.just(size), st.lists(st.tuples(st.integers(0, size - 1), bodies, weights, st.booleans()), max_size=10)
    )
)


@settings(max_examples=200)
@given(problems, st.booleans())
def test_the_values_sum_to_one_and_no_move_between_two_of_them_lowers_the_loss(problem, is_squared):
    (size, rules), values = problem, solved([problem], is_squared)
    assert values.min() >= 0 and values.sum() == pytest.approx(1, abs=1e-9)
    least = objective(rules, values, is_squared)
    assert arrays([problem])[1].losses(values, is_squared).sum() == pytest.approx(least)
    # The loss is convex and a sum over the values, so where no such move helps is the optimum.
    for giver, taker in np.ndindex(size, size):
        for step in (1e-4, 1e-2, 1):
            moved = values + min(step, values[giver]) * (np.eye(size)[taker] - np.eye(size)[giver])
            assert objective(rules, moved, is_squared) >= least * (1 - 1e-12) - 1e-8


@given(st.lists(problems, min_size=2, max_size=4), st.booleans())
def test_each_problem_is_solved_as_if_alone(together, is_squared):
    alone = np.concatenate([solved([each], is_squared) for each in together])
    assert solved(together, is_squared).tolist() == alone.tolist()


@given(problems, st.booleans(), st.data())
def test_the_order_of_candidates_and_rules_changes_nothing(problem, is_squared, data):
    size, rules = problem
    places = data.draw(st.permutations(range(size)))
    shuffled = [(places[own], *rest) for own, *rest in data.draw(st.permutations(rules))]
    assert solved([(size, shuffled)], is_squared)[places] == pytest.approx(solved([problem], is_squared), abs=1e-6)


@given(st.lists(st.floats(1e-9, 1), min_size=2, max_size=5), st.booleans())
def test_the_language_models_rules_alone_give_its_probabilities(odds, is_squared):
    probabilities = np.array(odds) / sum(odds)
    assert solved([(len(odds), lm_rules(probabilities))], is_squared) == pytest.approx(probabilities, abs=1e-9)


def test_the_same_rules_in_another_order_tie_although_their_sums_round_apart():
    sides = enumerate([(0.1, 0.2, 0.3), (0.3, 0.2, 0.1)])
    rules = [(candidate, 1.0, weight, False) for candidate, own in sides for weight in own]
    assert solved([(2, rules)], is_squared=False).tolist() == [0.5, 0.5]


def test_one_rule_moves_even_odds_as_calculus_says():
    # 2 (x - 0.5)^2 + 2 (1 - x)^2 is least at 0.75.
    assert solved([(2, [*lm_rules([0.5, 0.5]), (0, 1.0, 2.0, False)])], True) == pytest.approx([0.75, 0.25])


def test_no_problems_give_no_values():
    assert solved([], True).size == 0
