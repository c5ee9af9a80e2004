"""Decides which hosts a crawl may connect to: public ones, and those that the user configured."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from winohunt.errors import InputError
from winohunt.hunting.sources.addresses import DEFAULT_PORTS, Origin, origin_of, web_address

_NAT64 = IPv6Network("64:ff9b::/96")


def is_public(ip: str) -> bool:
    address = ip_address(ip)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast and not address.is_reserved


def read_host(entry: str) -> tuple[str, int | None]:
    """An entry of `hunt.private_hosts`, as a name and a port if it gives one."""
    try:
        parts = urlsplit(web_address(entry if "://" in entry else f"http://{entry}"))
        if parts.path == "/" and "*" not in entry:
            return parts.hostname or "", parts.port
    except ValueError:
        pass
    raise InputError("hunt.private_hosts: write each entry as HOST or HOST:PORT, with no wildcard, user or path")


class Guard:
    """Configuring a source allows only that source's port, so one on localhost exposes no other local service."""

    def __init__(self, sources: Iterable[str], private_hosts: Iterable[str]) -> None:
        self._configured = set(map(read_host, private_hosts))
        for _, host, port in map(origin_of, sources):
            # A site on a usual port may redirect from http to https.
            ports = DEFAULT_PORTS.values() if port in DEFAULT_PORTS.values() else [port]
            self._configured |= {(host, each) for each in ports}

    def is_configured(self, origin: Origin) -> bool:
        return not self._configured.isdisjoint({(origin.host, origin.port), (origin.host, None)})

    def allows(self, origin: Origin, ips: Iterable[str]) -> bool:
        """`ips` holds every address of the host. All must be public, because a connection may go to any of them."""
        return self.is_configured(origin) or all(map(is_public, ips))
