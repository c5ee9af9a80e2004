"""Reads the `noindex` and `nofollow` directives that a response addresses to winohunt or to all robots."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement
from scrapy.http import Response

from winohunt.hunting.crawl.client import ROBOT_NAME

_OUR_NAMES = "robots", ROBOT_NAME
# Directives with a value, such as `max-snippet: 20`, look like a robot's name but are not one.
_ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([a-z][\w.-]*)\s*:")


def robot_directives(response: Response, tree: HtmlElement | None = None) -> set[str]:
    """Collect the directives from the X-Robots-Tag headers and the page's meta tags. `none` counts as both."""
    headers = (value.decode("latin-1").lower() for value in response.headers.getlist("X-Robots-Tag"))
    texts = [text for header in headers for text in _addressed_to_us(header)]
    for meta in tree.iter("meta") if tree is not None else ():
        if meta.get("name", "").strip().lower() in _OUR_NAMES:
            texts += meta.get("content", "").lower().split(",")
    directives = {word for text in texts if ":" not in text for word in text.split()}
    return directives | {"noindex", "nofollow"} if "none" in directives else directives


def _addressed_to_us(header: str) -> Iterator[str]:
    """In `otherbot: noindex, nofollow`, a robot's name applies to every directive up to the next name."""
    addressee = "robots"
    for text in header.split(","):
        if named := _ADDRESSEE.match(text):
            addressee, text = named[1], text[named.end() :]
        if addressee in _OUR_NAMES:
            yield text
