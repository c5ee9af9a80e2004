"""Computes a graph's tables through the lake's cache, for a caller that wants the rows and no version."""

from collections.abc import Collection
from typing import Any

import pyarrow as pa

from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Graph, Setup
from winohunt.pipeline.keyed import KeyedStage
from winohunt.progress import count_bar


def cached_tables(
    graph: Graph[Any], setup: Setup[Any], collection: Tables, lake: Lake, stages: Collection[str]
) -> Tables:
    """The collection's tables and those of the named stages, each of which must follow all that it reads."""
    lake.create()
    tables: dict[str, pa.Table] = {table.name: table.schema.empty_table() for table in graph.stages[0].writes}
    tables |= {**collection, **setup.given}
    for stage in (kind(setup, lake) for kind in graph.stages if kind.name in stages):
        keyed = KeyedStage(stage, tables)
        keys, size = keyed.keys(), setup.settings.shards.size
        missing = list(keyed.read(keys)[1].items())
        with count_bar(stage.name, len(missing)) as advance:
            for start in range(0, len(missing), size):
                keyed.compute(shard := dict(missing[start : start + size]))
                advance(len(shard))
        tables = tables | dict(keyed.read(keys)[0])
    return tables
