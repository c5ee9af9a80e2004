"""Pools the training files and splits them, so that no part shares a twin with another or with an evaluation set."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from winohunt.errors import InputError
from winohunt.hashing import digest
from winohunt.language.overlap import OverlapIndex
from winohunt.winograd.problems.reading import read_collection
from winohunt.winograd.problems.record import Collection, SourceRow

TRAINING_SETS = ("winogrande-train", "dpr-train")
EVALUATION_SETS = ("wsc", "pdp60", "winogrande-dev", "dpr-test")


@dataclass(frozen=True)
class Split:
    """80% to train the adapter, 10% to fit PSL weights and calibration, 10% to choose between settings."""

    train: tuple[SourceRow, ...]
    fit: tuple[SourceRow, ...]
    choose: tuple[SourceRow, ...]
    dropped: int


def split_training(training: Iterable[Collection], evaluation: Iterable[Collection]) -> Split:
    """Keep each labelled problem once, unless its labels conflict or it holds 80% of an evaluation problem's words."""
    copies: dict[str, list[SourceRow]] = defaultdict(list)
    for collection in training:
        for row in collection.rows:
            if row.label is not None:
                copies[row.problem.problem_id].append(row)
    held_out = OverlapIndex({row.problem.text for collection in evaluation for row in collection.rows})
    parts: list[list[SourceRow]] = [[], [], []]
    for _, rows in sorted(copies.items()):
        row = min(rows, key=lambda row: row.group_id)
        if len({copy.label for copy in rows}) == 1 and not held_out.held_by(row.problem.text):
            tenth = int(digest("split", row.group_id), 16) % 10
            parts[max(0, tenth - 7)].append(row)
    train, fit, choose = map(tuple, parts)
    return Split(train, fit, choose, dropped=len(copies) - sum(map(len, parts)))


def read_split(train: Sequence[str], exclude: Sequence[str]) -> Split:
    """Split files, addresses or known names. With none given, the public training and evaluation sets are used."""
    evaluation = [read_collection(source) for source in exclude or EVALUATION_SETS]
    split = split_training(map(read_collection, train or TRAINING_SETS), evaluation)
    if not (split.train and split.fit and split.choose):
        raise InputError("too few labelled problems are left to split three ways; give --train more of them")
    return split
