from pathlib import Path

import pytest
from tests.pipeline import support
from tests.pipeline.support import WSC, problem_lines

desk = support.desk


@pytest.fixture
def add(desk):
    def run(numbers, date, wrong=(), name="exam.jsonl"):
        return desk(
            "collection", "add", "exam", desk.write(name, problem_lines(numbers, wrong)), "--date", date, "--json"
        )

    return run


def listed(desk, *columns):
    return [tuple(row[column] for column in columns) for row in desk("collection", "list", "--json").json]


def test_the_list_counts_what_each_snapshot_changed_in_the_order_of_their_dates(desk, add):
    add(range(1, 8), "2022-01-01", wrong=[2, 3])
    add(range(5), "2021-01-01T23:30-02:00", name="older.jsonl")
    assert listed(desk, "as_of", "problems", "added", "removed", "relabelled") == [
        ("2021-01-02T01:30:00+00:00", 5, 5, 0, 0),
        ("2022-01-01T00:00:00+00:00", 7, 3, 1, 2),
    ]
    assert set(listed(desk, "source")) == {(str(desk.folder / "exam.jsonl"),)}
    assert "2022-01-01 00:00" in desk("collection", "list", "exam").out


def test_diff_shows_the_problems_between_any_two_dates(desk, add):
    add(range(3), "2021-01-01")
    add(range(4), "2022-01-01")
    add(range(1, 5), "2023-01-01", wrong=[2])
    assert desk("collection", "diff", "exam").out.splitlines() == [
        "exam, from 2022-01-01 00:00 to 2023-01-01 00:00 UTC: 1 added, 1 removed, 1 relabelled",
        "+ The crate hit the shelf because it was in bay 4.",
        "- The crate hit the shelf because it was in bay 0.",
        "~ The crate hit the shelf because it was in bay 2. (the crate -> the shelf)",
    ]
    found = desk("collection", "diff", "exam", "--from", "2021-12-31", "--json").json
    assert [len(found[each]) for each in ("added", "removed", "relabelled")] == [2, 1, 1]
    assert (found["relabelled"][0]["from"], found["relabelled"][0]["to"]) == ([0], [1])
    assert len(desk("collection", "diff", "exam", "--to", "2021-06-01", "--json").json["added"]) == 3
    assert desk("collection", "diff", "exam", "--to", "2020-06-01").code == 2
    assert "did you mean 'exam'" in desk("collection", "diff", "exan").err


def test_the_wsc_grew_by_ten_and_then_by_two(desk, shared_data):
    for file in WSC:
        desk("collection", "add", "wsc", shared_data / "wsc" / file)
    assert listed(desk, "problems", "added", "removed") == [(273, 273, 0), (283, 10, 0), (285, 2, 0)]


def test_the_same_problems_make_no_snapshot_but_move_the_source(desk, add):
    assert add(range(3), "2021-01-01").json["is_new"]
    assert not add(range(3), "2022-01-01", name="moved.jsonl").json["is_new"]
    assert listed(desk, "source") == [(str(desk.folder / "moved.jsonl"),)]


def test_a_snapshot_is_never_replaced_and_its_file_mends_it(desk, add):
    add(range(3), "2021-01-01")
    before = desk.contents()
    done = add(range(4), "2021-01-01")
    assert done.code == 2 and "snapshots never change" in done.err
    next(Path("lake/snapshots").iterdir()).write_bytes(b"")
    assert "is damaged" in desk("collection", "diff", "exam").err
    add(range(3), "2021-01-01")
    assert desk.contents() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a/b", "exam.jsonl"], "collection name"),
        (["exam", "absent.jsonl"], "absent.jsonl"),
        (["exam", "scores.csv"], "scores.csv"),
        (["exam", "exam.jsonl", "--date", "01/02/2024"], "write it as 2024-03-31"),
        (["exam", "exam.jsonl", "--date", "2999-01-01"], "the future"),
        (["exam", "http://me:hush@127.0.0.1:1/exam.jsonl"], "password"),
    ],
)
def test_bad_input_leaves_the_lake_untouched(desk, arguments, message):
    desk.problems(2)
    done = desk("collection", "add", *arguments)
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert message in done.err and "hush" not in done.err
    assert not Path("lake").exists()
