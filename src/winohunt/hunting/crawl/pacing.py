"""Spaces out the requests to one host."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from winohunt.hunting.crawl.faults import Unavailable

LONGEST_WAIT = 120.0
MOST_AT_ONCE = 8


class Pacer:
    """With a delay, requests go one at a time, and the delay counts from each answer, so a slow host gets fewer."""

    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._queue, self._freed = asyncio.Lock(), asyncio.Event()
        self._active = 0
        self._answered_at = self._paused_until = float("-inf")

    def slow_to(self, delay: float) -> None:
        self._delay = max(self._delay, delay)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    @property
    def owed(self) -> float:
        """The seconds until the next request may be sent."""
        return max(self._paused_until, self._answered_at + self._delay) - time.monotonic()

    @asynccontextmanager
    async def turn(self, check: Callable[[], None]) -> AsyncIterator[None]:
        """Wait until a request may be sent. `check` is called during and after the wait, and may raise to cancel."""
        async with self._queue:
            await self._wait(check)
            self._active += 1
        try:
            yield
        finally:
            self._active -= 1
            self._answered_at = time.monotonic()
            self._freed.set()

    async def _wait(self, check: Callable[[], None]) -> None:
        while True:  # an answer that comes meanwhile may lengthen the wait
            check()
            wait = self.owed
            if wait > LONGEST_WAIT:
                raise Unavailable(f"the host asks for a wait of more than {LONGEST_WAIT:.0f} s")
            if self._active >= (1 if self._delay else MOST_AT_ONCE):
                self._freed.clear()
                await self._freed.wait()
            elif wait > 0:
                await asyncio.sleep(wait)
            else:
                return


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if re.fullmatch(r"\s*[0-9]+(\.[0-9]+)?\s*", header):
        return float(header)
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
