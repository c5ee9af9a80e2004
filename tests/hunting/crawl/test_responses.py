import time
from datetime import UTC, datetime
from pathlib import Path

from winohunt.hunting.crawl.responses import Answer, Responses


def test_a_damaged_response_counts_as_missing(lake):
    responses, answer = Responses(lake, 0), Answer(address="http://127.0.0.1/", fetched_at=datetime.now(UTC))
    responses.write("abcd", answer)
    assert responses.read("abcd") == answer
    (path,) = Path(lake.location).rglob("*.gz")
    whole = path.read_bytes()
    for damaged in (b"", whole[:-9], whole[:20] + b"xx" + whole[22:], b"text"):
        path.write_bytes(damaged)
        assert responses.read("abcd") is None


def test_freshness_changes_just_when_a_response_expires(lake, hunter, monkeypatch):
    def at(day):
        monkeypatch.setattr(time, "time_ns", lambda: int(day * 86_400e9))
        monkeypatch.setattr(time, "time", lambda: day * 86_400)
        return hunter(max_age_days=30).freshness()

    before = at(3010)
    Responses(lake, 0).write("abcd", Answer(address="http://127.0.0.1/", fetched_at=datetime.now(UTC)))
    assert at(3011) == before
    assert at(3031) == at(3039.9) != at(3040.1) == at(3059)
