"""Pairs the rows of two versions, and splits the change in accuracy into parts that add up to it."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from winohunt.results.entries import Entry

Kind = Literal["added", "removed", "reworded", "relabelled", "flipped"]
Pair = tuple[Entry, Entry]
# Whether a row's answer is right. None means that the row has no label, or is absent.
Verdict = bool | None

TITLES: dict[Kind, str] = {
    "added": "Rows added",
    "removed": "Rows removed",
    "reworded": "Reworded under the same id",
    "relabelled": "Relabelled",
    "flipped": "Answers that flipped",
}


@dataclass(frozen=True)
class Pairing:
    """Every row of A and of B is in exactly one of these lists. `shared` pairs hold the same problem."""

    shared: list[Pair]
    reworded: list[Pair]
    added: list[Entry]
    removed: list[Entry]


@dataclass(frozen=True)
class ChangedRow:
    """`position`, `id` and `text` are B's, or A's for a removed row. `note` gives the old wording or both labels."""

    position: int
    id: str
    text: str
    note: str
    is_right_in_a: Verdict
    is_right_in_b: Verdict

    @property
    def outcome(self) -> str:
        """Such as `wrong`, or `right → wrong`."""
        verdicts = dict.fromkeys((self.is_right_in_a, self.is_right_in_b))
        return " → ".join("right" if each else "wrong" for each in verdicts if each is not None)


@dataclass(frozen=True)
class Part:
    """`change` is what these rows add to the accuracy, as a share. It is None if either version has no label."""

    kind: Kind
    count: int
    change: float | None
    rows: tuple[ChangedRow, ...]


def pair_rows(a: Sequence[Entry], b: Sequence[Entry], shares_ids: bool) -> Pairing:
    """Pair rows by their problem, and then the rest by the user's id, if an id means the same on both sides."""
    shared, removed, added = _pair_by(lambda entry: entry.problem_id, a, b)
    reworded: list[Pair] = []
    if shares_ids:
        reworded, removed, added = _pair_by(lambda entry: entry.source_id, removed, added)
    return Pairing(shared, reworded, added, removed)


def split_change(pairing: Pairing, accuracy_of_a: float | None, labelled_in_b: int) -> tuple[Part, ...]:
    """Each labelled row is worth (1 if right, else 0) - A's accuracy, so A's rows are worth 0 together.

    B's rows are then worth the change in accuracy times B's number of labelled rows, and a part is the worth that its
    rows gained. The split needs no order among the parts.
    """
    steps = defaultdict(list)
    for kind, row in _steps(pairing):
        steps[kind].append(row)

    def change(rows: Sequence[ChangedRow]) -> float | None:
        if accuracy_of_a is None or not labelled_in_b:
            return None
        gained = Counter(row.is_right_in_b for row in rows)
        gained.subtract(row.is_right_in_a for row in rows)
        return (gained[True] - accuracy_of_a * (gained[True] + gained[False])) / labelled_in_b

    return tuple(Part(kind, len(steps[kind]), change(steps[kind]), tuple(steps[kind])) for kind in TITLES)


def is_flip(old: Entry, new: Entry) -> bool:
    return (old.answer, old.answer_text) != (new.answer, new.answer_text)


def _steps(pairing: Pairing) -> Iterator[tuple[Kind, ChangedRow]]:
    """A row that was relabelled and also flipped takes two steps: first the new label, then the new answer."""
    for new in pairing.added:
        yield "added", _row(new, None, new.is_right)
    for old in pairing.removed:
        yield "removed", _row(old, old.is_right, None)
    for old, new in pairing.reworded:
        was = old.line if old.line != new.line else f"{old.line} ({' | '.join(old.candidates)})"
        yield "reworded", _row(new, old.is_right, new.is_right, f"was: {was}")
    for old, new in pairing.shared:
        under_new_label = None if new.label is None else old.answer == new.label
        if old.label != new.label:
            note = f"label: {old.label_text or 'none'} → {new.label_text or 'none'}"
            yield "relabelled", _row(new, old.is_right, under_new_label, note)
        if is_flip(old, new):
            yield "flipped", _row(new, under_new_label, new.is_right)


def _row(entry: Entry, before: Verdict, after: Verdict, note: str = "") -> ChangedRow:
    return ChangedRow(entry.position, entry.id, entry.line, note, before, after)


def _pair_by(
    key: Callable[[Entry], str | None], a: Sequence[Entry], b: Sequence[Entry]
) -> tuple[list[Pair], list[Entry], list[Entry]]:
    """The pairs, then the unpaired rows of A and of B. Rows with the same key pair up in order."""
    waiting: dict[str | None, deque[Entry]] = defaultdict(deque)
    for old in a:
        waiting[key(old)].append(old)
    pairs, rest = [], []
    for new in b:
        if key(new) is not None and waiting[key(new)]:
            pairs.append((waiting[key(new)].popleft(), new))
        else:
            rest.append(new)
    paired = {old.position for old, _ in pairs}
    return pairs, [old for old in a if old.position not in paired], rest
