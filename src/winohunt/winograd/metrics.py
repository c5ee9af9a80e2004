"""A version's figures. All count rows of the source file, repeats included."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from winohunt.pipeline.statistics import calibration_bins, paired_p_value, wilson_interval
from winohunt.winograd.tables import MetricRow, PredictionRow


def measure(
    predictions: Sequence[PredictionRow], reached: Mapping[str, set[str]], most_candidates: int
) -> list[MetricRow]:
    """`reached` gives, for each step of the funnel, the problems that got that far."""
    shares = [_share("chosen", [row.answer == place for row in predictions], place) for place in range(most_candidates)]
    shares.append(_share("ties", [row.is_tie for row in predictions]))
    shares += [
        _share(f"funnel_{step}", [row.problem_id in ids for row in predictions]) for step, ids in reached.items()
    ]
    shares.append(_share("knowledge_votes", [row.knowledge_answer is not None for row in predictions]))
    labelled = [row for row in predictions if row.label is not None]
    return shares + (list(_against_labels(labelled, predictions)) if labelled else [])


def _against_labels(labelled: Sequence[PredictionRow], predictions: Sequence[PredictionRow]) -> Iterator[MetricRow]:
    outcomes = [bool(row.is_correct) for row in labelled]
    yield _share("accuracy", outcomes)
    yield _share("lm_accuracy", [row.lm_answer == row.label for row in labelled])

    groups = defaultdict(list)
    for row in predictions:
        groups[row.group_id].append(row.is_correct)
    if whole := [all(group) for group in groups.values() if None not in group]:
        yield _share("group_accuracy", whole)

    if votes := [row.knowledge_answer == row.label for row in labelled if row.knowledge_answer is not None]:
        yield _share("knowledge_accuracy", votes)
    fixed = [row.answer == row.label != row.lm_answer for row in labelled]
    broken = [row.lm_answer == row.label != row.answer for row in labelled]
    yield _share("fixed", fixed)
    yield _share("broken", broken)
    yield MetricRow("knowledge_p_value", None, paired_p_value(sum(fixed), sum(broken)))

    bins = calibration_bins([row.confidence for row in labelled], outcomes)
    yield MetricRow(
        "calibration_error", None, sum(abs(right - mean * size) for mean, right, size in bins) / len(labelled)
    )
    for mean, right, size in bins:
        yield MetricRow("calibration", mean, right / size, *wilson_interval(right, size), right, size)
    surest = sorted(labelled, key=lambda row: (-round(row.confidence, 5), row.problem_id))
    for tenths in range(1, 11):
        covered = surest[: math.ceil(len(surest) * tenths / 10)]
        yield _share("accuracy_at_coverage", [bool(row.is_correct) for row in covered], tenths / 10)


def _share(metric: str, outcomes: Sequence[bool], at: float | None = None) -> MetricRow:
    count, total = sum(outcomes), len(outcomes)
    return MetricRow(metric, at, count / total, *wilson_interval(count, total), count, total)
