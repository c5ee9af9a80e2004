"""What differs between two versions: their settings, their inputs and their answers."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue

from winohunt.errors import InputError
from winohunt.evaluation.paired import Difference, paired_difference
from winohunt.results.catalogue import Catalogue, Version
from winohunt.results.entries import Entry, read_entries

Outcome = Literal["fixed", "broken", "changed"]


@dataclass(frozen=True)
class Side:
    """`right` counts the shared, labelled problems alone."""

    version: str
    collection: str
    experiment: str
    problems: int
    right: int


@dataclass(frozen=True)
class Change:
    key: str
    a: JsonValue
    b: JsonValue


@dataclass(frozen=True)
class Flip:
    """A problem whose answer differs, at its position in B. It is just `changed` if neither is known to be right."""

    position: int
    problem_id: str
    text: str
    a: str
    b: str
    outcome: Outcome


@dataclass(frozen=True)
class Comparison:
    """Both sides are judged by B's labels, or by A's where B has none. `relabelled` counts those that disagree."""

    a: Side
    b: Side
    settings: tuple[Change, ...]
    inputs: tuple[Change, ...]
    shared: int
    labelled: int
    relabelled: int
    fixed: int
    broken: int
    difference: Difference | None
    flips: tuple[Flip, ...]


def compare_versions(catalogue: Catalogue, a: Version, b: Version) -> Comparison:
    if a.manifest.task != b.manifest.task:
        raise InputError(f"{a.id} is {a.manifest.task} and {b.id} is {b.manifest.task}; name two versions of one task")
    earlier = dict(_numbered(read_entries(catalogue, a)))
    pairs = [(earlier[key], entry) for key, entry in _numbered(read_entries(catalogue, b)) if key in earlier]
    gains: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    flips, right = [], 0
    for old, new in pairs:
        label = old.label if new.label is None else new.label
        if label is not None:
            right += new.answer == label
            gains[new.group_id] += (new.answer == label) - (old.answer == label)
            sizes[new.group_id] += 1
        if old.answer_text != new.answer_text or old.answer != new.answer:
            outcomes: dict[int | None, Outcome] = {new.answer: "fixed", old.answer: "broken", None: "changed"}
            outcome = outcomes.get(label, "changed")
            flips.append(Flip(new.position, new.problem_id, new.line, old.answer_text, new.answer_text, outcome))
    counts = Counter(flip.outcome for flip in flips)
    return Comparison(
        a=_side(a, right - sum(gains.values())),
        b=_side(b, right),
        settings=_changes(a.settings, b.settings),
        inputs=_changes(_inputs(a), _inputs(b)),
        shared=len(pairs),
        labelled=sizes.total(),
        relabelled=sum(None not in (old.label, new.label) and old.label != new.label for old, new in pairs),
        fixed=counts["fixed"],
        broken=counts["broken"],
        difference=paired_difference([gains[group] for group in sizes], list(sizes.values())) if sizes else None,
        flips=tuple(flips),
    )


def _numbered(entries: list[Entry]) -> Iterator[tuple[tuple[str, int], Entry]]:
    """A problem's first row pairs with the other version's first, its second with the second, and so on."""
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.problem_id] += 1
        yield (entry.problem_id, seen[entry.problem_id]), entry


def _side(version: Version, right: int) -> Side:
    return Side(version.id, version.manifest.collection, version.manifest.experiment, version.problems, right)


def _inputs(version: Version) -> dict[str, JsonValue]:
    parts = version.manifest.model_dump(include={"models", "inputs", "stage_versions"})
    return {f"{part}.{key}": value for part, values in parts.items() for key, value in values.items()}


def _changes(a: Mapping[str, JsonValue], b: Mapping[str, JsonValue]) -> tuple[Change, ...]:
    return tuple(Change(key, a.get(key), b.get(key)) for key in {**a, **b} if a.get(key) != b.get(key))
