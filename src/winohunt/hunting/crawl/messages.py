"""What a crawl is told, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from winohunt.hunting.query import Query
from winohunt.hunting.snippet import Found


@dataclass(frozen=True)
class Orders:
    """Every query goes to every index. `indexes` maps a source to its index's folder."""

    queries: tuple[Query, ...] = ()
    limit: int = 10
    exclude: tuple[str, ...] = ()
    indexes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Searched:
    """The outcome of one query, given by its place in `Orders.queries`, at one source."""

    source: str
    query: int
    found: tuple[Found, ...] = ()
    error: str | None = None
    is_failed: bool = False


@dataclass(frozen=True, slots=True)
class Finished:
    """The last report of a crawl that did all its work."""

    requests: int


Report = Searched | Finished
