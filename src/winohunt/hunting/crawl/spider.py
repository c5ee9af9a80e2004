"""The spider that serves every source."""

import sys
import traceback
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from winohunt.hunting.crawl.index_handler import SCHEME, IndexHandler, index_request, read_index_response
from winohunt.hunting.crawl.messages import Finished, Orders, Report, Searched
from winohunt.hunting.sources.exclusion import Exclusion

# A request costs more than a local search, so each carries many.
QUERIES_PER_REQUEST = 200

SETTINGS = {
    "LOG_LEVEL": "ERROR",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_HANDLERS": {SCHEME: IndexHandler, **dict.fromkeys(("data", "file", "ftp", "s3", "http", "https"))},
}


class HuntSpider(Spider):
    name = "winohunt"

    def __init__(self, orders: Orders, send: Callable[[Report], None]) -> None:
        super().__init__()
        self._orders, self._send, self._exclusion = orders, send, Exclusion(orders.exclude)

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self._search_indexes()
        except Exception:  # Scrapy would log it and end as if all were well
            traceback.print_exc(file=sys.stderr)
        else:
            self._send(Finished(0))
        return
        yield

    async def _download(self, request: Request) -> Response:
        return await self.crawler.engine.download_async(request)

    async def _search_indexes(self) -> None:
        orders = self._orders
        for source, folder in orders.indexes.items():
            for first in range(0, len(orders.queries), QUERIES_PER_REQUEST):
                queries = orders.queries[first : first + QUERIES_PER_REQUEST]
                response = await self._download(index_request(folder, queries, orders.limit, self._exclusion))
                for place, found in enumerate(read_index_response(response), first):
                    self._send(Searched(source, place, found))


def crawl(orders: Orders, send: Callable[[Report], None]) -> None:
    process = AsyncCrawlerProcess(SETTINGS)
    process.crawl(HuntSpider, orders, send)
    process.start(install_signal_handlers=False)
