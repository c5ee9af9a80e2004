"""Drops a lake's old versions. One that a `latest` pointer names is never dropped."""

from collections import defaultdict
from collections.abc import Iterable

from winohunt.lake.runs import RunRecord
from winohunt.lake.store import Lake, StoredFile
from winohunt.lake.versions import MANIFEST, PUBLISHED, Latest, is_published


def old_versions(lake: Lake, keep: int) -> list[str]:
    """All but the `keep` newest versions of each collection and experiment, by snapshot date and then by run.

    A version with no run record stays, since it may be in the middle of being published.
    """
    runs = [lake.read_model(f"runs/{name}", RunRecord) for name in lake.names("runs")]
    newest_first: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: (run.as_of, run.finished_at), reverse=True):
        if run.outcome == "published" and run.version and is_published(lake, run.version):
            newest_first[run.collection, run.experiment][run.version] = None
    named = _named_by_latest(lake)
    return [version for found in newest_first.values() for version in list(found)[keep:] if version not in named]


def files_of(lake: Lake, versions: Iterable[str]) -> list[StoredFile]:
    return [file for version in versions for folder in _folders(version) for file in lake.files(folder)]


def drop_versions(lake: Lake, versions: Iterable[str]) -> None:
    for version in versions:
        with lake.lock():  # under which `latest` cannot move
            if version not in _named_by_latest(lake):
                if not lake.is_local:  # S3 deletes a folder file by file, and the manifest makes it a version
                    lake.delete(f"{PUBLISHED}/{version}/{MANIFEST}")
                for path in (*_folders(version), f"needs/{version}.json"):
                    lake.delete(path)


def _folders(version: str) -> tuple[str, str]:
    return f"{PUBLISHED}/{version}", f"answers/{version}"


def _named_by_latest(lake: Lake) -> set[str]:
    return {lake.read_model(file.path, Latest).version for file in lake.files("latest")}
