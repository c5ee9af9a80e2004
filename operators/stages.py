"""Turns a stage graph into Airflow tasks. They pass the job's id and shard numbers, never rows."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperator, Context, XComArg

from winohunt.lake.runs import read_run
from winohunt.lake.store import Lake
from winohunt.pipeline.graph import Graph
from winohunt.pipeline.publishing import publish, validate
from winohunt.pipeline.run import Run

if TYPE_CHECKING:
    from airflow.sdk.definitions._internal.mixins import DependencyMixin

# Gives the id of the job for a DAG run's parameters, submitting one if they name none.
Submit = Callable[[Lake, Mapping[str, Any]], str]


def _lake(context: Context) -> Lake:
    return Lake(context["params"]["lake"])


class FirstStageOperator(BaseOperator):
    """Reads the collection, and hands the job's id to all later tasks."""

    def __init__(self, *, submit: Submit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.submit = submit

    def execute(self, context: Context) -> str:
        lake = _lake(context)
        job = context["params"]["job"] or self.submit(lake, context["params"])
        Run(lake, job).stage(self.task_id)
        return str(job)


class JobOperator(BaseOperator):
    template_fields: Sequence[str] = ("job",)

    def __init__(self, *, job: Any, stage: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.job, self.stage = job, stage

    def open(self, context: Context) -> Run:
        return Run(_lake(context), self.job)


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
        self.open(context).collect(self.stage, sum(self.seconds))


class ValidateOperator(JobOperator):
    """Checks every table with Great Expectations."""

    def execute(self, context: Context) -> None:
        validate(self.open(context))


class PublishOperator(JobOperator):
    """Publishes the version, moves `latest`, and gives the version's id."""

    def execute(self, context: Context) -> str | None:
        record = read_run(_lake(context), self.job)
        if record is None or record.outcome != "published":  # an orphaned attempt may have finished
            record = publish(self.open(context))
        return record.version


def add_stage_tasks(graph: Graph[Any], submit: Submit) -> None:
    """Add the graph's tasks to the DAG that is being declared."""
    first, *later = graph.stages
    start = FirstStageOperator(task_id=first.name, submit=submit, doc_md=first.__doc__)
    job = XComArg(start)
    ends: dict[str, DependencyMixin] = {first.name: start}
    for stage in later:
        name = stage.name
        if stage.is_spread:
            head: BaseOperator = PlanOperator(task_id=f"{name}_plan", job=job, stage=name)
            shards = ShardOperator.partial(task_id=name, job=job, stage=name, doc_md=stage.__doc__).expand(
                shard=head.output
            )
            ends[name] = CollectOperator(task_id=f"{name}_collect", job=job, stage=name, seconds=shards.output)
        else:
            ends[name] = head = StageOperator(task_id=name, job=job, stage=name, doc_md=stage.__doc__)
        head.set_upstream([ends[other] for other in graph.upstream(stage)])
    gate = ValidateOperator(task_id="validate", job=job, doc_md=ValidateOperator.__doc__)
    gate.set_upstream(list(ends.values()))
    gate >> PublishOperator(task_id="publish", job=job, doc_md=PublishOperator.__doc__)
