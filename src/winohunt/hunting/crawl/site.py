"""Crawls a site or a sitemap, breadth first."""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import filterfalse
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from winohunt.hunting.crawl.faults import BudgetSpent, Refused, Unavailable
from winohunt.hunting.crawl.fetcher import Fetcher, Kind
from winohunt.hunting.crawl.messages import Site, SiteEnd, SitePage
from winohunt.hunting.crawl.responses import Answer
from winohunt.hunting.sources.exclusion import Exclusion

PAGES_AT_ONCE = 16

_NON_PAGE_SUFFIXES = frozenset(f".{extension}" for extension in IGNORED_EXTENSIONS)


class SiteCrawl:
    """Fetches pages concurrently but handles them in order, so the page limit always keeps the same pages."""

    def __init__(self, site: Site, fetcher: Fetcher, exclusion: Exclusion, send: Callable[[SitePage], None]) -> None:
        self._site, self._fetcher, self._exclusion, self._send = site, fetcher, exclusion, send
        self._waiting: deque[tuple[str, int, Kind]] = deque()
        self._sitemaps: deque[str] = deque()
        self._seen, self._seen_sitemaps = {site.url}, {site.url}
        self._pages_left = site.pages
        self._has_text = False

    async def run(self) -> SiteEnd:
        used: list[str] = []
        try:
            first = await self._fetcher.page(self._site.url, used, kind="sitemap")
        except (Refused, Unavailable) as fault:
            await self._fetcher.forget(used)
            return SiteEnd(f"{self._site.url}: {fault}", is_failed=True)
        self._host, self._folder = urlsplit(first.address).netloc, _folder(self._site.url, first)
        self._seen.add(first.address)
        self._pages_left -= not first.is_sitemap
        self._take(first, 0)
        end = await self._follow_links()
        if not self._has_text and not end.is_failed:
            await self._fetcher.forget(used)
            return SiteEnd(end.error or f"{self._site.url}: no page with text was found", is_failed=True)
        return end

    async def _follow_links(self) -> SiteEnd:
        under_way: deque[tuple[str, int, Kind, asyncio.Task[Answer]]] = deque()
        asked, lost, cause, is_cut_short = 1, 0, "", False
        while self._waiting or under_way or (self._sitemaps and self._pages_left):
            if not self._waiting and not under_way:
                self._waiting.append((self._sitemaps.popleft(), 0, "sitemap"))
            while self._waiting and len(under_way) < PAGES_AT_ONCE:
                address, depth, kind = self._waiting.popleft()
                page = asyncio.create_task(self._fetcher.page(address, [], self._is_inside, kind))
                under_way.append((address, depth, kind, page))
            address, depth, kind, page = under_way.popleft()
            asked += 1
            try:
                self._take(await page, depth)
            except Refused as fault:
                if kind == "sitemap":  # every page that it lists is lost with it, so the user must be told
                    lost += 1
                    cause = cause or f"the sitemap {address}: {fault}"
            except Unavailable as fault:
                lost += 1
                is_cut_short |= isinstance(fault, BudgetSpent)
                cause = f"{address}: {fault}" if not cause or isinstance(fault, BudgetSpent) else cause
        if not lost:
            return SiteEnd()
        return SiteEnd(
            f"{lost} of {asked} pages could not be fetched, such as {cause}", is_cut_short or lost > asked / 2
        )

    def _take(self, page: Answer, depth: int) -> None:
        if page.paragraphs:
            self._has_text = True
            self._send(SitePage(page.address, page.title, page.fetched_at, page.paragraphs))
        for sitemap in filterfalse(self._exclusion.covers, page.sitemaps):
            if sitemap not in self._seen_sitemaps and len(self._seen_sitemaps) <= self._site.pages:
                self._seen_sitemaps.add(sitemap)
                self._sitemaps.append(sitemap)
        if depth >= self._site.depth and not page.is_sitemap:
            return
        for link in page.links:
            if self._pages_left and link not in self._seen and self._is_inside(link) and self._may_be_page(link):
                self._seen.add(link)
                self._pages_left -= 1
                # A sitemap lists every page that is wanted, so the links on those pages are not followed.
                self._waiting.append((link, self._site.depth if page.is_sitemap else depth + 1, "page"))

    def _is_inside(self, address: str) -> bool:
        parts = urlsplit(address)
        return parts.netloc == self._host and parts.path.startswith(self._folder)

    def _may_be_page(self, address: str) -> bool:
        suffix = PurePosixPath(urlsplit(address).path).suffix.lower()
        return suffix not in _NON_PAGE_SUFFIXES and not self._exclusion.covers(address)


def _folder(start: str, first: Answer) -> str:
    """The path that every page must lie under: that of the first page's folder, before or after its redirect."""
    if first.is_sitemap:
        return "/"
    given, reached = urlsplit(start).path, urlsplit(first.address).path
    if reached.startswith(folder := given.rstrip("/") + "/"):
        return folder
    return reached[: reached.rindex("/") + 1]
