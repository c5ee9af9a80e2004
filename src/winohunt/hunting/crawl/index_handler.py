"""Scrapy's download handler for `index:` addresses: it answers from a local index, and opens no socket."""

import pickle
from collections.abc import Sequence

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response

from winohunt.hunting.query import Query
from winohunt.hunting.retriever import Retriever
from winohunt.hunting.snippet import Found
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.hunting.sources.local import search_index

SCHEME = "index"


def index_request(index: Retriever, queries: Sequence[Query], limit: int, exclusion: Exclusion) -> Request:
    """Build the request for a local search. The search is in `meta`, so no link or redirect can start one."""
    return Request(f"{SCHEME}://local/", meta={"search": (index, queries, limit, exclusion)})


def read_index_response(response: Response) -> list[tuple[Found, ...]]:
    """The snippets of each query."""
    return list(pickle.loads(response.body))


class IndexHandler(BaseDownloadHandler):
    async def download_request(self, request: Request) -> Response:
        index, queries, limit, exclusion = request.meta["search"]
        found = [search_index(index, query, limit, exclusion) for query in queries]
        return Response(request.url, body=pickle.dumps(found))
