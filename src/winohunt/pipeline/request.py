"""From a collection that has been read to a job in the lake, for any task."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from winohunt.lake.snapshots import Snapshot, store_blobs
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Graph, Setup
from winohunt.pipeline.job import Job, submit
from winohunt.pipeline.settings import load_experiment


@dataclass(frozen=True)
class Request:
    """A run whose every input has been read and checked. Making one writes nothing to the lake."""

    graph: Graph[Any]
    collection: str
    sha256: str
    tables: Tables
    experiment: str
    setup: Setup[Any]
    snapshot: Snapshot | None = None


def request_run(
    graph: Graph[Any], lake: Lake, name: str, sha256: str, tables: Tables, experiment: str, overrides: Sequence[str]
) -> Request:
    chosen = load_experiment(graph.task, graph.settings, experiment, overrides)
    return Request(graph, name, sha256, tables, chosen.name, graph.set_up(chosen.settings, tables, lake))


def submit_request(lake: Lake, request: Request) -> Job:
    lake.create()
    snapshot = request.snapshot or Snapshot(
        collection=request.collection,
        task=request.graph.task,
        sha256=request.sha256,
        as_of=datetime.now(UTC),
        tables=store_blobs(lake, request.tables),
    )
    return submit(lake, snapshot, request.experiment, request.setup)
