"""Runs a graph with no scheduler: into a lake, into memory, or just far enough to say what is missing."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from winohunt.lake.runs import RunRecord
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Graph, Setup, SnapshotStage, Stage
from winohunt.pipeline.keyed import WHOLE_COLLECTION, KeyedStage, compute_all
from winohunt.pipeline.publishing import publish, validate
from winohunt.pipeline.run import Run


def run_in_process(lake: Lake, run_id: str) -> RunRecord:
    run = Run(lake, run_id)
    for name in run.stages:
        Run(lake, run_id).stage(name)  # a run of its own, so that what a stage holds goes when it ends
    validate(run)
    return publish(run)


def run_in_memory(graph: Graph[Any], setup: Setup[Any], collection: Tables, lake: Lake) -> Tables:
    """Compute every table, and store nothing."""
    tables: dict[str, pa.Table] = {}
    for stage in (kind(setup, lake) for kind in graph.stages):
        stage.is_in_memory = True
        rows = list(compute_all(stage, _inputs(stage, collection, tables)))
        for table in stage.writes:
            tables[table.name] = table.to_arrow(row for row in rows if isinstance(row, table.record))
    return tables


def count_missing(graph: Graph[Any], setup: Setup[Any], collection: Tables, lake: Lake) -> Mapping[str, int]:
    """The problems that each stage would compute. After a missing result, the later ones count as missing too."""
    everything = set(collection["problems"]["problem_id"].to_pylist())
    tables: dict[str, pa.Table] = {}
    unknown: dict[str, set[str]] = {}
    counts = {}
    for kind in graph.stages:
        stage = kind(setup, lake)
        inputs = _inputs(stage, collection, tables)
        keyed = KeyedStage(stage, inputs)
        found, lacking = keyed.read(keyed.keys())
        missing = everything if WHOLE_COLLECTION in lacking else set(lacking)
        missing = missing.union(*(unknown[name] for name in graph.upstream(kind)))
        counts[stage.name], unknown[stage.name] = len(missing), missing
        if isinstance(stage, SnapshotStage):  # its tables are at hand, stored or not
            found = {table.name: inputs.get(table.name, table.schema.empty_table()) for table in stage.writes}
            unknown[stage.name] = set()
        tables |= found
    return counts


def _inputs(stage: Stage[Any], collection: Tables, tables: Tables) -> Tables:
    if isinstance(stage, SnapshotStage):
        return {**collection, **stage.setup.given}
    return {name: tables[name] for name in {"problems", *(table.name for table in stage.reads)}}
