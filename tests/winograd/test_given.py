import json
import math
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.errors import InputError
from winohunt.winograd.given import read_given_scores, read_given_texts
from winohunt.winograd.problems.reading import read_collection
from winohunt.winograd.tables import GIVEN_SCORES, GIVEN_TEXTS, PROBLEMS, ProblemRow

HEADER = "position,score_0,score_1,score_2\n"


def tables(candidates, ids):
    """The labels table has no label column, so a reader that looked at one would fail."""
    return {
        "problems": PROBLEMS.to_arrow(ProblemRow(key, "It fell.", "It", 0, each) for key, each in candidates.items()),
        "labels": pa.table({"position": range(len(ids)), "problem_id": ids}),
    }


# Position 2 repeats position 0.
COLLECTION = tables({"a1": ("jug", "tile"), "b2": ("cup", "pan", "lid")}, ["a1", "b2", "a1"])


def scores(folder, content, kind="log", name="scores.csv"):
    (folder / name).write_text(content)
    table = read_given_scores(folder / name, kind, COLLECTION)
    assert table.schema == GIVEN_SCORES.schema
    return [tuple(row.values()) for row in table.to_pylist()]


def texts(folder, content, name="texts.csv"):
    (folder / name).write_text(content)
    table = read_given_texts(f"file:{folder / name}", COLLECTION)
    assert table.schema == GIVEN_TEXTS.schema
    assert set(table["source"].to_pylist()) <= {f"file:{folder / name}"}
    return [tuple(row.values()) for row in table.drop_columns("source").to_pylist()]


def test_scores_are_found_by_position_or_id_in_any_order_and_format(tmp_path):
    expected = [("a1", 0, -1), ("a1", 1, -2), ("b2", 0, -3), ("b2", 1, 4), ("b2", 2, -5)]
    assert scores(tmp_path, HEADER + "1,-3,4,-5\n0,-1,-2,\n") == expected
    assert scores(tmp_path, "Score 1;score0;Problem ID;score_2\n-2;-1;A1;NaN\n4;-3;b2;-5\n") == expected
    rows = [{"position": 2, "score_0": -1, "score_1": -2, "score_2": None}]
    rows.append({"position": 1, "score_0": -3, "score_1": 4, "score_2": -5})
    assert scores(tmp_path, "\n".join(map(json.dumps, rows)), name="scores.jsonl") == expected
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "scores.parquet")
    assert read_given_scores(tmp_path / "scores.parquet", "log", COLLECTION)["score"].to_pylist() == [-1, -2, -3, 4, -5]


def test_an_id_outranks_a_position(tmp_path):
    found = scores(tmp_path, "problem_id," + HEADER + "b2,0,-3,-4,-5\na1,1,-1,-2,\n")
    assert [score for *_, score in found] == [-1, -2, -3, -4, -5]


@given(digit=st.integers(1, 9), exponent=st.integers(-400, -1) | st.integers(-(10**6), -1))
def test_a_probability_of_any_smallness_survives(tmp_path_factory, digit, exponent):
    content = f"{HEADER}0,{Decimal(f'{digit}e{exponent}')},1\n1,1,1,1\n"
    found = scores(tmp_path_factory.getbasetemp(), content, "probability")
    assert [score for *_, score in found[:2]] == pytest.approx([math.log(digit) + exponent * math.log(10), 0], 1e-12)


