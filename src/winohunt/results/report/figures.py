"""What the report's tiles and plots show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from winohunt.evaluation.statistics import wilson_interval
from winohunt.evaluation.tables import MetricRow
from winohunt.results.catalogue import Catalogue, Version
from winohunt.results.report.published import Benchmark
from winohunt.wording import moment

MOST_VERSIONS = 8
_FUNNEL = {
    "funnel_queries": "Have a query",
    "funnel_snippets": "Find a text",
    "funnel_screened": "Pass the screen",
    "funnel_knowledge": "Keep knowledge",
    "funnel_alignments": "Align",
    "funnel_evidence": "Have evidence",
    "knowledge_votes": "Get a vote",
}


@dataclass(frozen=True)
class Tile:
    title: str
    value: str
    details: tuple[str, ...]


@dataclass(frozen=True)
class Point:
    """A share with its interval, as one row of a plot."""

    title: str
    count: int
    total: int
    detail: str = ""
    is_own: bool = False
    version: str | None = None

    @property
    def value(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.count, self.total)


@dataclass(frozen=True)
class Axis:
    """From `low` to `high` percent."""

    low: int
    high: int

    @staticmethod
    def around(points: Sequence[Point]) -> "Axis":
        ends = [end for point in points for end in point.interval]
        step = 20 if max(ends) - min(ends) > 0.4 else 10 if max(ends) - min(ends) > 0.1 else 2
        return Axis(math.floor(min(ends) * 100 / step) * step, math.ceil(max(ends) * 100 / step) * step)

    def place(self, share: float) -> str:
        return f"{(share * 100 - self.low) / (self.high - self.low):.2%}"


class Figures:
    """Where no source was searched, the figures of the knowledge say nothing, and are left out."""

    def __init__(self, metrics: Sequence[MetricRow], has_sources: bool) -> None:
        self._rows = metrics
        hidden = () if has_sources else (*_FUNNEL, "lm_accuracy", "fixed")
        self.single = {row.metric: row for row in metrics if row.at is None and row.metric not in hidden}
        self.calibration = [row for row in metrics if row.metric == "calibration"]

    def tiles(self, problems: int) -> Iterator[Tile]:
        single = self.single
        if "accuracy" in single:
            yield _share_tile("Accuracy", single["accuracy"])
        elif "bleu" in single:
            yield Tile("BLEU", f"{single['bleu'].value:.1f}", ("against the reasons that people wrote",))
            yield Tile("BLEU of copying", f"{single['copy_bleu'].value:.1f}", ("the statement, as a baseline",))
        else:
            yield Tile("Answers", f"{problems:,}", ("The file has no labels, so there is no accuracy.",))
        if (groups := single.get("group_accuracy")) and groups.total != single["accuracy"].total:
            yield _share_tile("Whole groups right", groups)
        for name, title in {"lm_accuracy": "Model alone", "copied": "Statements just copied"}.items():
            if name in single:
                yield _share_tile(title, single[name])
        if votes := single.get("knowledge_votes"):
            right = single.get("knowledge_accuracy")
            judged = [f"{right.count:,} right ({right.value:.1%})"] if right else []
            yield Tile("Knowledge votes", f"{votes.value:.1%}", (f"on {votes.count:,} of {votes.total:,}", *judged))
        elif error := single.get("calibration_error"):
            yield Tile("Calibration error", f"{error.value:.1%}", ("the mean gap between confidence and accuracy",))
        if "fixed" in single:
            fixed, broken, p_value = single["fixed"].count, single["broken"].count, single["knowledge_p_value"].value
            details = "by knowledge", f"p = {p_value:.2g}, McNemar"
            yield Tile("Fixed / broken", f"{fixed:,} / {broken:,}", details)

    def own_points(self) -> list[Point]:
        titles = {"accuracy": "This version", "lm_accuracy": "Its language model alone"}
        return [_point(title, self.single[name], is_own=True) for name, title in titles.items() if name in self.single]

    def funnel(self) -> list[Point]:
        return [_point(title, self.single[name]) for name, title in _FUNNEL.items() if name in self.single]

    def confusion(self) -> dict[int, list[MetricRow]]:
        """For each label, the rows that were given each answer."""
        matrix: dict[int, list[MetricRow]] = {}
        for row in self._rows:
            if row.metric.startswith("confusion_"):
                matrix.setdefault(int(row.metric.removeprefix("confusion_")), []).append(row)
        return matrix


def published_points(benchmark: Benchmark) -> list[Point]:
    return [Point(system, right, benchmark.problems) for system, right in reversed(benchmark.right)]


def version_points(catalogue: Catalogue, version: Version) -> list[Point]:
    """The collection's newest versions that have labels, and this one."""
    peers = catalogue.peers(version)
    shown = peers[:MOST_VERSIONS] if version in peers[:MOST_VERSIONS] else [*peers[: MOST_VERSIONS - 1], version]
    return [
        Point(each.manifest.experiment, row.count or 0, row.total or 0, _about(each), each == version, each.id)
        for each in shown
        if (row := catalogue.accuracy(each))
    ]


def _about(version: Version) -> str:
    return " · ".join(filter(None, (version.id[:6], moment(version.last_run_at)[:10])))


def _point(title: str, row: MetricRow, is_own: bool = False) -> Point:
    return Point(title, row.count or 0, row.total or 0, is_own=is_own)


def _share_tile(title: str, row: MetricRow) -> Tile:
    return Tile(title, f"{row.value:.1%}", (f"{row.count:,} of {row.total:,}", f"{row.low:.1%} to {row.high:.1%}"))
