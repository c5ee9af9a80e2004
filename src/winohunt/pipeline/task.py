"""The `Task` record: all that the commands, the DAGs and the report need to know about a task."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Generic

from winohunt.errors import InputError
from winohunt.lake.collections import Source
from winohunt.lake.store import Lake
from winohunt.lake.table import Table, Tables
from winohunt.pipeline.explanation import Explanation
from winohunt.pipeline.graph import Case, Check, S, Setup, Stage

# The registry. Each module defines `TASK`, and is imported only when that task is used.
TASKS = {
    "winograd": "winohunt.winograd.task",
    "comve": "winohunt.comve.task",
}


@dataclass(frozen=True)
class Dataset:
    """A source file that has been read: its name, its hash, and its `problems` and `labels` tables."""

    name: str
    sha256: str
    tables: Tables


@dataclass(frozen=True)
class Task(Generic[S]):
    name: str
    title: str
    settings: type[S]
    # In running order. The first is a `SnapshotStage`, and one must write the tables `predictions` and `metrics`.
    stages: tuple[type[Stage[S]], ...]
    checks: tuple[Check, ...]
    read: Callable[[Source], Dataset]
    # Explains one row of `predictions`, given that problem's rows of the other published tables.
    explain: Callable[[Any, Case], Explanation]
    # The titles of the metrics that a run prints.
    headlines: Mapping[str, str]
    # Resolves the settings and pins the models, given the collection's tables.
    set_up: Callable[[S, Tables, Lake], Setup[S]] = lambda settings, _tables, _lake: Setup(settings)
    # Downloads the models and builds the indexes that these settings need.
    fetch: Callable[[S, Lake], None] = lambda _settings, _lake: None
    # Downloads and builds parsers, lexicons and indexes. A first run calls it while the models download.
    fetch_resources: Callable[[Setup[S], Lake], None] = lambda _setup, _lake: None
    # The problems that are solved when the user names none.
    sample: Path | None = None
    # Adds to the settings what only the sample needs, such as its documents.
    for_sample: Callable[[S], S] = lambda settings: settings
    # Whether the labels may come in a second file.
    takes_answers: bool = False
    # Writes a published version's answers in the task's official format, and gives the file's path in the lake.
    write_answer_file: Callable[[Lake, str], str] | None = None

    @property
    def tables(self) -> list[Table[Any]]:
        return [table for stage in self.stages for table in stage.writes]

    @property
    def published(self) -> dict[str, Table[Any]]:
        return {table.name: table for table in self.tables if table.is_published}

    @property
    def published_by_problem(self) -> list[Table[Any]]:
        return [table for table in self.published.values() if table.is_by_problem]

    def upstream(self, stage: type[Stage[S]]) -> list[str]:
        """The names of the stages whose tables `stage` reads."""
        return [other.name for other in self.stages if set(other.writes) & set(stage.reads)]


def task_named(name: str) -> Task[Any]:
    if name not in TASKS:
        raise InputError(f"unknown task '{name}'; use one of {', '.join(TASKS)}")
    task: Task[Any] = import_module(TASKS[name]).TASK
    return task


def all_tasks() -> list[Task[Any]]:
    return list(map(task_named, TASKS))
