"""Groups the problems that differ in a few words, from their text alone and whatever their order in the file."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from winohunt.hashing import digest
from winohunt.tabular.texts import loosely, without_article
from winohunt.winograd.problems.record import Problem

# Likeness is the share of their words and word pairs that two texts have in common (Dice's coefficient).
_PAIR_LIKENESS = 0.4
_CLOSE_LIKENESS = 0.75
_NEIGHBOURS = 3
_WORD = re.compile(r"\w+")


class _Wording(NamedTuple):
    words: tuple[str, ...]
    pronoun_at: int
    candidates: tuple[str, ...]


def group_id(twins: Iterable[Problem]) -> str:
    return digest("group", sorted(problem.problem_id for problem in twins))


def group_ids(problems: Iterable[Problem]) -> dict[Problem, str]:
    """Pair the most similar problems first. A problem that is left over joins a pair that it closely resembles.

    Pairs come first because collections reuse one story for several pairs, which are not one group.
    """
    worded: dict[_Wording, list[Problem]] = defaultdict(list)
    for problem in set(problems):
        worded[_wording(problem)].append(problem)
    wordings = sorted(worded)
    links = sorted(set(_links(wordings)), reverse=True)
    leaders: dict[int, int] = {}
    for _, one, other in links:
        if one not in leaders and other not in leaders:
            leaders[one] = leaders[other] = one
    for likeness, one, other in links:
        is_close = likeness >= _CLOSE_LIKENESS and wordings[one].candidates == wordings[other].candidates
        if is_close and (one in leaders) != (other in leaders):
            leaders[one] = leaders[other] = leaders[one if one in leaders else other]
    groups: dict[int, list[Problem]] = defaultdict(list)
    for index, wording in enumerate(wordings):
        groups[leaders.get(index, index)] += worded[wording]
    return {problem: name for twins in groups.values() for name in [group_id(twins)] for problem in twins}


def _wording(problem: Problem) -> _Wording:
    before, rest = (
        _WORD.findall(loosely(part)) for part in (problem.text[: problem.start], problem.text[problem.start :])
    )
    candidates = tuple(sorted(map(without_article, problem.candidates)))
    return _Wording(tuple(map(sys.intern, before + rest)), len(before), candidates)


def _links(wordings: Sequence[_Wording]) -> Iterator[tuple[float, int, int]]:
    """Twins share a beginning, an ending or their candidates, so they are near each other in one of three sortings."""
    indexes = range(len(wordings))
    by_ending = sorted(indexes, key=lambda index: wordings[index].words[::-1])
    by_candidates = sorted(indexes, key=lambda index: wordings[index].candidates)
    for order in (indexes, by_ending, by_candidates):
        recent: deque[tuple[int, set[object]]] = deque(maxlen=_NEIGHBOURS)
        for index in order:
            wording = wordings[index]
            features = _features(wording)
            for other, other_features in recent:
                likeness = 2 * len(features & other_features) / (len(features) + len(other_features))
                if likeness >= _PAIR_LIKENESS and _may_be_twins(wording, wordings[other], likeness):
                    yield likeness, min(index, other), max(index, other)
            recent.append((index, features))


def _features(wording: _Wording) -> set[object]:
    words = (*wording.words[: wording.pronoun_at], "[]", *wording.words[wording.pronoun_at + 1 :])
    return {*words, *pairwise(words)}


def _may_be_twins(one: _Wording, other: _Wording, likeness: float) -> bool:
    if one.words == other.words:  # two pronouns of one text are two questions, with no word that flips the answer
        return False
    if one.candidates == other.candidates:
        return True
    return likeness >= _CLOSE_LIKENESS and not set(one.candidates).isdisjoint(other.candidates)
