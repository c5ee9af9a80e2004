"""Fetches pages and search replies: from the lake if they are stored there, else from the network."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Literal

from winohunt.hashing import digest
from winohunt.hunting.crawl.client import MOST_BYTES, MOST_REDIRECTS, Client, checked_address, redirect_of
from winohunt.hunting.crawl.extraction import read_page
from winohunt.hunting.crawl.faults import BudgetSpent, Refused, Unavailable
from winohunt.hunting.crawl.messages import Network
from winohunt.hunting.crawl.responses import RESPONSES_VERSION, Answer, Responses
from winohunt.hunting.crawl.sitemaps import MOST_SITEMAP_BYTES
from winohunt.hunting.sources.addresses import Origin, origin_of
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.hunting.sources.service import Reply
from winohunt.lake.store import Lake

# After this many failures in a row, a service is sent no more queries.
GIVE_UP_AFTER = 10

# A `sitemap` is any address that may turn out to be one, and so has a higher size limit than a `page`.
Kind = Literal["reply", "page", "sitemap"]


class Fetcher:
    """Each step of a redirect is stored separately, so a change to `hunt.exclude` needs no new request."""

    def __init__(self, network: Network, client: Client, exclusion: Exclusion) -> None:
        self._guard, self._client, self._exclusion = network.guard, client, exclusion
        self._responses = Responses(Lake(network.lake), network.fresh_since)
        # Extraction runs on another thread, so that a large page cannot make other downloads time out.
        self._extractor = ThreadPoolExecutor(1)
        self._under_way: dict[str, asyncio.Task[Answer]] = {}
        self._unavailable: dict[str, Unavailable] = {}
        self._failures_in_a_row: dict[Origin, list[Unavailable]] = {}

    async def page(
        self, url: str, used: list[str], is_wanted: Callable[[str], bool] = bool, kind: Kind = "page"
    ) -> Answer:
        """Fetch a page. The key of each response that is read is appended to `used`, so that `forget` can drop it."""
        return await self._follow(url, kind, used, lambda each: is_wanted(each) and not self._exclusion.covers(each))

    async def reply(self, url: str, used: list[str]) -> Reply:
        answer = await self._follow(url, "reply", used, bool)
        return Reply(answer.status, answer.reply)

    async def forget(self, keys: list[str]) -> None:
        """Drop responses that led to a failure, so that the next run asks again."""
        for key in keys:
            await asyncio.to_thread(self._responses.forget, key)

    async def _follow(self, url: str, kind: Kind, used: list[str], is_wanted: Callable[[str], bool]) -> Answer:
        address = checked_address(url)
        for _ in range(MOST_REDIRECTS + 1):
            if not is_wanted(address):
                raise Refused("it leads to an address that is excluded")
            # The key keeps a private host's responses from runs that have not configured that host.
            key = digest(RESPONSES_VERSION, address, kind, self._guard.is_configured(origin_of(address)), length=32)
            used.append(key)
            if key in self._unavailable:
                raise self._unavailable[key].with_traceback(None)
            if key not in self._under_way:
                self._under_way[key] = asyncio.create_task(self._answer(key, address, kind))
            answer = await self._under_way[key]
            if answer.refusal:
                raise Refused(answer.refusal)
            if answer.redirect is None:
                return answer
            address = answer.redirect
        raise Refused("too many redirects")

    async def _answer(self, key: str, address: str, kind: Kind) -> Answer:
        try:
            answer = await asyncio.to_thread(self._responses.read, key)
            if answer is None:
                try:
                    answer = await (self._ask(address) if kind == "reply" else self._visit(address, kind))
                except Refused as refusal:
                    answer = Answer(address=address, fetched_at=datetime.now(UTC), refusal=str(refusal))
                await asyncio.to_thread(self._responses.write, key, answer)
            return answer
        except Unavailable as fault:
            if not isinstance(fault, BudgetSpent):
                self._unavailable[key] = Unavailable(str(fault), fault.status)
            raise
        finally:
            del self._under_way[key]

    async def _visit(self, address: str, kind: Kind) -> Answer:
        most_bytes = MOST_SITEMAP_BYTES if kind == "sitemap" else MOST_BYTES
        response = await self._client.get(address, most_bytes=most_bytes)
        if redirect := redirect_of(response):
            return Answer(address=address, fetched_at=datetime.now(UTC), redirect=redirect)
        if response.status in (401, 403) and self._guard.is_configured(origin_of(address)):
            raise Unavailable(f"the server answered {response.status}; check the credentials and hunt.contact")
        if response.status != 200:
            raise Refused(f"the server answered {response.status}")
        try:
            return await asyncio.get_running_loop().run_in_executor(self._extractor, read_page, response, most_bytes)
        except Refused:
            raise
        except Exception as error:  # one page that trips a parser must not end the crawl
            raise Refused(f"it cannot be read ({type(error).__name__})") from error

    async def _ask(self, address: str) -> Answer:
        origin = origin_of(address)
        failures = self._failures_in_a_row.setdefault(origin, [])
        if len(failures) >= GIVE_UP_AFTER:
            cause = f"not sent, since {GIVE_UP_AFTER} requests in a row had failed: {failures[0]}"
            raise Unavailable(cause, failures[0].status)
        try:
            # robots.txt is for crawlers of pages. Wikipedia's and SearXNG's forbid the very API that they offer.
            response = await self._client.get(address, obeys_robots=not self._guard.is_configured(origin))
        except BudgetSpent:
            raise
        except Unavailable as fault:
            failures.append(fault)
            raise
        if response.status in (401, 403, 404):
            failures.append(Unavailable(f"the service answered {response.status}"))
        else:
            failures.clear()
        reply = response.body.decode("utf-8-sig", "replace")
        return Answer(
            address=address,
            fetched_at=datetime.now(UTC),
            redirect=redirect_of(response),
            status=response.status,
            reply=reply,
        )
