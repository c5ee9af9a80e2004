"""Extracts what the lake stores of a response: a page's main text and links, or a sitemap's addresses."""

import codecs
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urljoin, urlsplit

import trafilatura
from lxml.html import HtmlElement
from scrapy.http import HtmlResponse, Response, TextResponse
from trafilatura.settings import Extractor
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from winohunt.hunting.crawl.client import MOST_BYTES
from winohunt.hunting.crawl.directives import robot_directives
from winohunt.hunting.crawl.faults import Refused
from winohunt.hunting.crawl.responses import Answer
from winohunt.hunting.crawl.sitemaps import read_sitemap
from winohunt.hunting.sources.addresses import web_address

# trafilatura's time grows faster than a page's size.
MOST_ELEMENTS = 100_000

_MAIN_TEXT = Extractor(fast=True, comments=False)
# Below this size, 250 by default, trafilatura gives up on the main text and takes the whole page, menus too.
_MAIN_TEXT.min_extracted_size = 20

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_FOOTNOTE_MARK = re.compile(r"\[\d{1,3}\]")


def read_page(response: Response, most_sitemap_bytes: int = MOST_BYTES) -> Answer:
    """Only a sitemap may be larger than `MOST_BYTES`, and only if the caller raises its limit."""
    answer = Answer(address=response.url, fetched_at=datetime.now(UTC))
    body = _unpacked(response.body, most_sitemap_bytes)
    if listing := read_sitemap(body):
        listed = _on_this_host(listing.addresses, response.url, response.url)
        return answer.model_copy(update={"is_sitemap": True, "sitemaps" if listing.is_index else "links": listed})
    if len(body) > MOST_BYTES:
        raise Refused(f"it is larger than {MOST_BYTES:,} bytes")
    if not isinstance(response, TextResponse):
        raise Refused("it is no web page, plain text or sitemap")
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1").lower()
    text = _decoded(body, content_type)
    if content_type.startswith("text/plain"):
        if "noindex" in robot_directives(response):
            return answer
        # A line that starts in lower case continues the one before it.
        return answer.model_copy(update={"paragraphs": _paragraphs(re.sub(r"\r?\n(?=[a-z])", " ", text))})
    tree = trafilatura.load_html(text) if isinstance(response, HtmlResponse) else None
    if tree is None:
        raise Refused("it is no web page, plain text or sitemap")
    if tree.xpath("count(//*)") > MOST_ELEMENTS:
        raise Refused(f"it has more than {MOST_ELEMENTS:,} elements")
    directives = robot_directives(response, tree)
    page = {
        "title": " ".join(_paragraphs(tree.findtext(".//title") or "")) or None,
        "links": () if "nofollow" in directives else _links(tree, response.url),
        "paragraphs": () if "noindex" in directives else _paragraphs(main_text(tree)),
    }
    return answer.model_copy(update=page)


def main_text(tree: HtmlElement) -> str:
    """Return the page's main text, with one paragraph on each line."""
    return trafilatura.extract(tree, options=_MAIN_TEXT) or ""


def _decoded(body: bytes, content_type: str) -> str:
    """Pages often misstate their encoding. Try UTF-8, then the declared one with Windows-1252 for invalid bytes."""
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        declared = read_bom(body)[0] or http_content_type_encoding(content_type) or html_body_declared_encoding(body)
        return body.decode(declared or "utf-8", "winohunt.cp1252").removeprefix("\ufeff")


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("winohunt.cp1252", _as_cp1252)


def _unpacked(body: bytes, most_bytes: int) -> bytes:
    """Decompress a gzip file, as sitemaps often are. Scrapy undoes only the compression named in Content-Encoding."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        body = zlib.decompressobj(wbits=31).decompress(body, most_bytes + 1)
    except zlib.error as error:
        raise Refused("it is a damaged gzip file") from error
    if len(body) > most_bytes:
        raise Refused(f"it is larger than {most_bytes:,} bytes")
    return body


def _links(tree: HtmlElement, address: str) -> tuple[str, ...]:
    base = address
    with suppress(ValueError):
        base = urljoin(address, tree.xpath("string(//base/@href)"))
    return _on_this_host(tree.xpath("//a[not(contains(@rel, 'nofollow'))]/@href"), base, address)


def _on_this_host(links: Iterable[str], base: str, address: str) -> tuple[str, ...]:
    host, kept = urlsplit(address).hostname, []
    for link in dict.fromkeys(links):
        with suppress(ValueError):
            if urlsplit(link := urljoin(base, link.strip())).hostname == host:
                kept.append(web_address(link))
    return tuple(dict.fromkeys(kept))


def _paragraphs(text: str) -> tuple[str, ...]:
    lines = _FOOTNOTE_MARK.sub("", _CONTROL_CODES.sub("", text)).splitlines()
    return tuple(" ".join(words) for line in lines if (words := line.split()))
