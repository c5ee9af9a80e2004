"""A version's figures. All count rows of the source file, repeats included."""

from collections.abc import Iterator, Mapping

import pyarrow as pa
from pyarrow.compute import field

from winohunt.evaluation.metrics import measure_choices, share_of, share_where
from winohunt.evaluation.statistics import paired_p_value
from winohunt.evaluation.tables import MetricRow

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


def measure(predictions: pa.Table, reached: Mapping[str, int], most_candidates: int) -> list[MetricRow]:
    """`reached` gives, for each step of the funnel, how many rows got that far."""
    answers = predictions.select(["answer", "lm_answer", "knowledge_answer", "label"])
    labelled = answers.filter(field("label").is_valid())
    return [
        *measure_choices(predictions, most_candidates),
        *(share_of(f"funnel_{step}", count, len(predictions)) for step, count in reached.items()),
        share_where("knowledge_votes", answers, field("knowledge_answer").is_valid()),
        share_where("changed", answers, field("answer") != field("lm_answer")),
        *(_knowledge_against_lm(labelled) if labelled.num_rows else ()),
    ]


def _knowledge_against_lm(labelled: pa.Table) -> Iterator[MetricRow]:
    is_right, is_lm_right = (field(column) == field("label") for column in ("answer", "lm_answer"))
    yield share_where("lm_accuracy", labelled, is_lm_right)
    if (votes := labelled.filter(field("knowledge_answer").is_valid())).num_rows:
        yield share_where("knowledge_accuracy", votes, field("knowledge_answer") == field("label"))
    yield (fixed := share_where("fixed", labelled, is_right & ~is_lm_right))
    yield (broken := share_where("broken", labelled, is_lm_right & ~is_right))
    yield MetricRow("knowledge_p_value", None, paired_p_value(fixed.count or 0, broken.count or 0))
