"""Sends queries to a search service, and cuts snippets from the pages that it finds."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from winohunt.hunting.crawl.client import checked_address
from winohunt.hunting.crawl.cutting import best_of_pages, page_snippets
from winohunt.hunting.crawl.faults import BudgetSpent, Refused, Unavailable
from winohunt.hunting.crawl.fetcher import Fetcher
from winohunt.hunting.crawl.messages import Orders, Searched
from winohunt.hunting.query import Query
from winohunt.hunting.snippet import Found
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.hunting.sources.service import Ask, Hit, SearchError

SEARCHES_AT_ONCE = 8
# A service that gives only unusable results is not paged for ever.
_MOST_HITS_READ = 500


class Searcher:
    def __init__(self, source: str, orders: Orders, fetcher: Fetcher) -> None:
        self._source, self._orders, self._fetcher = source, orders, fetcher
        self._service, self._exclusion = orders.services[source], Exclusion(orders.exclude)

    async def run(self, send: Callable[[Searched], None]) -> None:
        waiting = enumerate(self._orders.queries)
        try:
            async with self._asking() as ask:
                await self._service.prepare(ask)
        except SearchError as error:
            for place, _ in waiting:
                send(Searched(self._source, place, error=str(error), is_failed=True))

        async def work() -> None:
            for place, query in waiting:
                send(await self._search(place, query))

        await asyncio.gather(*(work() for _ in range(SEARCHES_AT_ONCE)))

    @asynccontextmanager
    async def _asking(self) -> AsyncIterator[Ask]:
        """Turn any failure into a `SearchError`, and drop the stored replies that would cause it again."""
        used: list[str] = []
        try:
            yield lambda url: self._fetcher.reply(url, used)
        except Unavailable as fault:
            remedy = self._service.rate_limit_remedy if fault.status == 429 else ""
            raise SearchError(f"{fault}; {remedy}" if remedy else str(fault)) from fault
        except OSError:  # the lake's fault, not the service's
            raise
        except Exception as error:
            await self._fetcher.forget(used)
            has_clear_message = isinstance(error, SearchError | Refused)
            raise SearchError(str(error) if has_clear_message else f"{type(error).__name__}: {error}") from error

    async def _search(self, place: int, query: Query) -> Searched:
        try:
            hits = await self._top_hits(query)
        except SearchError as error:
            return Searched(self._source, place, error=str(error), is_failed=True)
        outcomes = await asyncio.gather(*(self._read(address, hit, query) for address, hit in hits.items()))
        found = best_of_pages([each for each in outcomes if isinstance(each, list)], self._orders.limit)
        lost = {address: each for address, each in zip(hits, outcomes, strict=True) if isinstance(each, Unavailable)}
        if not lost:
            return Searched(self._source, place, found)
        address, fault = max(lost.items(), key=lambda pair: isinstance(pair[1], BudgetSpent))
        cause = f"{len(lost)} of {len(hits)} pages could not be fetched, such as {address}: {fault}"
        return Searched(self._source, place, found, cause, len(lost) == len(hits) or isinstance(fault, BudgetSpent))

    async def _top_hits(self, query: Query) -> dict[str, Hit]:
        hits: dict[str, Hit] = {}
        read = 0
        async with self._asking() as ask:
            async for hit in self._service.search(query, ask):
                with suppress(Refused):
                    if not self._exclusion.covers(address := checked_address(hit.url)):
                        hits.setdefault(address, hit)
                read += 1
                if len(hits) == self._orders.limit or read == _MOST_HITS_READ:
                    break
        return hits

    async def _read(self, address: str, hit: Hit, query: Query) -> list[Found] | Unavailable:
        try:
            page = await self._fetcher.page(address, [])
        except Refused:
            return []
        except Unavailable as fault:
            return fault
        snippets = page_snippets(page.paragraphs, query)[: self._orders.limit]
        return [Found(text, page.address, hit.title or page.title, hit.licence, page.fetched_at) for text in snippets]
