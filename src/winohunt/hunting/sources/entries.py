"""Reads and checks the entries of `hunt.sources`."""

import difflib
import re
from dataclasses import dataclass
from importlib.metadata import entry_points
from urllib.parse import parse_qsl, urlsplit

from winohunt.errors import InputError
from winohunt.hunting.sources.addresses import web_address
from winohunt.hunting.sources.credentials import variable_for
from winohunt.hunting.sources.local import is_local
from winohunt.hunting.sources.mediawiki import MediaWiki
from winohunt.hunting.sources.searxng import Searxng
from winohunt.hunting.sources.service import SearchService

ENTRY_POINTS = "winohunt.sources"
GIVEN_FACTS = "--fact"

_SERVICES: dict[str, type[SearchService]] = {"mediawiki": MediaWiki, "searxng": Searxng}
_FORMS = "embedded", "corpus:NAME", "file:PATH", "site:URL"
_SECRET_PARAMETER = re.compile(
    r"(.*[_-]|api|access)?(key|tokens?|secret|password|passwd|auth|signature)", re.IGNORECASE
)


@dataclass(frozen=True)
class WebSource:
    """An entry that uses the network: a search service, or a site to crawl if `service` is None."""

    url: str
    service: SearchService | None


def is_given(source: str) -> bool:
    """Whether the source's texts come with each problem: from a file, or from `solve --fact`."""
    return source.startswith("file:") or source == GIVEN_FACTS


def is_corpus(source: str) -> bool:
    return source == "embedded" or source.startswith("corpus:")


def is_web(source: str) -> bool:
    return not is_given(source) and not is_local(source)


def read_web_source(source: str) -> WebSource:
    kind, _, url = source.partition(":")
    where = f"hunt.sources: {_without_secrets(source)}"
    service = None if kind == "site" else _service(kind, where)
    # Strip any `user:password@`, even if the password holds a slash. A path such as `/@ann` is left alone.
    anonymous = re.sub(r"^([^/]*//)([^/]*|[^/]*:.*[^/])@", r"\1", url)
    try:
        address = web_address(anonymous)
    except ValueError:  # its message may quote a password
        raise InputError(f"{where}: no valid http or https address; write it as {kind}:https://example.org/") from None
    if anonymous != url or any(_SECRET_PARAMETER.fullmatch(name) for name, _ in parse_qsl(urlsplit(address).query)):
        raise InputError(
            f"{where}: credentials in an address would be published; put them in the variable {variable_for(address)}"
        )
    return WebSource(address, service(address) if service else None)


def _without_secrets(source: str) -> str:
    """Hide the query string and everything before the last `@`, since a password may hold any character."""
    return re.sub(r"\?.*", "?...", re.sub(r"^(.*?://|\w+:)?.*@", r"\1...@", source))


def _service(kind: str, where: str) -> type[SearchService]:
    if kind in _SERVICES:
        return _SERVICES[kind]
    added = entry_points(group=ENTRY_POINTS)
    if kind not in added.names:
        forms = {
            form.partition(":")[0]: form for form in (*_FORMS, *(f"{each}:URL" for each in (*_SERVICES, *added.names)))
        }
        nearest = "site" if kind in ("http", "https") else difflib.get_close_matches(kind.lower(), forms, 1, 0)[0]
        raise InputError(f"{where}: unknown source; did you mean {forms[nearest]}? Use {', '.join(forms.values())}")
    try:
        service = added[kind].load()
    except Exception as error:
        raise InputError(f"{where}: {added[kind].value} cannot be loaded ({error}); reinstall its package") from error
    if not (isinstance(service, type) and issubclass(service, SearchService)):
        raise InputError(f"{where}: {added[kind].value} is no subclass of winohunt.hunting.sources.SearchService")
    return service
