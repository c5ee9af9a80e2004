"""From a user's request to a job in the lake."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from winohunt.lake.collections import Source, collection_names, registered, snapshots_of
from winohunt.lake.snapshots import read_blob
from winohunt.lake.store import Lake, checked_name, usable_name
from winohunt.lake.table import Tables
from winohunt.pipeline.request import Request, request_run, submit_request
from winohunt.problems.known import KNOWN
from winohunt.problems.reading import read_collection
from winohunt.problems.record import Collection, SourceRow
from winohunt.terminal import warn
from winohunt.winograd.graph import GRAPH
from winohunt.winograd.tables import LABELS, PROBLEMS, LabelRow, ProblemRow

SAMPLE = Path(str(files("winohunt") / "data" / "sample.jsonl"))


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


def read_source_tables(source: Source) -> tuple[str, Tables]:
    """The hash of a registered source's file, and its tables."""
    address = source.address
    if address in KNOWN and KNOWN[address].count is None:
        address = KNOWN[address].url  # by its name, an earlier download would hide that the server is down
    collection = read_collection(address, format=source.format, encoding=source.encoding)
    for warning in collection.warnings:
        warn(warning)
    return collection.sha256, collection_tables(collection.rows)


def make_request(
    lake: Lake, collection: Collection, experiment: str, overrides: Sequence[str], name: str | None = None
) -> Request:
    name = usable_name(collection.name) if name is None else checked_name(name, "collection")
    for warning in collection.warnings:
        warn(warning)
    return request_run(GRAPH, lake, name, collection.sha256, collection_tables(collection.rows), experiment, overrides)


def request_named(
    lake: Lake, problems: str | None, name: str | None, experiment: str, overrides: Sequence[str], **reading: Any
) -> Request:
    """A registered collection's name means its newest snapshot. The sample is solved only when nothing is named."""
    if not problems and name:
        registered(lake, [name])
    wanted = problems or name or SAMPLE.stem
    if wanted in collection_names(lake) and not (problems and Path(problems).is_file()):
        snapshot = snapshots_of(lake, wanted)[-1]
        tables = {table: read_blob(lake, blob) for table, blob in snapshot.tables.items()}
        request = request_run(GRAPH, lake, name or wanted, snapshot.sha256, tables, experiment, overrides)
        return replace(request, snapshot=snapshot) if request.collection == wanted else request
    return make_request(lake, read_collection(problems or SAMPLE, **reading), experiment, overrides, name)


def submit_from_params(lake: Lake, params: Mapping[str, Any]) -> str:
    """Submit what a DAG run's parameters ask for, and give the job's id."""
    request = request_named(lake, params["problems"], params["collection"], params["experiment"], params["set"] or [])
    return submit_request(lake, request).run_id
