"""What `run` prints when it ends."""

import json
from collections.abc import Mapping

from rich import box
from rich.table import Table

from winohunt.lake.runs import RunRecord
from winohunt.lake.store import Lake
from winohunt.lake.versions import read_manifest, read_version_table
from winohunt.terminal import out, plain
from winohunt.winograd.tables import METRICS

_HEADLINES = {
    "accuracy": "Right",
    "group_accuracy": "Whole groups right",
    "lm_accuracy": "Right by the language model alone",
    "knowledge_votes": "Problems on which the knowledge votes",
    "knowledge_accuracy": "Right votes",
    "fixed": "Answers fixed by knowledge",
    "broken": "Answers broken by knowledge",
}


def show_outcome(lake: Lake, record: RunRecord, as_json: bool) -> None:
    manifest = read_manifest(lake, str(record.version))
    if as_json:
        print(json.dumps(manifest.model_dump(mode="json") | record.model_dump(mode="json")))
        return
    metrics = {row.metric: row for row in METRICS.from_arrow(read_version_table(lake, manifest.version, METRICS.name))}
    table = _table(f"{record.collection}, {record.experiment}", "Count", "Share", "95% interval")
    table.add_row("Predictions", f"{manifest.tables['predictions'].rows:,}")
    for name, title in _HEADLINES.items():
        if row := metrics.get(name):
            table.add_row(
                title, f"{row.count:,} of {row.total:,}", f"{row.value:.1%}", f"{row.low:.1%} to {row.high:.1%}"
            )
    out.print(table)
    if "accuracy" not in metrics:
        out.print("The file has no answers, so there is no accuracy.")
    out.print(plain(f"Version {record.version}: {record.path}"), soft_wrap=True)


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
