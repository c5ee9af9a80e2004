"""The one traversal of a stage graph: for each stage, find the missing keys, compute them, and gather the tables."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.errors import WinohuntError
from winohunt.garbage import return_freed_memory
from winohunt.lake.results import MemoryStore, Store
from winohunt.lake.runs import new_run_id
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Setup, SnapshotStage, Stage
from winohunt.pipeline.keyed import WHOLE_COLLECTION, KeyedStage
from winohunt.pipeline.prefetching import prefetch
from winohunt.pipeline.task import Task

MOST_SHARDS = 1000  # Airflow maps a task over at most 1,024 items

_PLAN = pa.schema([("problem_id", pa.string()), ("key", pa.string()), ("shard", pa.int64())])


class Workspace(Protocol):
    """Where a walk keeps its tables and plans, by name: a dictionary, or a folder of the lake."""

    def __getitem__(self, name: str, /) -> pa.Table: ...
    def __setitem__(self, name: str, table: pa.Table, /) -> None: ...


@dataclass(frozen=True)
class Collected:
    """How many of the problems a stage computed in this walk, and the cache files that its tables came from."""

    computed: int
    total: int
    files: list[str]


class Walk:
    """`inputs` holds the snapshot's and the given tables, `cache` the keyed results, and `lake` the corpora."""

    def __init__(
        self,
        task: Task[Any],
        setup: Setup[Any],
        lake: Lake,
        inputs: Tables,
        space: Workspace,
        cache: Store,
        run_id: str,
    ) -> None:
        self._task, self._setup, self._lake, self._inputs = task, setup, lake, inputs
        self._space, self._cache, self._run_id = space, cache, run_id
        self._current: tuple[str, KeyedStage] | None = None

    def stage(self, name: str) -> Collected:
        for shard in self.plan(name):
            self.compute(name, shard)
        return self.collect(name)

    def plan(self, name: str) -> list[int]:
        """Split the missing keys into shards: at least one, because Airflow skips every task after an empty map."""
        keyed = self._keyed(name)
        keys = keyed.keys()
        missing = list(keyed.missing(keys))
        count = min(MOST_SHARDS, max(1, len(missing) // self._setup.settings.shards.size))
        shards = {each: math.floor(place * count / len(missing)) for place, each in enumerate(missing)}
        columns = [list(keys), list(keys.values()), [shards.get(each) for each in keys]]
        self._space[f"{name}.plan"] = pa.table(columns, schema=_PLAN)
        return list(range(count))

    def compute(self, name: str, shard: int) -> None:
        keyed = self._keyed(name)
        keyed.compute(keyed.missing(_keys(self._space[f"{name}.plan"].filter(pc.field("shard") == shard))))

    def collect(self, name: str) -> Collected:
        """Put the stage's tables in the workspace, first computing any result that was damaged or pruned meanwhile."""
        return_freed_memory()
        keyed, plan = self._keyed(name), self._space[f"{name}.plan"]
        keys, mended = _keys(plan), set[str]()
        tables, lacking = keyed.read(keys)
        while lacking:
            if not mended.isdisjoint(lacking):
                raise WinohuntError(f"{self._lake.address('cache')} does not keep what is written to it")
            keyed.compute(lacking)
            mended.update(lacking)
            tables, lacking = keyed.read(keys)
        for table_name, table in tables.items():
            self._space[table_name] = table
        self._current = None
        total, fresh = self._space["problems"].num_rows, mended.union(_keys(plan.drop_null()))
        return Collected(total if WHOLE_COLLECTION in fresh else len(fresh), total, keyed.files(keys))

    def count_missing(self) -> dict[str, int]:
        """An upper bound on each stage's missing problems. One that is missing upstream counts as missing too."""
        everything = set(self._inputs["problems"]["problem_id"].to_pylist())
        unknown: dict[str, set[str]] = {}
        counts = {}
        for kind in self._task.stages:
            keyed = self._keyed(kind.name)
            found, lacking = keyed.read(keyed.keys())
            missing = everything if WHOLE_COLLECTION in lacking else set(lacking)
            missing = missing.union(*(unknown[name] for name in self._task.upstream(kind)))
            is_first = issubclass(kind, SnapshotStage)  # its tables are the inputs, whether they are cached or not
            counts[kind.name], unknown[kind.name] = len(missing), set() if is_first else missing
            for name, table in found.items():
                self._space[name] = self._inputs.get(name, table) if is_first else table
        return counts

    def _keyed(self, name: str) -> KeyedStage:
        if self._current is None or self._current[0] != name:
            stage: Stage[Any] = next(kind for kind in self._task.stages if kind.name == name)(self._setup, self._lake)
            stage.is_in_memory = isinstance(self._cache, MemoryStore)
            if isinstance(stage, SnapshotStage):
                tables = dict(self._inputs)
            else:
                tables = {each: self._space[each] for each in {"problems", *(table.name for table in stage.reads)}}
            self._current = name, KeyedStage(stage, tables, self._cache, self._run_id)
        return self._current[1]


def compute_tables(
    task: Task[Any],
    setup: Setup[Any],
    collection: Tables,
    lake: Lake,
    is_cached: bool = False,
    only: Collection[str] = (),
) -> Tables:
    """Compute the tables of every stage, or of those named in `only` and all that they read, and publish nothing.

    With `is_cached`, results are reused from the lake's cache and added to it. Otherwise the lake is only read.
    """
    tables: dict[str, pa.Table] = {}
    if is_cached:
        lake.create()
    elif not only:
        prefetch(task, setup, lake, lambda: [stage.name for stage in task.stages])
    cache = lake if is_cached else MemoryStore()
    walk = Walk(task, setup, lake, {**collection, **setup.given}, tables, cache, new_run_id())
    wanted = set(only)
    for stage in reversed(task.stages):
        if stage.name in wanted:
            wanted.update(task.upstream(stage))
    for stage in task.stages:
        if not only or stage.name in wanted:
            walk.stage(stage.name)
    return {table.name: tables[table.name] for table in task.tables if table.name in tables}


def count_missing(task: Task[Any], setup: Setup[Any], collection: Tables, lake: Lake) -> dict[str, int]:
    return Walk(task, setup, lake, {**collection, **setup.given}, {}, lake, new_run_id()).count_missing()


def _keys(plan: pa.Table) -> dict[str, str]:
    return dict(zip(plan["problem_id"].to_pylist(), plan["key"].to_pylist(), strict=True))
