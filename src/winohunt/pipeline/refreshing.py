"""Keeps registered collections in step with their sources, and says how two snapshots differ."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow as pa

from winohunt.errors import WinohuntError
from winohunt.lake.collections import Source, add_snapshot, read_source, snapshots_of
from winohunt.lake.snapshots import Snapshot, read_blob
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables

# Reads a source, and gives its file's hash and a task's tables. Among them are `problems` and `labels`.
Read = Callable[[Source], tuple[str, Tables]]
Labels = list[int | None]


@dataclass(frozen=True)
class Difference:
    """By `problem_id`. A problem has a label for each distinct answer that its rows give."""

    added: list[str]
    removed: list[str]
    relabelled: dict[str, tuple[Labels, Labels]]


def refresh(lake: Lake, name: str, read: Read) -> tuple[Snapshot, bool]:
    """The collection's newest snapshot once its source has been read, and whether that is new."""
    source, newest = read_source(lake, name), snapshots_of(lake, name)[-1]
    sha256, tables = read(source)
    if sha256 != newest.sha256:
        before, now = (each["problem_id"].to_pylist() for each in (labels_of(lake, newest), tables["labels"]))
        # A file of lines that is cut short still parses, and its last row may be a part of one.
        if len(now) < len(before) and now[:-1] == before[: len(now) - 1]:
            raise WinohuntError(
                f"{source.address}: the file ends after {len(now):,} of its {len(before):,} problems, "
                "so it looks cut short; if that is meant, store it with `winohunt collection add`"
            )
    return add_snapshot(lake, name, source, newest.task, sha256, tables, datetime.now(UTC))


def labels_of(lake: Lake, snapshot: Snapshot) -> pa.Table:
    return read_blob(lake, snapshot.tables["labels"])


def difference(before: pa.Table | None, after: pa.Table) -> Difference:
    """Between two `labels` tables."""
    old, new = {} if before is None else _by_problem(before), _by_problem(after)
    return Difference(
        added=[each for each in new if each not in old],
        removed=[each for each in old if each not in new],
        relabelled={each: (old[each], new[each]) for each in new if each in old and set(old[each]) != set(new[each])},
    )


def _by_problem(labels: pa.Table) -> dict[str, Labels]:
    found: dict[str, Labels] = defaultdict(list)
    for problem_id, label in zip(labels["problem_id"].to_pylist(), labels["label"].to_pylist(), strict=True):
        if label not in found[problem_id]:
            found[problem_id].append(label)
    return found
