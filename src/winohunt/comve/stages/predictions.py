from winohunt.comve.metrics import measure, predict
from winohunt.comve.settings import Settings
from winohunt.comve.tables import LABELS, METRICS, PREDICTIONS, PROBLEMS, REASONS, SCORES
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import CollectionStage


class Predictions(CollectionStage[Settings]):
    """Picks each problem's highest score, joins positions and labels, and measures the result."""

    name = "predictions"
    reads = (PROBLEMS, LABELS, SCORES, REASONS)
    writes = (PREDICTIONS, METRICS)

    def compute(self, tables: Tables) -> list[object]:
        problems, labels = PROBLEMS.from_arrow(tables[PROBLEMS.name]), LABELS.from_arrow(tables[LABELS.name])
        scores, reasons = SCORES.from_arrow(tables[SCORES.name]), REASONS.from_arrow(tables[REASONS.name])
        predictions = predict(problems, labels, [*scores, *reasons])
        return [*predictions, *measure(problems, labels, predictions)]
