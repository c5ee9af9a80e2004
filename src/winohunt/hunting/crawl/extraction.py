"""Takes from a response what is kept of it: a page's main text and links, or a sitemap's addresses."""

import codecs
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urljoin, urlsplit

import trafilatura
from lxml.etree import XMLSyntaxError
from lxml.html import HtmlElement
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.utils.sitemap import Sitemap
from trafilatura.settings import Extractor
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from winohunt.hunting.crawl.client import MOST_BYTES
from winohunt.hunting.crawl.faults import Refused
from winohunt.hunting.crawl.responses import Answer
from winohunt.hunting.sources.addresses import web_address

# trafilatura's time grows faster than a page's size.
MOST_ELEMENTS = 100_000

_MAIN_TEXT = Extractor(fast=True, comments=False)
# Below this size, 250 by default, trafilatura gives up on the main text and takes the whole page, menus too.
_MAIN_TEXT.min_extracted_size = 20

_SITEMAP = re.compile(rb"<(\w+:)?(urlset|sitemapindex)\b")
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_FOOTNOTE_MARK = re.compile(r"\[\d{1,3}\]")


def read_page(response: Response) -> Answer:
    answer, body = Answer(address=response.url, fetched_at=datetime.now(UTC)), _unpacked(response.body)
    if _SITEMAP.search(body, 0, 2000):
        return _read_sitemap(answer, body)
    if not isinstance(response, TextResponse):
        raise Refused("it is no web page, plain text or sitemap")
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1").lower()
    text = _decoded(body, content_type)
    if content_type.startswith("text/plain"):
        # A line that goes on in lower case was wrapped.
        return answer.model_copy(update={"paragraphs": _paragraphs(re.sub(r"\r?\n(?=[a-z])", " ", text))})
    tree = trafilatura.load_html(text) if isinstance(response, HtmlResponse) else None
    if tree is None:
        raise Refused("it is no web page, plain text or sitemap")
    if tree.xpath("count(//*)") > MOST_ELEMENTS:
        raise Refused(f"it has more than {MOST_ELEMENTS:,} elements")
    wishes = _wishes(tree, response)
    page = {
        "title": " ".join(_paragraphs(tree.findtext(".//title") or "")) or None,
        "links": () if wishes & {"nofollow", "none"} else _links(tree, response.url),
        "paragraphs": () if wishes & {"noindex", "none"} else _paragraphs(main_text(tree)),
    }
    return answer.model_copy(update=page)


def main_text(tree: HtmlElement) -> str:
    """A paragraph a line."""
    return trafilatura.extract(tree, options=_MAIN_TEXT) or ""


def _decoded(body: bytes, content_type: str) -> str:
    """Pages misstate their encoding both ways. Valid UTF-8 is no accident, and stray bytes in it are Windows-1252."""
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        declared = read_bom(body)[0] or http_content_type_encoding(content_type) or html_body_declared_encoding(body)
        return body.decode(declared or "utf-8", "winohunt.cp1252").removeprefix("\ufeff")


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("winohunt.cp1252", _as_cp1252)


def _unpacked(body: bytes) -> bytes:
    """Sitemaps are often gzip files, which is not the same as a response that is compressed on its way."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        body = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES + 1)
    except zlib.error as error:
        raise Refused("it is a damaged gzip file") from error
    if len(body) > MOST_BYTES:
        raise Refused(f"it is larger than {MOST_BYTES:,} bytes")
    return body


def _read_sitemap(answer: Answer, body: bytes) -> Answer:
    try:
        sitemap = Sitemap(body.lstrip())
        listed = _on_this_host((entry["loc"] for entry in sitemap), answer.address, answer.address)
    except (XMLSyntaxError, StopIteration) as error:
        raise Refused("it is a damaged sitemap") from error
    return answer.model_copy(
        update={"is_sitemap": True, "sitemaps" if sitemap.type == "sitemapindex" else "links": listed}
    )


def _wishes(tree: HtmlElement, response: Response) -> set[str]:
    """What the page asks of robots, in its markup or its headers."""
    wishes = [meta.get("content", "") for meta in tree.iter("meta") if meta.get("name", "").lower() == "robots"]
    wishes += [value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag")]
    return {wish.strip() for each in wishes for wish in each.lower().split(",")}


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
