"""The spider that serves every source."""

import asyncio
import traceback
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from winohunt.hunting.crawl.client import MOST_BYTES, Client
from winohunt.hunting.crawl.index_handler import SCHEME, IndexHandler, index_request, read_index_response
from winohunt.hunting.crawl.messages import Crashed, Finished, Network, Orders, Report, Searched
from winohunt.hunting.crawl.pacing import MOST_AT_ONCE
from winohunt.hunting.crawl.resolver import PinnedResolver
from winohunt.hunting.sources.exclusion import Exclusion

# A Scrapy request costs more than a local search, so each request carries many queries.
QUERIES_PER_REQUEST = 200


def scrapy_settings(network: Network | None) -> dict[str, object]:
    """List every extension and middleware, so that a new Scrapy default cannot open a port, use a proxy or redirect."""
    closed = ["data", "file", "ftp", "s3", *(() if network else ("http", "https"))]
    settings: dict[str, object] = {
        "LOG_LEVEL": "ERROR",
        "EXTENSIONS_BASE": {},
        "DOWNLOAD_HANDLERS": {SCHEME: IndexHandler, **dict.fromkeys(closed)},
        "DOWNLOADER_MIDDLEWARES_BASE": {
            "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
            "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
            "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
            "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
        },
        "TWISTED_DNS_RESOLVER": PinnedResolver,
        "CONCURRENT_REQUESTS_PER_DOMAIN": MOST_AT_ONCE,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": MOST_BYTES,
    }
    return settings | ({"USER_AGENT": network.user_agent, "DOWNLOAD_TIMEOUT": network.timeout} if network else {})


class HuntSpider(Spider):
    """Awaits its responses instead of using callbacks, because a search's result needs all of its pages, in order."""

    name = "winohunt"

    def __init__(self, orders: Orders, send: Callable[[Report], None]) -> None:
        super().__init__()
        self._orders, self._send, self._exclusion = orders, send, Exclusion(orders.exclude)

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self._search_indexes()
            finished = await self._hunt_on_the_web(self._orders.network) if self._orders.network else Finished()
        except Exception as error:  # Scrapy would log it and end as if all were well
            self._send(Crashed("".join(traceback.format_exception_only(error)).strip()))
        else:
            self._send(finished)
        return
        yield

    async def _download(self, request: Request) -> Response:
        return await self.crawler.engine.download_async(request)

    async def _search_indexes(self) -> None:
        orders = self._orders
        for source, index in orders.indexes.items():
            for first in range(0, len(orders.queries), QUERIES_PER_REQUEST):
                queries = orders.queries[first : first + QUERIES_PER_REQUEST]
                response = await self._download(index_request(index, queries, orders.limit, self._exclusion))
                for place, found in enumerate(read_index_response(response), first):
                    self._send(Searched(source, place, found))

    async def _hunt_on_the_web(self, network: Network) -> Finished:
        # Imported here because they load trafilatura and pyarrow, which a local search does not need.
        from winohunt.hunting.crawl.fetcher import Fetcher
        from winohunt.hunting.crawl.searching import Searcher
        from winohunt.hunting.crawl.site import SiteCrawl

        orders, client = self._orders, Client(network, self._download)
        fetcher = Fetcher(network, client, self._exclusion)
        if orders.site:
            self._send(await SiteCrawl(orders.site, fetcher, self._exclusion, self._send).run())
        await asyncio.gather(*(Searcher(source, orders, fetcher).run(self._send) for source in orders.services))
        return client.finish()


def crawl(orders: Orders, send: Callable[[Report], None]) -> None:
    process = AsyncCrawlerProcess(scrapy_settings(orders.network))
    process.crawl(HuntSpider, orders, send)
    process.start(install_signal_handlers=False)
