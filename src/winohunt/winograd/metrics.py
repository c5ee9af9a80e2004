"""A version's figures. All count rows of the source file, repeats included."""

from collections.abc import Iterator, Mapping, Sequence

from winohunt.evaluation.metrics import measure_choices, share, share_of
from winohunt.evaluation.statistics import paired_p_value
from winohunt.evaluation.tables import MetricRow
from winohunt.winograd.tables import PredictionRow

HEADLINES = {
    "accuracy": "Right",
    "group_accuracy": "Whole groups right",
    "lm_accuracy": "Right by the language model alone",
    "knowledge_votes": "Problems on which the knowledge votes",
    "knowledge_accuracy": "Right votes",
    "changed": "Answers changed by knowledge",
    "fixed": "Answers fixed by knowledge",
    "broken": "Answers broken by knowledge",
}


def measure(predictions: Sequence[PredictionRow], reached: Mapping[str, int], most_candidates: int) -> list[MetricRow]:
    """`reached` gives, for each step of the funnel, how many rows got that far."""
    labelled = [row for row in predictions if row.label is not None]
    return [
        *measure_choices(predictions, most_candidates),
        *(share_of(f"funnel_{step}", count, len(predictions)) for step, count in reached.items()),
        share("knowledge_votes", [row.knowledge_answer is not None for row in predictions]),
        share("changed", [row.answer != row.lm_answer for row in predictions]),
        *(_knowledge_against_lm(labelled) if labelled else ()),
    ]


def _knowledge_against_lm(labelled: Sequence[PredictionRow]) -> Iterator[MetricRow]:
    yield share("lm_accuracy", [row.lm_answer == row.label for row in labelled])
    if votes := [row.knowledge_answer == row.label for row in labelled if row.knowledge_answer is not None]:
        yield share("knowledge_accuracy", votes)
    fixed = [row.answer == row.label != row.lm_answer for row in labelled]
    broken = [row.lm_answer == row.label != row.answer for row in labelled]
    yield share("fixed", fixed)
    yield share("broken", broken)
    yield MetricRow("knowledge_p_value", None, paired_p_value(sum(fixed), sum(broken)))
