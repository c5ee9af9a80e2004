"""Normalises web addresses, so that the same form is checked, fetched and stored."""

import re
from typing import NamedTuple
from urllib.parse import urldefrag, urlsplit

from w3lib.url import safe_url_string

LONGEST_ADDRESS = 2083
DEFAULT_PORTS = {"http": 80, "https": 443}

_HOST = re.compile(rb"[\w.:-]+")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def web_address(url: str) -> str:
    """The address in ASCII, without its fragment. A `ValueError` says why it may not be fetched."""
    parts = urlsplit(url.strip())
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise ValueError("it is no http or https address")
    if "@" in parts.netloc:
        raise ValueError("it holds a user name or password")
    if not _HOST.fullmatch(parts.hostname.encode("idna")) or parts.port == 0:
        raise ValueError("its host is not valid")
    address = urldefrag(safe_url_string(parts._replace(path=parts.path or "/").geturl())).url
    if len(address) > LONGEST_ADDRESS:
        raise ValueError(f"it is longer than {LONGEST_ADDRESS} characters")
    return address


def origin_of(address: str) -> Origin:
    parts = urlsplit(address)
    return Origin(parts.scheme, parts.hostname or "", parts.port or DEFAULT_PORTS[parts.scheme])
