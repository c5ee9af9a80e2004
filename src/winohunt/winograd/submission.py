"""From a user's request to a job in the lake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

from winohunt.lake.snapshots import Snapshot, store_blobs
from winohunt.lake.store import Lake, checked_name, usable_name
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Setup
from winohunt.pipeline.job import Job, submit
from winohunt.pipeline.settings import load_experiment
from winohunt.problems.reading import read_collection
from winohunt.problems.record import Collection, SourceRow
from winohunt.terminal import warn
from winohunt.winograd.graph import GRAPH
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import LABELS, PROBLEMS, LabelRow, ProblemRow

SAMPLE = Path(str(files("winohunt") / "data" / "sample.jsonl"))


@dataclass(frozen=True)
class Request:
    """A run whose every input has been read and checked. Making one writes nothing to the lake."""

    collection: str
    sha256: str
    tables: Tables
    experiment: str
    setup: Setup[Settings]


def collection_tables(rows: Sequence[SourceRow]) -> Tables:
    ids = [row.problem.problem_id for row in rows]
    problems = {each: row.problem for each, row in zip(ids, rows, strict=True)}
    return {
        PROBLEMS.name: PROBLEMS.to_arrow(
            ProblemRow(each, problem.text, problem.pronoun, problem.start, problem.candidates)
            for each, problem in problems.items()
        ),
        LABELS.name: LABELS.to_arrow(
            LabelRow(position, ids[position], row.group_id, row.source_id, row.label)
            for position, row in enumerate(rows)
        ),
    }


def make_request(
    lake: Lake, collection: Collection, experiment: str, overrides: Sequence[str], name: str | None = None
) -> Request:
    name = usable_name(collection.name) if name is None else checked_name(name, "collection")
    chosen = load_experiment(GRAPH.task, Settings, experiment, overrides)
    for warning in collection.warnings:
        warn(warning)
    tables = collection_tables(collection.rows)
    return Request(name, collection.sha256, tables, chosen.name, GRAPH.set_up(chosen.settings, tables, lake))


def submit_request(lake: Lake, request: Request) -> Job:
    lake.create()
    snapshot = Snapshot(
        collection=request.collection,
        task=GRAPH.task,
        sha256=request.sha256,
        as_of=datetime.now(UTC),
        tables=store_blobs(lake, request.tables),
    )
    return submit(lake, snapshot, request.experiment, request.setup)


def submit_from_params(lake: Lake, params: Mapping[str, Any]) -> str:
    """Submit what a DAG run's parameters ask for, and give the job's id."""
    collection = read_collection(params["problems"] or SAMPLE)
    request = make_request(lake, collection, params["experiment"], params["set"], params["collection"])
    return submit_request(lake, request).run_id
