"""The knowledge path, with the real parser, index and NLI model. The language model's scores are given."""

import json

import pytest
from tests.pipeline import support

import winohunt
from winohunt.lake.store import Lake
from winohunt.winograd.problems.reading import make_problem
from winohunt.winograd.solving import solutions_in, solve_tables

desk = support.desk
PROBLEM = "Nora praised Ines because [she] was brave.", ["Nora", "Ines"]
FILLER = "The kettle boiled.\nWe were brave, and later the crowd went home.\n"


def given_scores(desk, first, second):
    return "lm.scores=" + desk.write("given.csv", f"position,score_0,score_1\n0,{first},{second}\n")


def solved(desk, text, *scores):
    assert desk("corpus", "add", desk.write("texts.txt", FILLER + text), "--name", "mine").code == 0
    return winohunt.solve(*PROBLEM, overrides=[given_scores(desk, *scores), "hunt.sources=[corpus:mine]"])


@pytest.mark.parametrize(
    ("text", "scores", "answer"),
    [
        ("I praised him because he was brave.", (-1, -1.02), 1),
        ("I praised him because I was brave.", (-1.02, -1), 0),
    ],
)
def test_a_planted_text_overturns_a_near_even_answer_until_it_is_removed(desk, text, scores, answer):
    found = solved(desk, text, *scores)
    assert (found.lm_answer, found.knowledge_answer, found.answer) == (1 - answer, answer, answer)
    assert [(each.text, each.source, each.candidate) for each in found.evidence] == [(text, "corpus:mine", answer)]
    assert found.evidence[0].address.endswith("texts.txt:3")
    restored = solved(desk, "", *scores)
    assert (restored.knowledge_answer, restored.answer) == (None, 1 - answer)
    assert restored.beliefs == restored.lm_beliefs


def test_a_text_that_quotes_the_problem_gets_no_vote(desk):
    assert solved(desk, "Nora praised Ines because Ines was brave, she said.", -1, -1.02).knowledge_answer is None


@pytest.mark.parametrize(
    ("text", "candidates", "knowledge", "pairs", "answer"),
    [
        (
            "The city councilmen refused the demonstrators a permit because [they] feared violence.",
            ["The city councilmen", "the demonstrators"],
            "He also refused to give his full name because he feared for his safety.",
            {("councilmen", "He"), ("they", "he")},
            0,
        ),
        (
            "Jim comforted Kevin because [he] was so upset.",
            ["Jim", "Kevin"],
            "She says I comforted her, because she was so upset",
            {("Jim", "I"), ("Kevin", "her"), ("he", "she")},
            1,
        ),
        (
            "The trophy does not fit into the brown suitcase because [it] is too large.",
            ["the trophy", "the suitcase"],
            "installed CPU and fan would not fit in because the fan was too large",
            {("trophy", "fan"), ("it", "fan")},
            0,
        ),
        (
            "James asked Robert for a favor but [he] refused.",
            ["James", "Robert"],
            "He asked the LORD what he should do, but the LORD refused to answer him",
            {("Robert", "LORD"), ("he", "LORD")},
            1,
        ),
        (
            "Nora thanked Edith because [she] had repaired the fence.",
            ["Nora", "Edith"],
            "I thanked him because he had repaired the boat.",
            {("Nora", "I"), ("Edith", "him"), ("she", "he")},
            1,
        ),
    ],
    ids=["TFT councilmen", "TTT", "TFT trophy", "FTT", "him is he, and I is not"],
)
def test_the_papers_worked_examples(desk, text, candidates, knowledge, pairs, answer):
    texts = desk.write("texts.jsonl", json.dumps({"position": 0, "text": knowledge}))
    overrides = [given_scores(desk, -1, -1), f"hunt.sources=[file:{texts}]"]
    _, tables = solve_tables([make_problem(text, candidates)], "paper", overrides, Lake())
    assert pairs <= {
        (row["mention"].split()[-1], row["entity"].split()[-1]) for row in tables["alignments"].to_pylist()
    }
    (found,) = solutions_in(tables)
    assert (found.knowledge_answer, found.answer, found.is_tie) == (answer, answer, False)
