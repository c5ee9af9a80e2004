"""Metrics for any multiple-choice task. They count the rows of the source file, including repeated problems."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from winohunt.evaluation.statistics import calibration_bins, wilson_interval
from winohunt.evaluation.tables import MetricRow


class Prediction(Protocol):
    @property
    def problem_id(self) -> str: ...
    @property
    def group_id(self) -> str: ...
    @property
    def answer(self) -> int | None: ...
    @property
    def confidence(self) -> float: ...
    @property
    def is_tie(self) -> bool: ...
    @property
    def is_correct(self) -> bool | None: ...


def share(metric: str, outcomes: Sequence[bool], at: float | None = None) -> MetricRow:
    return share_of(metric, sum(outcomes), len(outcomes), at)


def share_of(metric: str, count: int, total: int, at: float | None = None) -> MetricRow:
    return MetricRow(metric, at, count / total, *wilson_interval(count, total), count, total)


def in_words(row: MetricRow) -> tuple[str, str, str]:
    """A figure's count, value and interval, as a table shows them."""
    if row.total is None:
        return "", f"{row.value:.2f}", ""
    return f"{row.count:,} of {row.total:,}", f"{row.value:.1%}", f"{row.low:.1%} to {row.high:.1%}"


def figure_lines(figures: Iterable[MetricRow], titles: Mapping[str, str]) -> list[str]:
    """A Markdown table of the figures that have a title."""
    by_name = {row.metric: row for row in figures}
    rows = [f"| {title} | {' | '.join(in_words(by_name[name]))} |" for name, title in titles.items() if name in by_name]
    return ["| Figure | Count | Value | 95% interval |", "|---|---|---|---|", *rows]


def measure_choices(predictions: Sequence[Prediction], most_candidates: int) -> Iterator[MetricRow]:
    for place in range(most_candidates):
        yield share("chosen", [row.answer == place for row in predictions], place)
    yield share("ties", [row.is_tie for row in predictions])
    if labelled := [row for row in predictions if row.is_correct is not None]:
        yield share("accuracy", [bool(row.is_correct) for row in labelled])
        groups = defaultdict(list)
        for row in predictions:
            groups[row.group_id].append(row.is_correct)
        if whole := [all(group) for group in groups.values() if None not in group]:
            yield share("group_accuracy", whole)
        yield from _calibration(labelled)


def _calibration(labelled: Sequence[Prediction]) -> Iterator[MetricRow]:
    bins = calibration_bins([row.confidence for row in labelled], [bool(row.is_correct) for row in labelled])
    yield MetricRow(
        "calibration_error", None, sum(abs(right - mean * size) for mean, right, size in bins) / len(labelled)
    )
    for mean, right, size in bins:
        yield MetricRow("calibration", mean, right / size, *wilson_interval(right, size), right, size)
    surest = sorted(labelled, key=lambda row: (-round(row.confidence, 5), row.problem_id))
    for tenths in range(1, 11):
        covered = surest[: math.ceil(len(surest) * tenths / 10)]
        yield share("accuracy_at_coverage", [bool(row.is_correct) for row in covered], tenths / 10)
