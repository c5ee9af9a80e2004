"""Reads XML and text sitemaps, as the protocol at sitemaps.org defines them."""

import re
from typing import NamedTuple

from lxml.etree import XMLSyntaxError
from scrapy.utils.sitemap import Sitemap

from winohunt.hunting.crawl.faults import Refused

# The protocol's limit on a sitemap after decompression.
MOST_SITEMAP_BYTES = 52_428_800

_XML_ROOT = re.compile(rb"<(\w+:)?(urlset|sitemapindex)\b")
_ADDRESS_LINE = re.compile(r"https?://\S+", re.IGNORECASE)
# The protocol allows nothing but addresses in a text sitemap, but real ones have the odd comment or broken line.
_LEAST_SHARE_OF_ADDRESSES = 0.9


class Listing(NamedTuple):
    """The addresses in a sitemap. Those in a sitemap index are further sitemaps."""

    addresses: list[str]
    is_index: bool = False


def read_sitemap(body: bytes) -> Listing | None:
    """Return None if `body` is not a sitemap."""
    if _XML_ROOT.search(body, 0, 2000):
        try:
            sitemap = Sitemap(body.removeprefix(b"\xef\xbb\xbf").lstrip())
            return Listing([entry["loc"] for entry in sitemap], sitemap.type == "sitemapindex")
        except (XMLSyntaxError, StopIteration) as error:
            raise Refused("it is a damaged sitemap") from error
    lines = [line for each in body.decode("utf-8-sig", "replace").splitlines() if (line := each.strip())]
    addresses = list(filter(_ADDRESS_LINE.fullmatch, lines))
    return Listing(addresses) if addresses and len(addresses) >= _LEAST_SHARE_OF_ADDRESSES * len(lines) else None
