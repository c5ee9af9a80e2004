"""Decides what a problem's facts change in the model's scores, and which of them carry that change.

The model is slow and works in batches, so `read_facts` is a generator: it yields the sets of facts that it needs read,
and is sent their scores. `read_all` runs many such generators side by side.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass

from winohunt.winograd.tables import ChainRow

# A lead this wide is certainty, so a change beyond it says nothing.
_CERTAIN = 10.0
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


Reader = Generator[list[Premise], list[Scores], Reading]


def read_facts(chains: Sequence[ChainRow], before: Scores, margin: float) -> Reader:
    """`before` holds the scores without facts.

    The cited chains are the fewest, strongest first, that give the same answer by themselves and without which the
    other chains would not count for it.
    """
    known: dict[Premise, Scores] = {(): before}

    def read(*groups: Iterable[ChainRow]) -> Generator[list[Premise], list[Scores], list[Scores]]:
        premises = list(map(premise_of, groups))
        if missing := [each for each in dict.fromkeys(premises) if each not in known]:
            known.update(zip(missing, (yield missing), strict=True))
        return [known[each] for each in premises]

    (after,) = yield from read(chains)
    shift = shift_between(before, after)
    is_counted = shift.size >= max(margin, 1e-6)
    counts = Counter(chain.candidate for chain in chains)
    apart = [
        each for each in chains if is_counted or (counts[each.candidate] > 1 and each.rank < _CHECKED_FOR_CONFLICT)
    ]
    singly = dict(zip(apart, (yield from read(*([each] for each in apart))), strict=True))
    alone = {chain: shift_between(before, scores) for chain, scores in singly.items()}
    if not is_counted:
        return Reading(after, shift, alone, ())

    def gain(scores: Scores) -> float:
        return _lead(scores, shift.winner, shift.loser) - _lead(before, shift.winner, shift.loser)

    ordered = sorted(chains, key=lambda chain: (-round(gain(singly[chain]), 3), chain.texts))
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


def premise_of(chains: Iterable[ChainRow]) -> Premise:
    """Each text once. The order is alphabetical, so that it does not depend on the order of the candidates."""
    return tuple(dict.fromkeys(text for texts in sorted(chain.texts for chain in chains) for text in texts))


def shift_between(before: Scores, after: Scores) -> Shift:
    """The change between the two candidates that contend: the best with the facts, and its nearest rival."""
    best = _best(after)
    if (rival := _best(before)) == best:
        others = (each for each in range(len(after)) if each != best)
        rival = max(others, key=lambda each: max(before[each] - before[best], after[each] - after[best]))
    change = _lead(after, best, rival) - _lead(before, best, rival)
    return Shift(best, rival, change) if change >= 0 else Shift(rival, best, -change)


def _best(scores: Scores) -> int:
    return scores.index(max(scores))


def _lead(scores: Scores, one: int, other: int) -> float:
    return max(-_CERTAIN, min(_CERTAIN, scores[one] - scores[other]))
