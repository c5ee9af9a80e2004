"""Stores web responses in the lake, one file each, so that a rerun sends no request and a killed crawl resumes."""

import gzip
import time
import zlib
from datetime import datetime

from pydantic import BaseModel, ValidationError

from winohunt.lake.store import Lake

FOLDER = "responses"
# Raise this with any change to what is stored of a page.
RESPONSES_VERSION = 2


class Answer(BaseModel, frozen=True):
    """What one address gave: a redirect, a refusal, a service's reply, a page's main text or a sitemap's links."""

    address: str
    fetched_at: datetime
    redirect: str | None = None
    refusal: str | None = None
    status: int = 200
    reply: str = ""
    title: str | None = None
    paragraphs: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    is_sitemap: bool = False


class _Kept(BaseModel):
    crawl: int
    answer: Answer


class Responses:
    """A response is dated by the start of its crawl, so `last_expired_crawl` changes exactly when one expires."""

    def __init__(self, lake: Lake, fresh_since: float) -> None:
        self._lake, self._fresh_since = lake, fresh_since * 1000
        self._crawl = time.time_ns() // 1_000_000
        self._is_listed = False

    def read(self, key: str) -> Answer | None:
        try:
            kept = _Kept.model_validate_json(gzip.decompress(self._lake.read_bytes(_path(key))))
        except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error, ValidationError):
            return None
        return kept.answer if kept.crawl >= self._fresh_since else None

    def write(self, key: str, answer: Answer) -> None:
        if not self._is_listed:
            self._lake.write_bytes(f"{FOLDER}/crawls/{self._crawl}", b"")
            self._is_listed = True
        content = _Kept(crawl=self._crawl, answer=answer).model_dump_json(exclude_defaults=True)
        self._lake.write_bytes(_path(key), gzip.compress(content.encode(), compresslevel=3))

    def forget(self, key: str) -> None:
        self._lake.delete(_path(key))

    def last_expired_crawl(self) -> int | None:
        crawls = (int(name) for name in self._lake.names(f"{FOLDER}/crawls") if name.isdecimal())
        return max((crawl for crawl in crawls if crawl < self._fresh_since), default=None)


def _path(key: str) -> str:
    return f"{FOLDER}/{key[:2]}/{key}.json.gz"
