"""Warnings about a whole collection: the rows' notes, and rows that repeat a problem."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from winohunt.winograd.problems.readers.base import Entry, listed
from winohunt.winograd.problems.record import Problem


def note_warnings(entries: Sequence[Entry]) -> list[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if entry.note:
            places[entry.note].append(entry.place)
    return [f"{note} ({len(noted):,}, from {noted[0]})" for note, noted in places.items()]


def repeat_warnings(entries: Sequence[Entry]) -> list[str]:
    counts = Counter(entry.problem for entry in entries)
    by_problem: dict[Problem, list[Entry]] = {problem: [] for problem, count in counts.items() if count > 1}
    for entry in entries if by_problem else ():
        if entry.problem in by_problem:
            by_problem[entry.problem].append(entry)
    repeats, conflicts = [], []
    for first, *later in by_problem.values():
        repeats += [f"{entry.place} repeats {first.place}" for entry in later]
        places = {entry.label: entry.place for entry in reversed((first, *later)) if entry.label is not None}
        if len(places) > 1:
            conflicts.append(" but ".join(f"{places[label]} says {chr(ord('A') + label)}" for label in sorted(places)))
    return [
        *listed("repeated rows are kept, and each counts", repeats),
        *listed("repeated rows have conflicting answers", conflicts),
    ]
