"""From a model's output to predictions, and from those to a version's figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.comve.bleu import bleu
from winohunt.comve.tables import PREDICTIONS, LabelRow, PredictionRow, ProblemRow, ReasonRow, ScoreRow
from winohunt.evaluation.answers import choose
from winohunt.evaluation.metrics import measure_choices, share, share_where
from winohunt.evaluation.tables import MetricRow

HEADLINES = {
    "accuracy": "Right",
    "alone_accuracy": "Statements judged right by themselves",
    "negated_accuracy": "Negated statements judged right (labelled by rule)",
    "none_found": '"None of these" when the right reason is removed',
    "none_mistaken": '"None of these" although the right reason is there',
    "ties": "Ties",
    "bleu": "BLEU",
    "copy_bleu": "BLEU of copying the statement",
    "copied": "Reasons that copy the statement",
}


def predict(
    problems: Sequence[ProblemRow], labels: Sequence[LabelRow], output: Iterable[ScoreRow | ReasonRow]
) -> list[PredictionRow]:
    candidates = {problem.problem_id: problem.candidates for problem in problems}
    reasons: dict[str, ReasonRow] = {}
    probabilities: dict[str, dict[int, float]] = defaultdict(dict)
    for each in output:
        if isinstance(each, ReasonRow):
            reasons[each.problem_id] = each
        else:
            probabilities[each.problem_id][each.candidate] = each.probability

    def prediction(row: LabelRow) -> PredictionRow:
        place = row.position, row.problem_id, row.group_id
        if written := reasons.get(row.problem_id):
            return PredictionRow(*place, None, written.reason, written.confidence, False, None, None)
        texts, chances = candidates[row.problem_id], probabilities[row.problem_id]
        choice = choose([chances[candidate] for candidate in range(len(texts))], texts)
        answer = choice.candidate
        is_correct = None if row.label is None else answer == row.label
        return PredictionRow(*place, answer, texts[answer], chances[answer], choice.is_tie, row.label, is_correct)

    return list(map(prediction, labels))


def measure(
    problems: Sequence[ProblemRow], labels: Sequence[LabelRow], predictions: Sequence[PredictionRow]
) -> list[MetricRow]:
    if problems[0].subtask == "C":
        return list(_measure_reasons(problems, labels, predictions))
    return measure_answers(PREDICTIONS.to_arrow(predictions), max(len(problem.candidates) for problem in problems))


def measure_answers(predictions: pa.Table, most_candidates: int) -> list[MetricRow]:
    """The figures of a subtask in which a candidate is chosen."""
    return [*measure_choices(predictions, most_candidates), *_confusion(predictions, most_candidates)]


def _confusion(predictions: pa.Table, most_candidates: int) -> Iterator[MetricRow]:
    """`confusion_1` at 0 is the share of the rows labelled 1 that were answered 0."""
    for label in sorted(predictions["label"].drop_null().unique().to_pylist()):
        answers = predictions.select(["label", "answer"]).filter(pc.field("label") == label)
        for place in range(most_candidates):
            yield share_where(f"confusion_{label}", answers, pc.field("answer") == place, place)


def _measure_reasons(
    problems: Sequence[ProblemRow], labels: Sequence[LabelRow], predictions: Sequence[PredictionRow]
) -> Iterator[MetricRow]:
    statements = {problem.problem_id: problem.text for problem in problems}
    yield share("copied", [row.answer_text == statements[row.problem_id] for row in predictions])
    if judged := [pair for pair in zip(predictions, labels, strict=True) if pair[1].reference_reasons]:
        references = [row.reference_reasons for _, row in judged]
        yield MetricRow("bleu", None, bleu([row.answer_text for row, _ in judged], references))
        yield MetricRow("copy_bleu", None, bleu([statements[row.problem_id] for row, _ in judged], references))
