"""Ranks the entities that a pronoun may refer to, with a log-linear model over recent mentions and pronouns."""

import json
import math
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from winohunt.winograd.proposing.agreement import may_agree
from winohunt.winograd.proposing.entities import Entities
from winohunt.winograd.proposing.features import ANCHORED, describe_earlier, describe_mention, describe_none
from winohunt.winograd.proposing.records import Entity, Mention, Phrase, Pronoun

# Written by `python benchmarks/resolving.py fit`.
WEIGHTS_FILE = Path(str(files("winohunt") / "data" / "ranker.json"))

_SENTENCES_BACK = 6
_MAX_MENTIONS = 80
_MAX_PRONOUNS = 12
_MIN_CARRIED = 0.05
_CLEAR = 0.85


@dataclass(frozen=True, slots=True)
class Option:
    """A mention, an earlier pronoun or nothing. `shares` says how likely it is to stand for each entity."""

    facts: Sequence[str]
    shares: Mapping[Entity, float]


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entity, its mention nearest to the pronoun, and the ranker's probability that the pronoun refers to it."""

    entity: Entity
    mention: Mention
    prior: float


@dataclass(frozen=True, slots=True)
class Ranking:
    """The likeliest candidate is first. The priors add up to less than 1; the rest is for "none of these"."""

    pronoun: Pronoun
    candidates: Sequence[Candidate]
    options: Sequence[Option]


@cache
def packaged_weights() -> Mapping[str, float]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))


class Ranker:
    """Reads one text sentence by sentence, and remembers only the recent past.

    An earlier pronoun is an option like any mention, and passes its probability on to its own candidates. So a name
    stays a candidate for as long as a chain of pronouns continues, however far back it was written.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights, self._entities = weights, Entities()
        self._mentions: deque[tuple[Mention, Entity]] = deque(maxlen=_MAX_MENTIONS)
        self._earlier: deque[tuple[Pronoun, Sequence[Candidate]]] = deque(maxlen=_MAX_PRONOUNS)

    def rank(self, mentions: Sequence[Mention], pronouns: Sequence[Pronoun]) -> Iterator[Ranking]:
        """Take the next sentence, and rank the candidates of each of its pronouns."""
        waiting = deque(mentions)
        for pronoun in pronouns:
            # A pronoun may come before its antecedent ("When he woke, Tom ..."), but not far before.
            while waiting and waiting[0].phrase.position < pronoun.phrase.position + 30:
                self._remember(waiting.popleft())
            ranking = self._rank(pronoun)
            self._earlier.append((pronoun, _carried(ranking.candidates)))
            if pronoun.family in ("he", "she") and ranking.candidates and ranking.candidates[0].prior > _CLEAR:
                ranking.candidates[0].entity.pronoun_family = pronoun.family
            yield ranking
        for mention in waiting:
            self._remember(mention)

    def _remember(self, mention: Mention) -> None:
        self._mentions.append((mention, self._entities.add(mention)))

    def _rank(self, pronoun: Pronoun) -> Ranking:
        mentions = [
            (mention, entity)
            for mention, entity in self._mentions
            if _is_in_reach(pronoun, mention.phrase) and may_agree(pronoun.family, mention, entity.gender)
        ]
        chains = [
            (earlier, candidates)
            for earlier, candidates in self._earlier
            if earlier.family == pronoun.family and candidates and _is_in_reach(pronoun, earlier.phrase)
        ]
        if pronoun.case == "reflexive":
            mentions, chains = _bound(pronoun, mentions, chains)
        rivals = [mention.phrase for mention, _ in mentions if _is_rival(pronoun, mention)]
        rivals += [earlier.phrase for earlier, _ in chains]
        options = [Option(describe_none(pronoun), {})]
        options += [Option(describe_mention(pronoun, *pair, rivals), {pair[1]: 1.0}) for pair in mentions]
        for earlier, candidates in chains:
            shares = {each.entity: each.prior for each in candidates}
            options.append(Option(describe_earlier(pronoun, earlier, sum(shares.values()), rivals), shares))
        nearest = {each.entity: each.mention for _, candidates in chains for each in candidates}
        for mention, entity in mentions:
            if mention.phrase.position < pronoun.phrase.position or entity not in nearest:
                nearest[entity] = mention
        priors = sorted(self._priors(options).items(), key=lambda pair: -pair[1])
        return Ranking(pronoun, [Candidate(entity, nearest[entity], prior) for entity, prior in priors], options)

    def _priors(self, options: Sequence[Option]) -> dict[Entity, float]:
        odds = [math.exp(sum(self._weights.get(fact, 0.0) for fact in option.facts)) for option in options]
        total = sum(odds)
        priors: dict[Entity, float] = defaultdict(float)
        for option, odd in zip(options, odds, strict=True):
            for entity, share in option.shares.items():
                priors[entity] += share * odd / total
        return priors


def _carried(candidates: Sequence[Candidate]) -> list[Candidate]:
    """What a pronoun passes on to later ones. Small doubts are dropped, or they would add up along a chain."""
    kept = [each for each in candidates if each.prior >= _MIN_CARRIED]
    total = sum(each.prior for each in kept)
    return [replace(each, prior=each.prior / total) for each in kept] if total > ANCHORED else kept


def _is_in_reach(pronoun: Pronoun, other: Phrase) -> bool:
    here = pronoun.phrase
    if other.sentence is here.sentence:  # "his" is not "his friend"
        return not other.at <= here.at < other.until
    return here.sentence.number - other.sentence.number <= _SENTENCES_BACK


def _is_rival(pronoun: Pronoun, mention: Mention) -> bool:
    if pronoun.family in ("he", "she"):
        return mention.kind in ("name", "person")
    return mention.is_plural if pronoun.family == "they" else mention.kind not in ("name", "person")


_Mentions = list[tuple[Mention, Entity]]
_Chains = list[tuple[Pronoun, Sequence[Candidate]]]


def _bound(pronoun: Pronoun, mentions: _Mentions, chains: _Chains) -> tuple[_Mentions, _Chains]:
    """A reflexive refers to an argument of the nearest verb above it that has one which agrees."""
    for head in pronoun.phrase.ancestors:

        def binds(phrase: Phrase, head: int = head) -> bool:
            return head in (phrase.governor, phrase.position) and phrase.position < pronoun.phrase.position

        bound = [pair for pair in mentions if binds(pair[0].phrase)], [pair for pair in chains if binds(pair[0].phrase)]
        if any(bound):
            return bound
    return mentions, chains
