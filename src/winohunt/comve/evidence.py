"""The corpus sentences that are relevant to each statement, with an NLI model's verdict on each."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from winohunt.comve.retrieval import nearest_first, shortlists
from winohunt.comve.settings import Settings
from winohunt.comve.tables import NeighbourRow, ProblemRow
from winohunt.lake.store import Lake
from winohunt.models.entailment import load_entailment
from winohunt.models.hub import ModelRef
from winohunt.pipeline.graph import Setup

_PERSON = re.compile(r"\b(?:i|you|he|she|we|they|me|him|us|them)\b(?!['’])", re.IGNORECASE)
_POSSESSOR = re.compile(r"\b(?:my|your|his|her|our|their)\b(?= \w)", re.IGNORECASE)


def find_neighbours(problems: Sequence[ProblemRow], setup: Setup[Settings], lake: Lake) -> Iterator[NeighbourRow]:
    evidence = setup.settings.evidence
    statements = [each for problem in problems for each in problem.statements]
    offered = shortlists(statements, {each: setup.inputs[each] for each in evidence.sources}, evidence.shortlist, lake)
    kept = {
        statement: [each for each in nearest[: evidence.limit] if each.similarity >= evidence.floor]
        for statement, nearest in nearest_first(offered, setup.models["embedding"]).items()
    }
    pairs = [(each.passage.text, statement) for statement, nearest in kept.items() for each in nearest]
    chances = dict(zip(pairs, judge(pairs, setup.models["nli"]), strict=True))
    for problem in problems:
        for place, statement in enumerate(problem.statements):
            for rank, near in enumerate(kept[statement]):
                passage, chance = near.passage, chances[near.passage.text, statement]
                where = passage.text, near.source, passage.address, passage.licence
                yield NeighbourRow(problem.problem_id, place, rank, *where, near.similarity, verdict(*chance), *chance)


def judge(pairs: Sequence[tuple[str, str]], model: ModelRef) -> list[tuple[float, float]]:
    """For each text and statement, the probabilities that the text entails it and that it contradicts it.

    An NLI model assumes that both describe one scene, so it calls any other person or event a contradiction.
    To curb that, pronouns become "someone", and a contradiction must hold in both directions.
    """
    if not pairs:
        return []
    forward = [(_impersonal(text), _impersonal(statement)) for text, statement in pairs]
    chances = load_entailment(model).judge([*forward, *((statement, text) for text, statement in forward)])
    return [
        (entailment, min(contradiction, backward))
        for (entailment, contradiction), (_, backward) in zip(chances[: len(pairs)], chances[len(pairs) :], strict=True)
    ]


def _impersonal(text: str) -> str:
    return _POSSESSOR.sub("their", _PERSON.sub("someone", text))


def verdict(entailment: float, contradiction: float) -> Literal["entailment", "neutral", "contradiction"]:
    if 1 - entailment - contradiction >= max(entailment, contradiction):
        return "neutral"
    return "entailment" if entailment > contradiction else "contradiction"
