from collections.abc import Iterator

import pyarrow as pa

from winohunt.comve.metrics import measure, measure_answers, predict
from winohunt.comve.settings import Settings
from winohunt.comve.tables import LABELS, METRICS, PREDICTIONS, PROBLEMS, REASONS, SCORES, LabelRow, ProblemRow
from winohunt.lake.parts import Parts
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import CollectionStage


class Predictions(CollectionStage[Settings]):
    """Picks each problem's highest score, joins positions and labels, and measures the result."""

    name = "predictions"
    reads = (PROBLEMS, LABELS, SCORES, REASONS)
    writes = (PREDICTIONS, METRICS)

    def compute(self, tables: Parts) -> Iterator[object]:
        pieces, most_candidates = [], 0
        for part in tables.parts():
            problems, labels = _source_rows(part)
            scores, reasons = SCORES.from_arrow(part[SCORES.name]), REASONS.from_arrow(part[REASONS.name])
            pieces.append(PREDICTIONS.to_arrow(predict(problems, labels, [*scores, *reasons])))
            most_candidates = max([most_candidates, *(len(problem.candidates) for problem in problems)])
        predictions = pa.concat_tables(pieces).sort_by("position")
        yield from PREDICTIONS.records(predictions)
        if tables.row_count(REASONS.name):  # BLEU compares every reason with its references
            yield from measure(*_source_rows(tables), PREDICTIONS.from_arrow(predictions))
        else:
            yield from measure_answers(predictions, most_candidates)


def _source_rows(tables: Tables) -> tuple[list[ProblemRow], list[LabelRow]]:
    return PROBLEMS.from_arrow(tables[PROBLEMS.name]), LABELS.from_arrow(tables[LABELS.name])
