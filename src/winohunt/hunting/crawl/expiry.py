"""Finds the stored web responses that are too old for any run to use again."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pydantic import JsonValue

from winohunt.hunting.crawl.responses import FOLDER
from winohunt.hunting.settings import Hunt
from winohunt.hunting.sources.entries import is_web
from winohunt.lake.pruning import kept_versions
from winohunt.lake.store import Lake, StoredFile
from winohunt.lake.versions import read_manifest
from winohunt.pipeline.job import read_job


def expired_responses(lake: Lake, hunt: Hunt, keep: int | None = None) -> list[StoredFile]:
    """List the responses older than the longest `hunt.max_age_days` in use.

    That is the longest of `hunt`'s and those of the kept versions and unfinished jobs that have web sources.
    The empty files that date each crawl stay, because deleting one would change the keys of cached searches.
    """
    days = max([hunt.max_age_days, *(age for settings in _settings_in_use(lake, keep) for age in _max_age(settings))])
    oldest = datetime.now(UTC) - timedelta(days=days)
    return [file for file in lake.files(FOLDER) if file.path.endswith(".json.gz") and file.modified < oldest]


def _settings_in_use(lake: Lake, keep: int | None) -> Iterator[Mapping[str, JsonValue]]:
    # Jobs come first: one that ends meanwhile has written its version before it removes its folder.
    for run_id in lake.names("work"):
        with suppress(FileNotFoundError):
            yield read_job(lake, run_id).settings
    for shelf, version in kept_versions(lake, keep):
        yield read_manifest(lake, version, shelf).settings


def _max_age(settings: Mapping[str, JsonValue]) -> Iterator[float]:
    match settings:
        case {"hunt": {"sources": list(sources), "max_age_days": int(days) | float(days)}}:
            if any(is_web(str(source)) for source in sources):
                yield days
