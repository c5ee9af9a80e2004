"""Turns a stage graph into Airflow tasks. They pass the job's id and shard numbers, never rows."""

import inspect
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperator, Context, XComArg
from airflow.sdk.exceptions import AirflowSkipException
from winohunt.operators.policy import MODEL_POOL, open_lake, task_defaults

from winohunt.lake.store import Lake
from winohunt.pipeline.graph import Graph
from winohunt.pipeline.publishing import publish, validate
from winohunt.pipeline.run import Run, published_version

if TYPE_CHECKING:
    from airflow.sdk.definitions._internal.mixins import DependencyMixin

# Gives the id of the job for a DAG run's parameters, submitting one if they name none.
Submit = Callable[[Lake, Mapping[str, Any]], str]


def _open(lake: Lake, job: str) -> Run:
    if version := published_version(lake, job):  # someone has cleared a task of a finished run
        raise AirflowSkipException(f"this job has already published version {version}")
    return Run(lake, job)


class FirstStageOperator(BaseOperator):
    """Reads the collection, and hands the job's id to all later tasks."""

    def __init__(self, *, submit: Submit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.submit = submit

    def execute(self, context: Context) -> str:
        lake = open_lake(context)
        job = context["params"]["job"] or self.submit(lake, context["params"])
        _open(lake, job).stage(self.task_id)
        return str(job)


class JobOperator(BaseOperator):
    template_fields: Sequence[str] = ("job",)

    def __init__(self, *, job: Any, stage: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.job, self.stage = job, stage

    def open(self, context: Context) -> Run:
        return _open(open_lake(context), self.job)


class StageOperator(JobOperator):
    """Does a whole stage, shard after shard."""

    def execute(self, context: Context) -> None:
        self.open(context).stage(self.stage)


class PlanOperator(JobOperator):
    """Cuts a stage's missing keys into shards."""

    def execute(self, context: Context) -> list[int]:
        return self.open(context).plan(self.stage)


class ShardOperator(JobOperator):
    """Computes one shard, and gives the seconds that it took."""

    def __init__(self, *, shard: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shard = shard

    def execute(self, context: Context) -> float:
        started = time.monotonic()
        self.open(context).compute(self.stage, self.shard)
        return time.monotonic() - started


class CollectOperator(JobOperator):
    """Gathers a stage's shards into its tables."""

    template_fields: Sequence[str] = ("job", "seconds")

    def __init__(self, *, seconds: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.seconds = seconds

    def execute(self, context: Context) -> None:
        self.open(context).collect(self.stage, sum(self.seconds[:]))  # a slice is one request for all


class ValidateOperator(JobOperator):
    """Checks every table with Great Expectations, and the predictions against the previous version's."""

    def execute(self, context: Context) -> None:
        validate(self.open(context))


class PublishOperator(JobOperator):
    """Publishes the version, moves `latest`, and gives the version's id."""

    def execute(self, context: Context) -> str | None:
        # An orphaned attempt may have finished.
        return published_version(open_lake(context), self.job) or publish(self.open(context)).version


def add_stage_tasks(graph: Graph[Any], submit: Submit) -> None:
    """Add the graph's tasks to the DAG that is being declared."""
    defaults = task_defaults()

    def task(task_id: str, documented: type, holds_model: bool = False) -> Mapping[str, Any]:
        pool = {"pool": MODEL_POOL} if holds_model else {}
        return {"task_id": task_id, "doc_md": inspect.getdoc(documented), **pool, **defaults}

    first, *later = graph.stages
    start = FirstStageOperator(submit=submit, **task(first.name, first))
    job = XComArg(start)
    ends: dict[str, DependencyMixin] = {first.name: start}
    for stage in later:
        name, own = stage.name, task(stage.name, stage, bool(stage.model_roles))
        if stage.is_spread:
            head: BaseOperator = PlanOperator(job=job, stage=name, **task(f"{name}_plan", PlanOperator))
            shards = ShardOperator.partial(job=job, stage=name, **own).expand(shard=head.output)
            ends[name] = CollectOperator(
                job=job, stage=name, seconds=shards.output, **task(f"{name}_collect", CollectOperator)
            )
        else:
            ends[name] = head = StageOperator(job=job, stage=name, **own)
        head.set_upstream([ends[other] for other in graph.upstream(stage)])
    gate = ValidateOperator(job=job, **task("validate", ValidateOperator))
    gate.set_upstream(list(ends.values()))
    gate >> PublishOperator(job=job, **task("publish", PublishOperator))
