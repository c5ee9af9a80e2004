"""The interface of a search service. Other packages register theirs in the entry-point group `winohunt.sources`."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from pydantic import BaseModel, ValidationError

from winohunt.errors import WinohuntError
from winohunt.hunting.query import Query

M = TypeVar("M", bound=BaseModel)


class SearchError(WinohuntError):
    """The service gave no usable answer. The query is recorded as failed, and its replies are not kept."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A result: the page that snippets are cut from. Without a `title`, the page's HTML title is used."""

    url: str
    title: str | None = None
    licence: str | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """A service's answer, after any retries and redirects."""

    status: int
    text: str

    def read(self, model: type[M]) -> M:
        """Parse the reply's JSON as `model`. Raise `SearchError` if it does not fit or the status is not 200."""
        if self.status != 200:
            raise SearchError(f"the service answered {self.status}")
        try:
            return model.model_validate_json(self.text)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
            raise SearchError(f"the reply is not the JSON that was expected ({cause}); check the address") from error


# Sends a GET request, with the crawl's delay, budget, guard and credentials, or returns the reply stored in the lake.
Ask = Callable[[str], Awaitable[Reply]]


class SearchService(ABC):
    """The source `KIND:URL`. Raise `version` with any change to its results, so that stored ones are not reused."""

    version: ClassVar[int] = 1
    # Added to the error when the service keeps answering 429.
    rate_limit_remedy: ClassVar[str] = ""

    def __init__(self, url: str) -> None:
        self.url = url

    async def prepare(self, ask: Ask) -> None:  # noqa: B027 (most services need nothing)
        """Fetch anything that all searches share. It is called once in each crawl, before any search."""

    @abstractmethod
    def search(self, query: Query, ask: Ask) -> AsyncIterator[Hit]:
        """Yield results, best first. The caller stops when it has enough, so request one result page at a time."""
