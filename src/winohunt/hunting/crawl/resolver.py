"""A name resolver for Twisted that returns only the IP addresses that the guard has checked."""

import asyncio
import socket
from collections.abc import Sequence
from typing import Any, Self

from scrapy.resolver import HostResolution
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

# A process has one reactor, and so one resolver.
_pinned: dict[str, Sequence[str]] = {}


async def look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def pin(host: str, ips: Sequence[str]) -> None:
    _pinned[host] = ips


@implementer(IHostnameResolver)
class PinnedResolver:
    """Makes no DNS query, so a name cannot resolve to one address for the guard and another for the connection."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor

    @classmethod
    def from_crawler(cls, crawler: object, reactor: Any) -> Self:
        return cls(reactor)

    def install_on_reactor(self) -> None:
        self._reactor.installNameResolver(self)

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: object = None,
        transportSemantics: str = "TCP",
    ) -> HostResolution:
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        for ip in _pinned.get(hostName.encode("idna").decode().lower(), ()):
            resolutionReceiver.addressResolved((IPv6Address if ":" in ip else IPv4Address)("TCP", ip, portNumber))
        resolutionReceiver.resolutionComplete()
        return resolution
