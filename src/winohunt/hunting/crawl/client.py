"""Sends requests with retries, subject to the private-host guard, robots.txt, the delay and the request budget."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from urllib.parse import urljoin

from protego import Protego
from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from winohunt.hunting.crawl.faults import BudgetSpent, Refused, Unavailable
from winohunt.hunting.crawl.messages import Finished, Network
from winohunt.hunting.crawl.pacing import LONGEST_WAIT, Pacer, retry_after
from winohunt.hunting.crawl.resolver import look_up, pin
from winohunt.hunting.sources.addresses import Origin, origin_of, web_address

ROBOT_NAME = "winohunt"
MOST_BYTES = 10_000_000
MOST_REDIRECTS = 5
ATTEMPTS = 3
_FIRST_BACKOFF = 0.5

Download = Callable[[Request], Awaitable[Response]]


def checked_address(url: str, base: str = "") -> str:
    try:
        return web_address(urljoin(base, url))
    except ValueError as error:
        raise Refused(str(error)) from error


def redirect_of(response: Response) -> str | None:
    location = response.headers.get("Location")
    if location and response.status in (301, 302, 303, 307, 308):
        return checked_address(location.decode(errors="replace"), response.url)
    return None


class Client:
    """Replaces Scrapy's middlewares, which skip robots.txt while it loads and ignore Crawl-delay and Retry-After."""

    def __init__(self, network: Network, download: Download) -> None:
        self._requests = 0
        self._network, self._download = network, download
        self._pacers: dict[str, Pacer] = defaultdict(lambda: Pacer(network.delay))
        for host, moment in network.not_before.items():
            self._pacers[host].pause(moment - time.time())
        self._ips: dict[str, asyncio.Task[list[str]]] = {}
        self._robots: dict[Origin, asyncio.Task[Protego]] = {}

    async def get(self, address: str, obeys_robots: bool = True, most_bytes: int = MOST_BYTES) -> Response:
        """Fetch one address. The caller follows any redirect, because its target must pass every check too."""
        origin = origin_of(address)
        self._check_budget()
        await self._admit(origin)
        if obeys_robots:
            if origin not in self._robots:
                self._robots[origin] = asyncio.create_task(self._read_robots(urljoin(address, "/robots.txt")))
            if not (await self._robots[origin]).can_fetch(address, ROBOT_NAME):
                raise Refused("robots.txt forbids it")
        for attempt in range(ATTEMPTS - 1):
            backoff = _FIRST_BACKOFF * 2**attempt
            try:
                return await self._send(address, origin, backoff, most_bytes)
            except Unavailable:
                self._check_budget()
                await asyncio.sleep(backoff)
        return await self._send(address, origin, _FIRST_BACKOFF * 2**ATTEMPTS, most_bytes)

    def finish(self) -> Finished:
        resting = {host: time.time() + pacer.owed for host, pacer in self._pacers.items() if pacer.owed > 0}
        return Finished(self._requests, resting)

    async def _admit(self, origin: Origin) -> None:
        if origin.host not in self._ips:
            self._ips[origin.host] = asyncio.create_task(look_up(origin.host))
        try:
            ips = await self._ips[origin.host]
        except OSError as error:
            raise Unavailable(f"{origin.host} does not resolve") from error
        if not self._network.guard.allows(origin, ips):
            raise Refused(f"{origin.host}:{origin.port} is private; add it to hunt.private_hosts if it is yours")
        pin(origin.host, ips)

    async def _read_robots(self, address: str) -> Protego:
        """As RFC 9309 says, a missing robots.txt allows everything, and one that cannot be fetched allows nothing."""
        pacer = self._pacers[origin_of(address).host]
        for _ in range(MOST_REDIRECTS + 1):
            try:
                response = await self.get(address, obeys_robots=False)
                target = redirect_of(response)
            except (Refused, Unavailable) as fault:
                raise type(fault)(f"robots.txt: {fault}") from fault
            if target is None:
                rules = Protego.parse(response.body.decode("utf-8-sig", "replace") if response.status == 200 else "")
                if (delay := rules.crawl_delay(ROBOT_NAME) or 0) > LONGEST_WAIT:
                    raise Refused(f"robots.txt asks for a delay of more than {LONGEST_WAIT:.0f} s")
                pacer.slow_to(delay)
                return rules
            address = target
        raise Refused("robots.txt: too many redirects")

    async def _send(self, address: str, origin: Origin, backoff: float, most_bytes: int) -> Response:
        authorization = self._network.authorizations.get(origin)
        headers = {"Authorization": authorization} if authorization else None
        request = Request(address, headers=headers, meta={"download_maxsize": most_bytes})
        pacer = self._pacers[origin.host]
        async with pacer.turn(self._check_budget):
            self._requests += 1
            try:
                response = await self._download(request)
            except (DownloadCancelledError, IgnoreRequest) as error:  # how Scrapy enforces its size limits
                raise Refused(f"it is larger than {most_bytes:,} bytes") from error
            except DownloadTimeoutError as error:
                raise Unavailable(f"no whole answer within {self._network.timeout:g} s") from error
            except Exception as error:  # Twisted, OpenSSL and each decompressor raise different classes
                raise Unavailable(_cause(error)) from error
            if response.status not in (408, 429) and response.status < 500:
                return response
            asked = retry_after((response.headers.get("Retry-After") or b"").decode("latin-1"))
            if asked is not None or response.status in (429, 503):
                pacer.pause(backoff if asked is None else asked)
            if response.status == 429:
                pacer.slow_to(_FIRST_BACKOFF)
            raise Unavailable(f"the server answered {response.status}", response.status)

    def _check_budget(self) -> None:
        if self._requests >= self._network.budget:
            raise BudgetSpent("the run's requests are spent; run again to go on from here, or raise hunt.budget")


def _cause(error: Exception) -> str:
    text = " ".join(str(error).split())
    if "certificate" in text.lower() or "VerificationError" in text:
        return "its certificate cannot be verified"
    return f"{type(error).__name__}: {text[:200]}"
