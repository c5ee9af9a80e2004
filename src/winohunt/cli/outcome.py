"""What a run prints when it ends."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from rich import box
from rich.table import Table

from winohunt.evaluation.metrics import in_words
from winohunt.evaluation.tables import METRICS, MetricRow
from winohunt.lake.runs import RunRecord
from winohunt.lake.store import Lake
from winohunt.lake.versions import read_manifest, read_version_table
from winohunt.terminal import out, plain

_HEADLINES = {
    "accuracy": "Right",
    "group_accuracy": "Whole groups right",
    "lm_accuracy": "Right by the language model alone",
    "knowledge_votes": "Problems on which the knowledge votes",
    "knowledge_accuracy": "Right votes",
    "fixed": "Answers fixed by knowledge",
    "broken": "Answers broken by knowledge",
}


def show_outcome(
    lake: Lake, record: RunRecord, as_json: bool, headlines: Mapping[str, str] = _HEADLINES, **files: str
) -> None:
    """`headlines` gives the titles of the metrics to show, and `files` the addresses of what else was written."""
    manifest = read_manifest(lake, str(record.version))
    if as_json:
        print(json.dumps(manifest.model_dump(mode="json") | record.model_dump(mode="json") | files))
        return
    metrics = METRICS.from_arrow(read_version_table(lake, manifest.version, METRICS.name))
    title = f"{record.collection}, {record.experiment}"
    out.print(figures_table(title, manifest.tables["predictions"].rows, metrics, headlines))
    if cells := [row for row in metrics if row.metric.startswith("confusion_")]:
        out.print(_confusion_table(cells))
    if not any(row.metric in ("accuracy", "bleu") for row in metrics):
        out.print("The file has no answers, so there is no accuracy.")
    for name, address in files.items():
        out.print(plain(f"{name.replace('_', ' ').capitalize()}: {address}"), soft_wrap=True)
    out.print(plain(f"Version {record.version}: {record.path}"), soft_wrap=True)


def figures_table(title: str, predictions: int, metrics: Iterable[MetricRow], headlines: Mapping[str, str]) -> Table:
    by_name = {row.metric: row for row in metrics}
    table = _table(title, "Count", "Share", "95% interval")
    table.add_row("Predictions", f"{predictions:,}")
    for name, headline in headlines.items():
        if row := by_name.get(name):
            table.add_row(headline, *in_words(row))
    return table


def _confusion_table(cells: Sequence[MetricRow]) -> Table:
    table = _table("Label", *dict.fromkeys(f"Answered {cell.at:.0f}" for cell in cells))
    for metric, row in groupby(cells, key=lambda cell: cell.metric):
        table.add_row(metric.removeprefix("confusion_"), *(f"{cell.count:,}" for cell in row))
    return table


def show_missing(missing: Mapping[str, int], total: int, as_json: bool) -> None:
    if as_json:
        stages = {name: {"missing": count, "reused": total - count} for name, count in missing.items()}
        print(json.dumps({"stages": stages}))
        return
    table = _table("Stage", "Problems to compute, at most", "Reused")
    for name, count in missing.items():
        table.add_row(name, f"{count:,}", f"{total - count:,}")
    out.print(table)


def _table(first: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(plain(first))
    for title in figures:
        table.add_column(title, justify="right")
    return table
