"""The lake's versions in order of time, and the names that they go by."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow as pa
from pydantic import JsonValue

from winohunt.errors import InputError, WinohuntError
from winohunt.evaluation.tables import METRICS, MetricRow
from winohunt.lake.runs import RunRecord
from winohunt.lake.store import Lake
from winohunt.lake.versions import Manifest, read_latest, read_manifest, version_ids
from winohunt.terminal import warn

LATEST = "latest"
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Version:
    """A manifest holds no time, so the times are those of the runs that made it, and null once those are gone."""

    manifest: Manifest
    as_of: datetime | None = None
    published_at: datetime | None = None
    last_run_at: datetime | None = None

    @property
    def id(self) -> str:
        return self.manifest.version

    @property
    def name(self) -> str:
        return f"{self.manifest.collection}/{self.manifest.experiment}"

    @property
    def problems(self) -> int:
        return self.manifest.tables["predictions"].rows

    @property
    def settings(self) -> dict[str, JsonValue]:
        """By dotted key."""
        return dict(_dotted(self.manifest.settings))

    @property
    def has_sources(self) -> bool:
        return self.settings.get("hunt.sources") != []


class Catalogue:
    """`versions` starts with the one that was run last. sql/views.sql orders them in the same way."""

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self.unreadable: list[str] = []
        runs = self._runs()
        found = []
        for version in version_ids(lake):
            try:
                found.append(_dated(read_manifest(lake, version), runs[version]))
            except WinohuntError as error:
                warn(str(error))
                self.unreadable.append(version)
        self.versions = sorted(found, key=lambda each: (each.last_run_at or _NEVER, each.id), reverse=True)

    def find(self, name: str = LATEST) -> Version:
        """By id, unique prefix, `latest`, or `COLLECTION/EXPERIMENT`."""
        if not self.versions:
            raise InputError(
                f"{self.lake.location}: no version is published here; run `winohunt run`, or choose another --lake"
            )
        if name == LATEST:
            return self.versions[0]
        if named := [each for each in self.versions if each.name == name]:
            pointer = read_latest(self.lake, named[0].manifest.collection, named[0].manifest.experiment)
            return next((each for each in named if pointer and each.id == pointer.version), named[0])
        found = [each for each in self.versions if each.id.startswith(name.lower())]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"'{name}' starts {len(found)} versions; give more of one: {_listed(found)}")
        nearest = sorted(self.versions, key=lambda each: -_likeness(name, each))
        raise InputError(f"no version '{name}' in {self.lake.location}; the nearest are {_listed(nearest)}")

    def of_collection(self, collection: str) -> list[Version]:
        known = {each.manifest.collection for each in self.versions}
        if known and collection not in known:
            nearest = ", ".join(difflib.get_close_matches(collection, known, cutoff=0))
            raise InputError(f"no collection '{collection}' in {self.lake.location}; the nearest are {nearest}")
        return [each for each in self.versions if each.manifest.collection == collection]

    def peers(self, version: Version) -> list[Version]:
        """The versions of the same collection, this one among them."""
        own = version.manifest.task, version.manifest.collection
        return [each for each in self.versions if (each.manifest.task, each.manifest.collection) == own]

    def before(self, version: Version) -> Version:
        peers = self.peers(version)
        if version == peers[-1]:
            raise InputError(
                f"'{version.manifest.collection}' has no version before {version.id}; "
                "run another experiment, or name two from `winohunt versions`"
            )
        return peers[peers.index(version) + 1]

    def table(self, version: Version, name: str, columns: list[str] | None = None) -> pa.Table:
        if name not in version.manifest.tables:
            raise InputError(f"version {version.id} has no table '{name}'; it has {', '.join(version.manifest.tables)}")
        path = f"versions/{version.id}/{name}.parquet"
        try:
            return self.lake.read_table(path, columns)
        except (pa.ArrowException, OSError) as error:
            raise WinohuntError(
                f"{self.lake.address(path)} cannot be read ({error}); see `winohunt versions --verify`"
            ) from error

    def metrics(self, version: Version) -> list[MetricRow]:
        return METRICS.from_arrow(self.table(version, METRICS.name))

    def accuracy(self, version: Version) -> MetricRow | None:
        """For a list of versions, which one damaged version must not spoil."""
        try:
            return next((row for row in self.metrics(version) if row.metric == "accuracy"), None)
        except WinohuntError as error:
            warn(str(error))
            return None

    def _runs(self) -> Mapping[str | None, list[RunRecord]]:
        runs = defaultdict(list)
        for name in self.lake.names("runs"):
            try:
                record = self.lake.read_model(f"runs/{name}", RunRecord)
            except WinohuntError as error:
                warn(str(error))
                continue
            runs[record.version if record.outcome == "published" else None].append(record)
        return runs


def _dated(manifest: Manifest, runs: Sequence[RunRecord]) -> Version:
    if not runs:
        return Version(manifest)
    ends = [run.finished_at for run in runs]
    return Version(manifest, min(run.as_of for run in runs), min(ends), max(ends))


def _likeness(name: str, version: Version) -> float:
    names = version.id[: len(name)], version.name, version.manifest.collection, version.manifest.experiment
    return max(difflib.SequenceMatcher(None, name, each).ratio() for each in names)


def _listed(versions: Sequence[Version]) -> str:
    return ", ".join(f"{each.id} ({each.name})" for each in versions[:3])


def _dotted(values: Mapping[str, JsonValue], prefix: str = "") -> Iterator[tuple[str, JsonValue]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
