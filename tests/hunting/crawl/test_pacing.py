import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from winohunt.hunting.crawl.pacing import MOST_AT_ONCE, Pacer, retry_after


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), (" 0 ", 0), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("", None), ("-3", None), ("nan", None)],
)
def test_retry_after_is_read(header, seconds):
    assert retry_after(header) == seconds


def test_retry_after_may_be_a_date():
    assert 80 < retry_after(format_datetime(datetime.now(UTC) + timedelta(seconds=90), usegmt=True)) <= 90


@pytest.mark.parametrize(("delay", "most"), [(0, MOST_AT_ONCE), (0.001, 1)])
def test_requests_overlap_only_with_no_delay(delay, most):
    pacer, active, counts = Pacer(delay), set(), []

    async def request(number):
        async with pacer.turn(lambda: None):
            active.add(number)
            counts.append(len(active))
            await asyncio.sleep(0.002)
            active.remove(number)

    async def crawl():
        await asyncio.gather(*map(request, range(30)))

    asyncio.run(crawl())
    assert (max(counts), len(counts)) == (most, 30)
