"""A job holds everything that a run needs. It is stored in the lake, so Airflow tasks pass only its id."""

from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, JsonValue

from winohunt.lake.runs import new_run_id
from winohunt.lake.snapshots import Snapshot, store_blobs
from winohunt.lake.store import Lake
from winohunt.models.hub import ModelRef
from winohunt.pipeline.graph import Setup
from winohunt.pipeline.project import Margins
from winohunt.pipeline.settings import load_project


class Job(BaseModel, frozen=True):
    """`given` names the blobs of the tables that were read from files named in the settings."""

    run_id: str
    started_at: datetime
    snapshot: Snapshot
    experiment: str
    settings: dict[str, JsonValue]
    models: dict[str, ModelRef]
    inputs: dict[str, str]
    given: dict[str, str]
    margins: Margins = Margins()


def submit(lake: Lake, snapshot: Snapshot, experiment: str, setup: Setup[Any]) -> Job:
    job = make_job(lake, snapshot, experiment, setup)
    write_job(lake, job)
    return job


def make_job(lake: Lake, snapshot: Snapshot, experiment: str, setup: Setup[Any]) -> Job:
    return Job(
        run_id=new_run_id(),
        started_at=datetime.now(UTC),
        snapshot=snapshot,
        experiment=experiment,
        settings=setup.settings.model_dump(mode="json"),
        models=dict(setup.models),
        inputs=dict(setup.inputs),
        given=store_blobs(lake, setup.given),
        margins=load_project().regression,
    )


def write_job(lake: Lake, job: Job) -> None:
    lake.write_model(f"work/{job.run_id}/job.json", job)


def read_job(lake: Lake, run_id: str) -> Job:
    return lake.read_model(f"work/{run_id}/job.json", Job)
