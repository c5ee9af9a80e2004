from datetime import UTC, datetime

import pytest
from tests.pipeline.support import problem_lines, scores

from winohunt.errors import WinohuntError
from winohunt.lake.collections import Source, add_snapshot
from winohunt.lake.snapshots import read_blob
from winohunt.lake.versions import read_version_table
from winohunt.pipeline.backlog import Order, earlier_outcome, unsolved
from winohunt.pipeline.job import make_job
from winohunt.pipeline.refreshing import refresh
from winohunt.winograd.problems.known import KNOWN, KnownCollection
from winohunt.winograd.task import TASK

TEN = problem_lines(range(10)).encode()


@pytest.fixture
def check(desk, offer):
    offer.body = TEN
    assert desk("collection", "add", "exam", f"{offer.url}/exam.jsonl").code == 0
    return lambda: refresh(desk.lake, "exam")[1]


def test_only_a_change_of_problems_or_labels_stores_a_snapshot(desk, offer, check):
    before = desk.contents()
    for offer.body in (TEN, TEN.replace(b"\n", b"\r\n")):
        assert not check()
    assert desk.contents() == before
    for changed in (problem_lines(range(11)), problem_lines(range(11), wrong=[3]), problem_lines(range(2, 11))):
        offer.body = changed.encode()
        assert (check(), check()) == (True, False)
    assert [row["problems"] for row in desk("collection", "list", "--json").json] == [10, 11, 11, 9]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"status": 503}, "answered 503"),
        ({"status": 404}, "answered 404"),
        ({"body": b""}, "exam.jsonl"),
        ({"body": b"<html><body>Back soon</body></html>"}, "exam.jsonl"),
        ({"withheld": 100}, "download failed"),
        ({"body": TEN[:-30]}, "line 10"),
        ({"body": problem_lines(range(9)).encode()}, "ends after 9 of its 10 problems"),
    ],
)
def test_a_source_that_is_failing_empty_or_cut_short_changes_nothing(desk, offer, check, fault, message):
    before = desk.contents()
    vars(offer).update(fault)
    with pytest.raises(WinohuntError, match=message):
        check()
    assert desk.contents() == before


def test_a_known_collection_that_is_down_is_not_answered_from_an_earlier_download(desk, offer, monkeypatch):
    monkeypatch.setitem(KNOWN, "growing", KnownCollection(f"{offer.url}/exam.jsonl", None))
    offer.body = TEN
    assert desk("collection", "add", "exam", "growing").code == 0
    offer.stop()
    with pytest.raises(WinohuntError, match="download failed"):
        refresh(desk.lake, "exam")


def test_every_snapshot_is_due_for_each_experiment_until_it_is_published_or_rejected(desk):
    def due():
        return [(order.snapshot.as_of.year, order.experiment_name) for order in unsolved(desk.lake)]

    desk.write("winohunt.toml", 'refresh.experiments = ["cheap.toml", "fast"]')
    for year, count in ((2021, 10), (2022, 4), (2023, 12)):
        desk("collection", "add", "exam", desk.problems(count), "--date", f"{year}-01-01")
    assert due() == [(year, name) for year in (2021, 2022, 2023) for name in ("cheap", "fast")]
    assert desk("backfill", "--experiment", "cheap.toml", "--to", "2022-12-31", "--no-airflow").code == 1
    assert due() == [(2021, "fast"), (2022, "fast"), (2023, "cheap"), (2023, "fast")]

    def outcomes():
        orders = [Order(each.snapshot, "cheap.toml") for each in unsolved(desk.lake) if each.experiment == "fast"]
        jobs = [make_job(desk.lake, order.snapshot, "cheap", order.set_up(desk.lake)) for order in orders]
        return [(earlier_outcome(desk.lake, job) or "").partition("/")[0] for job in jobs]

    assert outcomes() == ["versions", "rejected", ""]
    desk.write("cheap.toml", (desk.folder / "cheap.toml").read_text() + "psl.w_lm = 2")
    assert outcomes() == ["", "", ""]


@pytest.mark.parametrize("numbers", [[0, 1, 2, 3, 4, 5, 6, 7, 9], [0, 1, 9], [4], [77]])
def test_a_source_that_lost_inner_rows_or_was_replaced_is_not_taken_for_cut_short(offer, check, numbers):
    offer.body = problem_lines(numbers).encode()
    assert check()


def test_a_snapshot_from_before_user_columns_is_kept_until_its_file_changes(desk):
    table = "text,candidates,topic\nThe jug hit the tile and [it] broke.,the jug|the tile,%s\n"
    source = Source(address=desk.write("exam.csv", table % "pots"))
    read = TASK.read(source)
    earlier = {name: read.tables[name] for name in ("problems", "labels")}
    add_snapshot(desk.lake, "exam", source, "winograd", read.sha256, earlier, datetime(2024, 1, 1, tzinfo=UTC))
    assert not refresh(desk.lake, "exam")[1]
    desk.write("scores.csv", scores(1))
    version = desk("run", "exam", "--experiment", "cheap.toml", "--no-airflow", "--json").json["version"]
    assert read_version_table(desk.lake, version, "user_columns").num_rows == 0
    desk.write("exam.csv", table % "floors")
    snapshot, is_new = refresh(desk.lake, "exam")
    assert is_new
    assert read_blob(desk.lake, snapshot.tables["user_columns"]).to_pylist() == [
        {"position": 0, "name": "topic", "value": "floors"}
    ]


def test_a_refresh_reads_the_columns_that_were_named_when_the_collection_was_added(desk):
    table = "Passage,Choices\nThe jug hit the tile and [it] broke.,the jug|the tile\n"
    flags = "--column", "text=Passage", "--column", "candidates=Choices"
    assert desk("collection", "add", "exam", desk.write("exam.csv", table), *flags).code == 0
    desk.write("exam.csv", f"{table}Al paid Bo as [he] lost.,Al|Bo\n")
    assert read_blob(desk.lake, refresh(desk.lake, "exam")[0].tables["problems"]).num_rows == 2
