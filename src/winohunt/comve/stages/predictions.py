from winohunt.comve.metrics import measure, predict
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

    def compute(self, tables: Parts) -> list[object]:
        predictions = []
        for part in tables.parts():
            scores, reasons = SCORES.from_arrow(part[SCORES.name]), REASONS.from_arrow(part[REASONS.name])
            predictions += predict(*_source_rows(part), [*scores, *reasons])
        predictions.sort(key=lambda row: row.position)
        return [*predictions, *measure(*_source_rows(tables), predictions)]


def _source_rows(tables: Tables) -> tuple[list[ProblemRow], list[LabelRow]]:
    return PROBLEMS.from_arrow(tables[PROBLEMS.name]), LABELS.from_arrow(tables[LABELS.name])