@pytest.mark.parametrize(
    ("kind", "row", "message"),
    [
        ("log", "0,nan,-1", "line 3: score_0 is 'nan'; give a finite number"),
        ("log", "0,-1,-inf", "line 3: score_1 is '-inf'; give a finite number"),
        ("log", "0,-1,", "line 3: score_1 is empty or NaN; the problem has 2 candidates"),
        ("log", "0,-1,-2,-3", "line 3: score_2 is one too many"),
        ("log", "0,high,-2", "line 3: score_0 is 'high'; give a number"),
        ("log", "-1,-1,-2", "line 3: the row names no problem"),
        ("log", ",-1,-2", "line 3: the row names no problem"),
        ("log", "0,-1,-2\n2,-2,-1", "line 4: line 3 gives other scores for the same problem"),
        ("log", "3,-1,-2", r"no scores for position 0 \(problem_id a1\) and 1 more; .* positions from 0"),
        ("probability", "0,0,1", "line 3: score_0 is '0'; give a probability above 0"),
        ("probability", "0,-0.1,1", "line 3: score_0 is '-0.1'; .* lm.scores_kind=log"),
        ("probability", "0,0.5,4.5", "line 3: score_1 is '4.5'; give a probability above 0 and at most 1"),
        ("probability", "0,1,inf", "line 3: score_1 is 'inf'; give a finite number"),
        ("probability", "0,1,1e-99999999999999999999", "line 3: score_1 .* give a probability"),
    ],
)
def test_a_bad_score_is_refused_with_its_place(tmp_path, kind, row, message):
    with pytest.raises(InputError, match=f"scores.csv: {message}"):
        scores(tmp_path, f"{HEADER}1,1,1,1\n{row}\n", kind)


def test_repeats_that_differ_by_rounding_give_one_result_in_either_order(tmp_path):
    one, other = "0,-1.00001,-2\n", "2,-1,-2\n"
    start = HEADER + "1,-1,-1,-1\n"
    assert scores(tmp_path, start + one + other) == scores(tmp_path, start + other + one)


def test_probabilities_read_as_logarithms_draw_a_warning(tmp_path, capsys):
    content = HEADER + "0,1e-34,1e-33\n1,0.1,0.2,0.3\n"
    scores(tmp_path, content, "probability")
    assert capsys.readouterr().err == ""
    scores(tmp_path, content, "log")
    assert "lm.scores_kind=probability" in capsys.readouterr().err


def test_texts_collapse_and_carry_an_address_without_a_folder(tmp_path, capsys):
    content = (
        "position,text,url\n0,It broke.,\n2, It\xa0 broke. ,https://example.org/a\n1,It broke.,\n1,,\n9,Beyond.,\n"
    )
    assert texts(tmp_path, content) == [("a1", "It broke.", "https://example.org/a"), ("b2", "It broke.", "texts.csv")]
    assert "ignored 1 row for problems that the collection lacks (the first: line 6" in capsys.readouterr().err
    row = {"problem_id": "b2", "text": "It fell.", "address": "notes:4"}
    assert texts(tmp_path, json.dumps(row), "texts.jsonl") == [("b2", "It fell.", "notes:4")]


def test_texts_for_another_collection_draw_a_warning(tmp_path, capsys):
    assert texts(tmp_path, "problem_id,text\nc3,It fell.\n") == []
    assert "no text for any problem" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("id,text\n0,a\n", "the columns are 'id', 'text'; give"),
        ("position,text\nx,a\n", "line 2: position"),
    ],
)
def test_a_bad_file_of_texts_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=f"texts.csv: .*{message}"):
        texts(tmp_path, content)


@pytest.mark.parametrize(("source", "message"), [("file:", "names no file"), ("file:absent.csv", "no such file")])
def test_a_source_with_no_file_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_given_texts(source, COLLECTION)


@pytest.mark.parametrize(
    ("name", "kind", "right"), [("scores_trinh_le.csv", "probability", 174), ("scores_bert.csv", "log", 173)]
)
def test_the_papers_files_work_with_wsc273(shared_data, capsys, name, kind, right):
    rows = read_collection(next((shared_data / "wsc").glob("*273*"))).rows
    ids = [row.problem.problem_id for row in rows]
    collection = tables({row.problem.problem_id: row.problem.candidates for row in rows}, ids)
    found = read_given_scores(shared_data / "paper" / name, kind, collection)["score"].to_numpy().reshape(-1, 2)
    assert sum(found.argmax(axis=1) == [row.label for row in rows]) == right
    assert "ignored 12 rows" in capsys.readouterr().err
    picked = read_given_texts(f"file:{shared_data / 'paper' / 'texts_picked.jsonl'}", collection).to_pylist()
    assert (picked[0]["problem_id"], picked[0]["address"]) == (ids[0], "texts_picked.jsonl")
