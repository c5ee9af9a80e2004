"""The one traversal of a stage graph: for each stage, find the missing keys, compute them, and gather the tables."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from winohunt.errors import WinohuntError
from winohunt.garbage import return_freed_memory
from winohunt.lake import parts
from winohunt.lake.parts import Parts
from winohunt.lake.runs import new_run_id
from winohunt.lake.store import Lake, MemoryStore, Store
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import ProblemStage, Setup, SnapshotStage, Stage
from winohunt.pipeline.keyed import WHOLE_COLLECTION, KeyedStage
from winohunt.pipeline.prefetching import prefetch
from winohunt.pipeline.task import Task

MOST_SHARDS = 1000  # Airflow maps a task over at most 1,024 items
EVERY_SHARD = -1

_PLAN = pa.schema([("problem_id", pa.string()), ("key", pa.string()), ("is_missing", pa.bool_())])


@dataclass(frozen=True)
class Collected:
    """How many of the problems a stage computed in this walk, and the cache files that its tables came from."""

    computed: int
    total: int
    files: list[str]


@dataclass(frozen=True)
class _Open:
    """A stage that is under way, with the tables that it reads."""

    stage: Stage[Any]
    tables: Parts
    keyed: KeyedStage


class Walk:
    """`inputs` holds the snapshot's and the given tables, `cache` the keyed results, and `lake` the corpora.

    The walk keeps its tables and plans in the folder `work/<run_id>` of `space`.
    """

    def __init__(
        self,
        task: Task[Any],
        setup: Setup[Any],
        lake: Lake,
        inputs: Tables,
        space: Store,
        cache: Store,
        run_id: str,
    ) -> None:
        self._task, self._setup, self._lake, self._inputs = task, setup, lake, inputs
        self._space, self._cache, self._run_id = space, cache, run_id
        self._current: _Open | None = None

    def tables(self, names: Collection[str]) -> Parts:
        return Parts(self._space, f"work/{self._run_id}", names)

    def stage(self, name: str) -> Collected:
        self.plan(name)
        for keys in self._shards(name, EVERY_SHARD):
            self._open(name).keyed.compute(keys)
        return self.collect(name)

    def plan(self, name: str) -> list[int]:
        """Split the missing keys into shards, and return their numbers. With no missing key, there is no shard.

        A stage that reads the network gives only `EVERY_SHARD`, since one process must keep its pace and its budget.
        """
        current, planned = self._open(name), []
        for keys in current.keyed.keys_by_part():
            missing = current.keyed.missing(keys)
            columns = [list(keys), list(keys.values()), [each in missing for each in keys]]
            planned.append(pa.table(columns, schema=_PLAN))
        plan = pa.concat_tables(planned)
        is_missing = plan["is_missing"].to_numpy()
        total = int(is_missing.sum())
        count = min(MOST_SHARDS, total, max(1, total // self._setup.settings.shards.size))
        shards = pa.array((is_missing.cumsum() - 1) * count // max(1, total), mask=~is_missing)
        current.tables.write(f"{name}.plan", plan.drop_columns("is_missing").append_column("shard", shards))
        return [EVERY_SHARD] if count and current.stage.reads_network() else list(range(count))

    def compute(self, name: str, shard: int) -> None:
        keyed = self._open(name).keyed
        for keys in self._shards(name, shard):
            keyed.compute(keyed.missing(keys))

    def collect(self, name: str) -> Collected:
        """Put the stage's tables in the workspace, first computing any result that was damaged or pruned meanwhile."""
        return_freed_memory()
        current, files, computed = self._open(name), set[str](), 0
        plan, total = current.tables.columns(f"{name}.plan"), len(current.tables.problem_ids)
        with self._writing(current) as store:
            for start in range(0, max(1, len(plan)), parts.PART_SIZE):
                planned = plan.slice(start, parts.PART_SIZE)
                tables, mended = self._read_or_mend(current.keyed, keys := _keys(planned))
                store(tables)
                fresh = mended.union(_keys(planned.drop_null()))
                computed += total if WHOLE_COLLECTION in fresh else len(fresh)
                files.update(current.keyed.files(keys))
        self._current = None
        return Collected(computed, total, sorted(files))

    def count_missing(self) -> dict[str, int]:
        """An upper bound on each stage's missing problems. One that is missing upstream counts as missing too."""
        unknown: dict[str, np.ndarray] = {}
        counts = {}
        for kind in self._task.stages:
            current, lacking = self._open(kind.name), list[str]()
            with self._writing(current) as store:
                for keys in current.keyed.keys_by_part():
                    found, absent = current.keyed.read(keys)
                    store(found)
                    lacking += absent
            is_lacking = pc.is_in(current.tables.problem_ids, pa.array(lacking, pa.string()))
            missing = is_lacking.to_numpy(zero_copy_only=False) | (WHOLE_COLLECTION in lacking)
            missing = np.any([missing, *(unknown[name] for name in self._task.upstream(kind))], axis=0)
            # The first stage's tables are the inputs, whether it is cached or not.
            counts[kind.name], unknown[kind.name] = int(missing.sum()), missing & (not issubclass(kind, SnapshotStage))
        return counts

    def _shards(self, name: str, shard: int) -> Iterator[dict[str, str]]:
        missing = self._open(name).tables.columns(f"{name}.plan").drop_null()
        numbers, starts, sizes = np.unique(missing["shard"].to_numpy(), return_index=True, return_counts=True)
        for number, start, size in zip(numbers, starts, sizes, strict=True):
            if shard in (number, EVERY_SHARD):
                yield _keys(missing.slice(start, size))

    def _read_or_mend(self, keyed: KeyedStage, keys: Mapping[str, str]) -> tuple[Tables, set[str]]:
        mended: set[str] = set()
        tables, lacking = keyed.read(keys)
        while lacking:
            if not mended.isdisjoint(lacking):
                raise WinohuntError(f"{self._lake.address('cache')} does not keep what is written to it")
            keyed.compute(lacking)
            mended.update(lacking)
            tables, lacking = keyed.read(keys)
        return tables, mended

    @contextmanager
    def _writing(self, current: _Open) -> Iterator[Callable[[Tables], None]]:
        """Gives a function that stores the stage's tables: those of each part in turn, or its one result."""
        with ExitStack() as stack:
            writers = {
                table.name: stack.enter_context(current.tables.writing(table.name, table.schema))
                if isinstance(current.stage, ProblemStage)
                else partial(current.tables.write, table.name)
                for table in current.keyed.cached_tables
            }

            def store(tables: Tables) -> None:
                for name, write in writers.items():
                    write(tables[name])

            yield store

    def _open(self, name: str) -> _Open:
        if self._current is None or self._current.stage.name != name:
            stage: Stage[Any] = next(kind for kind in self._task.stages if kind.name == name)(self._setup, self._lake)
            stage.is_in_memory = isinstance(self._cache, MemoryStore)
            is_first = isinstance(stage, SnapshotStage)
            tables = self.tables({"problems", *(table.name for table in (stage.writes if is_first else stage.reads))})
            for table in stage.writes if is_first else ():
                rows = table.upgraded(self._inputs.get(table.name))
                tables.write(table.name, rows.select(table.schema.names).cast(table.schema))
            self._current = _Open(stage, tables, KeyedStage(stage, tables, self._cache, self._run_id))
        return self._current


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
    if is_cached:
        lake.create()
    elif not only:
        prefetch(task, setup, lake, lambda: [stage.name for stage in task.stages])
    cache = lake if is_cached else MemoryStore()
    walk = Walk(task, setup, lake, {**collection, **setup.given}, MemoryStore(), cache, new_run_id())
    wanted = set(only)
    for stage in reversed(task.stages):
        if stage.name in wanted:
            wanted.update(task.upstream(stage))
    stages = [stage for stage in task.stages if not only or stage.name in wanted]
    for stage in stages:
        walk.stage(stage.name)
    return dict(walk.tables([table.name for stage in stages for table in stage.writes]))


def count_missing(task: Task[Any], setup: Setup[Any], collection: Tables, lake: Lake) -> dict[str, int]:
    return Walk(task, setup, lake, {**collection, **setup.given}, MemoryStore(), lake, new_run_id()).count_missing()


def _keys(plan: pa.Table) -> dict[str, str]:
    return dict(zip(plan["problem_id"].to_pylist(), plan["key"].to_pylist(), strict=True))
