"""Checks the sources before a run, and pins each to what it is now."""

import re
from typing import TYPE_CHECKING

from winohunt.errors import InputError
from winohunt.hashing import digest
from winohunt.hunting.sources.entries import is_corpus, is_web, read_web_source
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.hunting.sources.guard import read_host
from winohunt.hunting.sources.local import is_local, pin_local

if TYPE_CHECKING:
    from winohunt.hunting.settings import Hunt
    from winohunt.lake.store import Lake

# It goes into a header, so it is printable ASCII.
_CONTACT = re.compile(r"(?=[ -~]{1,200}\Z).*(\w@\w|https?://\w).*")


def pin_sources(hunt: "Hunt", lake: "Lake") -> dict[str, str]:
    """Check every source, and give the hash of what decides its results. `file:` entries are left to their reader."""
    pinned = {}
    for source in hunt.sources:
        if is_local(source):
            pinned[source] = pin_local(lake, source)
        elif is_web(source):
            pinned[source] = _pin_web_source(source, hunt)
        if hunt.sources.count(source) > 1:
            raise InputError(f"hunt.sources: {source} is listed twice; list it once")
    return pinned


def _pin_web_source(source: str, hunt: "Hunt") -> str:
    web = read_web_source(source)
    if not hunt.contact:
        raise InputError(
            f"hunt.contact: {source} needs the operator's e-mail or web address, which sites see in the User-Agent; "
            "add --set hunt.contact=you@example.org"
        )
    if not _CONTACT.fullmatch(hunt.contact):
        raise InputError(f"hunt.contact: {hunt.contact!r}: give an e-mail or web address, on one line and in ASCII")
    if Exclusion(hunt.exclude).covers(web.url):
        raise InputError(f"hunt.sources: {source} is covered by hunt.exclude; change one of them")
    for host in hunt.private_hosts:
        read_host(host)
    own = web.service.version if web.service else (hunt.site_depth, hunt.site_pages)
    return digest(web.url, own, sorted(hunt.private_hosts), length=64)


def resolve_trust(hunt: "Hunt", lake: "Lake") -> dict[str, float]:
    """Every source's trust: the one that is set, or else its default."""
    from winohunt.hunting.corpora import is_general

    if unknown := sorted(hunt.trust.keys() - set(hunt.sources)):
        raise InputError(f"hunt.trust: {unknown[0]} is not in hunt.sources; add it there, or leave it out here")
    return {
        source: hunt.trust.get(source, float(not (is_corpus(source) and is_general(lake, source))))
        for source in hunt.sources
    }
