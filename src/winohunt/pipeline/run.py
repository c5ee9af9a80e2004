"""The steps of one run. Each reads what it needs from the lake, so any process can do any step, and do it twice."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.errors import StageError, WinohuntError
from winohunt.garbage import return_freed_memory
from winohunt.lake.pruning import Needs
from winohunt.lake.runs import RunRecord, StageRecord, read_run, write_run
from winohunt.lake.snapshots import read_blob
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import Setup, SnapshotStage, Stage
from winohunt.pipeline.job import read_job
from winohunt.pipeline.keyed import WHOLE_COLLECTION, KeyedStage
from winohunt.pipeline.tasks import graph_of
from winohunt.terminal import note

MOST_SHARDS = 1000  # Airflow maps a task over at most 1,024 items

_PLAN = pa.schema([("problem_id", pa.string()), ("key", pa.string()), ("shard", pa.int64())])


class Run:
    def __init__(self, lake: Lake, run_id: str) -> None:
        self.lake, self.job = lake, read_job(lake, run_id)
        self.folder = f"work/{run_id}"
        self.graph = graph_of(self.job.snapshot.task)
        self.setup = Setup(self.graph.settings.model_validate(self.job.settings), self.job.models, self.job.inputs)
        self.stages: dict[str, Stage[Any]] = {stage.name: stage(self.setup, lake) for stage in self.graph.stages}
        self._current: tuple[str, KeyedStage] | None = None

    def stage(self, name: str) -> None:
        """Do a whole stage in this process."""
        started = time.monotonic()
        for shard in self.plan(name):
            self.compute(name, shard)
        self.collect(name, time.monotonic() - started)

    def plan(self, name: str) -> list[int]:
        """Cut the missing keys into shards. There is always one, since Airflow skips all that follows an empty map."""
        with self.step(name):
            keyed = self._keyed(name)
            keys = keyed.keys()
            missing = list(keyed.missing(keys))
            count = min(MOST_SHARDS, max(1, len(missing) // self.setup.settings.shards.size))
            shards = {each: math.floor(place * count / len(missing)) for place, each in enumerate(missing)}
            plan = pa.table([list(keys), list(keys.values()), [shards.get(each) for each in keys]], schema=_PLAN)
            self.lake.write_table(f"{self.folder}/{name}.plan.parquet", plan)
            return list(range(count))

    def compute(self, name: str, shard: int) -> None:
        with self.step(name):
            keyed = self._keyed(name)
            keyed.compute(keyed.missing(_keys(self.table(f"{name}.plan").filter(pc.field("shard") == shard))))

    def collect(self, name: str, seconds_so_far: float) -> None:
        """Write the stage's tables for this run, first computing any result that was damaged or pruned meanwhile."""
        with self.step(name):
            started = time.monotonic()
            return_freed_memory()
            keyed, plan = self._keyed(name), self.table(f"{name}.plan")
            keys, mended = _keys(plan), set[str]()
            tables, lacking = keyed.read(keys)
            while lacking:
                if not mended.isdisjoint(lacking):
                    raise WinohuntError(f"{self.lake.address('cache')} does not keep what is written to it")
                keyed.compute(lacking)
                mended.update(lacking)
                tables, lacking = keyed.read(keys)
            self.lake.write_model(f"{self.folder}/{name}.needs.json", Needs(files=keyed.files(keys)))
            for table_name, table in tables.items():
                self.lake.write_table(f"{self.folder}/{table_name}.parquet", table)
            total = self.table("problems", ["problem_id"]).num_rows
            fresh = mended.union(_keys(plan.drop_null()))
            computed = total if WHOLE_COLLECTION in fresh else len(fresh)
            seconds = round(seconds_so_far + time.monotonic() - started, 3)
            record = StageRecord(computed=computed, reused=total - computed, seconds=seconds)
            self.lake.write_model(f"{self.folder}/{name}.json", record)
            note(f"{name:<12} {computed:>7,} computed {total - computed:>7,} reused {seconds:>8.1f} s")

    def table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return self.lake.read_table(f"{self.folder}/{name}.parquet", columns)

    def cache_files(self) -> list[str]:
        needs = (self.lake.read_model(f"{self.folder}/{name}.needs.json", Needs) for name in self.stages)
        return [file for each in needs for file in each.files]

    def record(self, **outcome: Any) -> RunRecord:
        """Write the run's record, with the stages that have finished."""
        paths = {name: f"{self.folder}/{name}.json" for name in self.stages}
        record = RunRecord(
            run_id=self.job.run_id,
            task=self.graph.task,
            collection=self.job.snapshot.collection,
            experiment=self.job.experiment,
            as_of=self.job.snapshot.as_of,
            started_at=self.job.started_at,
            finished_at=datetime.now(UTC),
            stages={
                name: self.lake.read_model(path, StageRecord) for name, path in paths.items() if self.lake.exists(path)
            },
            **outcome,
        )
        write_run(self.lake, record)
        return record

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Turn any failure into one that names the stage, and record it."""
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, WinohuntError) else f"{type(error).__name__}: {error}"
            failure = error if isinstance(error, StageError) else StageError(name, cause)
            with suppress(OSError):  # a full disk must not hide the stage's name
                if not published_version(self.lake, self.job.run_id):  # another attempt may have finished meanwhile
                    self.record(outcome="failed", failed_stage=name, error=failure.cause)
            if failure is error:
                raise
            raise failure from error

    def _keyed(self, name: str) -> KeyedStage:
        if self._current is None or self._current[0] != name:
            self._current = name, KeyedStage(self.stages[name], self._inputs(self.stages[name]), self.job.run_id)
        return self._current[1]

    def _inputs(self, stage: Stage[Any]) -> Tables:
        if isinstance(stage, SnapshotStage):
            blobs = {**self.job.snapshot.tables, **self.job.given}
            return {name: read_blob(self.lake, blob) for name, blob in blobs.items()}
        return {name: self.table(name) for name in {"problems", *(table.name for table in stage.reads)}}


def published_version(lake: Lake, run_id: str) -> str | None:
    record = read_run(lake, run_id)
    return record.version if record else None


def _keys(plan: pa.Table) -> dict[str, str]:
    return dict(zip(plan["problem_id"].to_pylist(), plan["key"].to_pylist(), strict=True))
