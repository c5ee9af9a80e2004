"""Decides what a problem's facts change in the model's scores, and which of them carry that change.

Any text in the premise moves the scores, whoever it is about. So the facts are also read with the candidates' names
exchanged, and only the difference between the two readings is added to the scores without facts.

The model is slow and works in batches, so `read_facts` is a generator: it yields the sets of facts that it needs read,
and is sent their scores. `read_all` runs many such generators side by side.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from winohunt.winograd.retelling import retellings
from winohunt.winograd.tables import ChainRow

# A lead this wide is certainty, so a change beyond it says nothing.
_CERTAIN = 10.0
# Two facts conflict when each, read alone, moves the lead this far. A fact that is beside the point seldom does.
_CONFLICT = 9.0
# When the facts change nothing, two of them may still cancel. This many of a candidate's are read apart to find out.
_CHECKED_FOR_CONFLICT = 2

Scores = tuple[float, ...]
Premise = tuple[str, ...]


@dataclass(frozen=True)
class Shift:
    """The facts widen `winner`'s lead over `loser` by `size`."""

    winner: int
    loser: int
    size: float


@dataclass(frozen=True)
class Reading:
    """`alone` has the shift of each chain that was read by itself. `cited` is empty if the reading does not count."""

    scores: Scores
    shift: Shift
    alone: dict[ChainRow, Shift]
    cited: tuple[ChainRow, ...]

    @property
    def conflicting(self) -> set[ChainRow]:
        strong = {chain: shift.winner for chain, shift in self.alone.items() if shift.size >= _CONFLICT}
        return set(strong) if len(set(strong.values())) > 1 else set()


Reader = Generator[list[Premise], list[Scores], Reading]


def read_facts(
    chains: Sequence[ChainRow], candidates: Sequence[str], before: Scores, weight: float, margin: float
) -> Reader:
    """`before` holds the scores without facts. `weight` and `margin` are `reader.gain` and `reader.margin`.

    The cited chains are the fewest, strongest first, that give the same answer by themselves and without which the
    other chains would not count for it.
    """
    known: dict[Premise, Scores] = {}
    told = {
        chain: [chain.texts, *zip(*(retellings(text, candidates) for text in chain.texts), strict=True)]
        for chain in chains
    }

    def premises_of(group: Sequence[ChainRow]) -> list[Premise]:
        """The facts as they are, then each retelling of them. Facts that name no candidate have no retelling."""
        premises = list(map(premise_of, zip(*(told[chain] for chain in group), strict=True)))
        return premises if any(len(set(told[chain])) > 1 for chain in group) else premises[:1]

    def read(*groups: Sequence[ChainRow]) -> Generator[list[Premise], list[Scores], list[Scores]]:
        asked = list(map(premises_of, groups))
        if missing := list(dict.fromkeys(each for premises in asked for each in premises if each not in known)):
            known.update(zip(missing, (yield missing), strict=True))
        return [_with_effect(before, [known[each] for each in premises], weight) for premises in asked]

    (after,) = yield from read(chains)
    shift = shift_between(before, after)
    is_counted = shift.size >= max(margin, 1e-6)
    counts = Counter(chain.candidate for chain in chains)
    apart = [
        each for each in chains if is_counted or (counts[each.candidate] > 1 and each.rank < _CHECKED_FOR_CONFLICT)
    ]
    singly = dict(zip(apart, (yield from read(*([each] for each in apart))), strict=True))
    alone = {chain: shift_between(before, scores, math.inf) for chain, scores in singly.items()}
    if not is_counted:
        return Reading(after, shift, alone, ())

    def gain(scores: Scores, limit: float = _CERTAIN) -> float:
        return _lead(scores, shift.winner, shift.loser, limit) - _lead(before, shift.winner, shift.loser, limit)

    ordered = sorted(chains, key=lambda chain: (-round(gain(singly[chain], math.inf), 3), chain.texts))
    for count in range(1, len(ordered)):
        with_them, without = yield from read(ordered[:count], ordered[count:])
        is_enough = gain(with_them) >= margin and _best(with_them) == _best(after)
        if is_enough and (gain(without) < margin or _best(without) == _best(before)):
            return Reading(after, shift, alone, tuple(ordered[:count]))
    return Reading(after, shift, alone, tuple(ordered))


def read_all(
    readers: Sequence[Reader], score: Callable[[list[tuple[int, Premise]]], Iterable[Scores]]
) -> list[Reading]:
    """Run the readers in rounds. `score` is given each premise with its reader's place."""
    done: dict[int, Reading] = {}
    asked = {place: next(reader) for place, reader in enumerate(readers)}
    while asked:
        scores = iter(score([(place, premise) for place, premises in asked.items() for premise in premises]))
        for place, premises in list(asked.items()):
            try:
                asked[place] = readers[place].send([next(scores) for _ in premises])
            except StopIteration as finished:
                done[place] = finished.value
                del asked[place]
    return [done[place] for place in range(len(readers))]


def premise_of(chains: Iterable[tuple[str, ...]]) -> Premise:
    """Each text once. The order is alphabetical, so that it does not depend on the order of the candidates."""
    return tuple(dict.fromkeys(text for texts in sorted(chains) for text in texts))


def _with_effect(before: Scores, readings: Sequence[Scores], weight: float) -> Scores:
    """Add what the first reading gives each candidate beyond the mean of all. A lone reading stands as it is."""
    if len(readings) == 1:
        return readings[0]
    by_candidate = zip(before, zip(*readings, strict=True), strict=True)
    return tuple(score + weight * (read[0] - fmean(read)) for score, read in by_candidate)


def shift_between(before: Scores, after: Scores, limit: float = _CERTAIN) -> Shift:
    """The change between the two candidates that contend: the best with the facts, and its nearest rival."""
    best = _best(after)
    if (rival := _best(before)) == best:
        others = (each for each in range(len(after)) if each != best)
        rival = max(others, key=lambda each: max(before[each] - before[best], after[each] - after[best]))
    change = _lead(after, best, rival, limit) - _lead(before, best, rival, limit)
    return Shift(best, rival, change) if change >= 0 else Shift(rival, best, -change)


def _best(scores: Scores) -> int:
    return scores.index(max(scores))


def _lead(scores: Scores, one: int, other: int, limit: float) -> float:
    return max(-limit, min(limit, scores[one] - scores[other]))
