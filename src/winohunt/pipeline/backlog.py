"""Which snapshots are to be solved with which experiments: for a refresh, and for a backfill."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from winohunt.errors import InputError
from winohunt.lake import versions
from winohunt.lake.collections import registered, snapshots_between, snapshots_of
from winohunt.lake.history import History
from winohunt.lake.snapshots import Snapshot, read_blobs
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.lake.versions import PUBLISHED, REJECTED, Provenance
from winohunt.pipeline.graph import Setup
from winohunt.pipeline.job import Job
from winohunt.pipeline.publishing import provenance_of
from winohunt.pipeline.settings import experiment_name, load_experiment, load_project
from winohunt.pipeline.task import task_named


@dataclass(frozen=True)
class Order:
    """One version to make. `experiment` is a packaged name or a TOML file."""

    snapshot: Snapshot
    experiment: str
    overrides: tuple[str, ...] = ()

    @property
    def experiment_name(self) -> str:
        return experiment_name(self.experiment, self.overrides)

    def tables(self, lake: Lake) -> Tables:
        return read_blobs(lake, self.snapshot.tables)

    def set_up(self, lake: Lake) -> Setup[Any]:
        task = task_named(self.snapshot.task)
        chosen = load_experiment(task, self.experiment, self.overrides)
        return task.set_up(chosen.settings, self.tables(lake), lake)


def orders_between(
    lake: Lake,
    collections: Sequence[str] = (),
    experiments: Sequence[str] = (),
    overrides: Sequence[str] = (),
    first: date = date.min,
    last: date = date.max,
) -> list[Order]:
    """Oldest first, so that each reuses the one before. By default, all collections and the project's experiments."""
    named: dict[str, str] = {}
    for each in experiments or load_project().refresh.experiment_paths():
        if (other := named.setdefault(experiment_name(each), each)) != each:
            raise InputError(f"the experiments {other} and {each} have the same name; rename one")
    return [
        Order(snapshot, experiment, tuple(overrides))
        for name in registered(lake, collections)
        for snapshot in snapshots_between(snapshots_of(lake, name), first, last)
        for experiment in named.values()
    ]


def unsolved(lake: Lake, collections: Sequence[str] = ()) -> list[Order]:
    """The lake, not an event, says what is left to do. A rejected version is left to a person."""

    def is_settled(order: Order) -> bool:
        history = History(lake, order.snapshot.collection, order.experiment_name)
        return any(history.at(shelf, order.snapshot.as_of) for shelf in (PUBLISHED, REJECTED))

    return [order for order in orders_between(lake, collections) if not is_settled(order)]


def earlier_outcome(lake: Lake, job: Job) -> str | None:
    """The folder of the version, published or rejected, that the same snapshot and settings have already given."""
    history, wanted = History(lake, job.snapshot.collection, job.experiment), provenance_of(job, {})
    for shelf in (PUBLISHED, REJECTED):
        if (entry := history.at(shelf, job.snapshot.as_of)) and versions.is_published(lake, entry.version, shelf):
            found = versions.read_manifest(lake, entry.version, shelf).model_dump()
            found["inputs"] = {name: found["inputs"].get(name, "") for name in wanted.inputs}  # without the crawl's
            if Provenance(**found) == wanted:
                return f"{shelf}/{entry.version}"
    return None
