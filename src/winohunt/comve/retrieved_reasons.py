"""Answers subtask C without a model that writes: B's model chooses the reason among retrieved texts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from scipy.special import expit

from winohunt.comve.models.card import read_card
from winohunt.comve.models.loading import Model
from winohunt.comve.retrieval import nearest_first, shortlists
from winohunt.comve.settings import Settings
from winohunt.comve.tables import ProblemRow, ReasonRow, ScoreRow
from winohunt.hunting.snippet import Found
from winohunt.lake.store import Lake
from winohunt.language.parser import parse_lazily
from winohunt.language.wordnet import definitions
from winohunt.pipeline.graph import Setup

# How many of the nearest texts B's model judges for each statement.
_JUDGED = 8


def retrieve_reasons(
    problems: Sequence[ProblemRow], ranker: Model, setup: Setup[Settings], lake: Lake
) -> Iterator[ReasonRow]:
    """The confidence is the probability that the text is a right reason, judged against "none of these"."""
    offered = shortlists((each.text for each in problems), setup.inputs, setup.settings.evidence.shortlist, lake)
    if "embedded" in setup.inputs:
        for statement, defined in zip(offered, _definitions(list(offered)), strict=True):
            offered[statement] += [("embedded", each) for each in defined]
    nearest = nearest_first(offered, setup.models["retriever"])
    asked = [
        ProblemRow(problem.problem_id, "B", problem.text, texts)
        for problem in problems
        if (texts := tuple(each.passage.text for each in nearest[problem.text][:_JUDGED]))
    ]
    scores: dict[str, list[ScoreRow]] = defaultdict(list)
    for row in ranker.answer(asked) if asked else ():
        assert isinstance(row, ScoreRow)
        scores[row.problem_id].append(row)
    card = read_card(Path(setup.models["model"].location))
    for problem in problems:
        if (best := max(scores[problem.problem_id], key=lambda row: row.score, default=None)) is None:
            yield ReasonRow(problem.problem_id, "", 0.0)
            continue
        near = nearest[problem.text][best.candidate]
        fit = best.probability if card.none_score is None else float(expit(best.score * card.scale - card.none_score))
        yield ReasonRow(
            problem.problem_id, near.passage.text, fit, near.source, near.passage.address, near.passage.licence
        )


def _definitions(statements: Sequence[str]) -> Iterator[list[Found]]:
    """WordNet's definitions of each statement's nouns, which often say what a thing is for."""
    for statement in parse_lazily(statements):
        nouns = dict.fromkeys(token.lemma_.lower() for token in statement if token.pos_ == "NOUN")
        yield [
            Found(
                f"{noun.capitalize()} is {meaning}.", f"wordnet:noun/{offset:08}", "WordNet 3.0", "WordNet 3.0 licence"
            )
            for noun in nouns
            for offset, meaning in definitions(noun)
        ]
