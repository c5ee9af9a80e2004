"""The messages between a run and its crawl process: `Orders` go in, and `Report`s come out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from winohunt.hunting.query import Query
from winohunt.hunting.retriever import Retriever
from winohunt.hunting.snippet import Found
from winohunt.hunting.sources.addresses import Origin
from winohunt.hunting.sources.guard import Guard
from winohunt.hunting.sources.service import SearchService


@dataclass(frozen=True)
class Network:
    """A crawl's network settings. It reuses the responses in `lake` from crawls that began after `fresh_since`."""

    user_agent: str
    guard: Guard
    delay: float
    timeout: float
    budget: int
    lake: str
    fresh_since: float
    not_before: Mapping[str, float]
    authorizations: Mapping[Origin, str] = field(repr=False)


@dataclass(frozen=True)
class Site:
    url: str
    depth: int
    pages: int


@dataclass(frozen=True)
class Orders:
    """The work for one crawl. Every query is sent to every index and every service."""

    queries: tuple[Query, ...] = ()
    limit: int = 10
    exclude: tuple[str, ...] = ()
    indexes: Mapping[str, Retriever] = field(default_factory=dict)
    services: Mapping[str, SearchService] = field(default_factory=dict)
    site: Site | None = None
    network: Network | None = None


@dataclass(frozen=True, slots=True)
class Searched:
    """The outcome of one query, given by its place in `Orders.queries`, at one source.

    A search that did not fail has an `error` if some of its pages could not be fetched.
    """

    source: str
    query: int
    found: tuple[Found, ...] = ()
    error: str | None = None
    is_failed: bool = False


@dataclass(frozen=True, slots=True)
class SitePage:
    """A page of the site. Pages come in an order that does not depend on when they arrived."""

    address: str
    title: str | None
    fetched_at: datetime
    paragraphs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SiteEnd:
    """The report that follows the site's last page."""

    error: str | None = None
    is_failed: bool = False


@dataclass(frozen=True, slots=True)
class Finished:
    """The last report of a crawl that did all its work.

    `requests` counts the requests sent. `not_before` gives the earliest time for the next request to each host.
    """

    requests: int = 0
    not_before: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Crashed:
    """The last report of a crawl that could not go on."""

    cause: str


Report = Searched | SitePage | SiteEnd | Finished | Crashed
