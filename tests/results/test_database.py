import csv
import io
import json
import sys

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import winohunt
from winohunt.results.exports import write_csv, write_json

TEXTS = """SELECT position, text, candidates[2] AS second, -confidence AS negative
FROM predictions JOIN problems USING (problem_id) ORDER BY 1"""


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_table_s_name_is_one_version_s_and_all_is_every_one_s(lake):
    sql = "SELECT (SELECT count(*) FROM predictions) AS own, (SELECT count(*) FROM all_predictions) AS every"
    assert lake("query", sql, "--json").json == [{"own": 12, "every": len(lake.frame("predictions"))}]
    assert lake("query", sql, "--json", "--version", "odd/hunted").json[0]["own"] == 3
    views = {row["name"] for row in lake("query", "SHOW TABLES", "--json").json}
    assert views >= {start + file.stem for file in lake.path.glob("versions/*/*.parquet") for start in ("", "all_")}


def test_every_format_holds_the_same_rows(lake, tmp_path):
    sql = "SELECT position, confidence, is_correct, knowledge_answer FROM predictions ORDER BY 1"
    expected = lake.frame("predictions", "sample/fast")[["position", "confidence", "is_correct", "knowledge_answer"]]
    for name, read in {"a.csv": pd.read_csv, "a.json": pd.read_json, "new/a.parquet": pd.read_parquet}.items():
        assert lake("query", sql, "--version", "sample/fast", "--output", tmp_path / name).code == 0
        pd.testing.assert_frame_equal(read(tmp_path / name).astype(float), expected.astype(float))
    assert (
        lake("query", sql, "--version", "sample/fast", "--format", "csv").out
        == (tmp_path / "a.csv").read_bytes().decode()
    )


def test_json_has_every_type_and_loses_no_column(lake):
    sql = "SELECT 1 AS a, 2 AS a, sum(position), 'nan'::DOUBLE, DATE '2020-01-02', {'k': [1.5]} FROM labels"
    assert list(lake("query", sql, "--json").json[0].values()) == [1, 2, 66, None, "2020-01-02", {"k": [1.5]}]
    assert len(lake("query", "PIVOT predictions ON answer USING count(*) GROUP BY label", "--json").json) == 3


def test_a_long_result_is_cut_in_a_table_and_whole_in_a_file(lake):
    done = lake("query", "FROM range(1000)")
    assert (len(done.out.splitlines()), "200 of 1,000 rows" in done.err) == (202, True)
    assert len(lake("query", "FROM range(1000)", "--json").json) == 1000


def test_text_stays_text_in_a_spreadsheet_and_in_the_terminal(lake, monkeypatch):
    rows = list(csv.DictReader(io.StringIO(lake("query", TEXTS, "--version", "odd/hunted", "--format", "csv").out)))
    assert (rows[1]["text"][:5], rows[1]["second"], rows[1]["negative"][0]) == ("'=1+1", "'@fox", "-")
    assert "\x1b" in rows[2]["text"]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for format in ("table", "csv", "json"):
        out = lake("query", TEXTS, "--version", "odd/hunted", "--format", format).out
        assert ("\x1b[2J" in out, "[red]" in out) == (False, True)


@given(st.lists(st.text(st.sampled_from("=+-@ \t\r\n,\"'aé😀")), min_size=1, max_size=4))
def test_no_cell_of_a_csv_is_a_formula_and_json_changes_nothing(texts):
    table, as_csv, as_json = pa.table({"=a": texts, "b": texts}), io.BytesIO(), io.BytesIO()
    write_csv(table.to_reader(), as_csv)
    write_json(table.to_reader(), as_json)
    cells = [cell for cell, _ in csv.reader(io.StringIO(as_csv.getvalue().decode(), newline=""))]
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
    assert all(cell in (text, f"'{text}") for cell, text in zip(cells, ["=a", *texts], strict=True))
    assert json.loads(as_json.getvalue()) == table.to_pylist()


@pytest.mark.parametrize(
    "sql",
    [
        "COPY labels TO '{folder}/out.csv'",
        "WITH x AS (COPY labels TO '{folder}/out.csv') SELECT 1",
        "WITH x AS (COPY labels TO 'lake:///lake.json') SELECT 1",
        "EXPLAIN ANALYZE COPY labels TO '{folder}/lake/lake.json'",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        "DELETE FROM versions",
        "ATTACH '{folder}/new.db'",
        "FROM read_text('{folder}/private.txt')",
        "FROM read_text('lake:///../private.txt')",
    ],
)
def test_a_query_writes_nothing_and_reads_only_the_lake(lake, tmp_path, sql):
    copy = lake.copy(tmp_path / "lake")
    (tmp_path / "private.txt").write_text("mine alone")
    before = files_of(tmp_path)
    done = copy("query", sql.format(folder=tmp_path))
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert files_of(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["leaderbord"], "did you mean 'leaderboard'"),
        (["SELECT confidenc FROM predictions"], '"confidence"'),
        (["SELECT text::INT FROM problems"], "Conversion Error"),
        (["SELECT (CASE WHEN range = 3000000 THEN 'x' ELSE '1' END)::INT FROM range(4000000)"], "Conversion Error"),
        (["SELEC 1"], "syntax error"),
        (["absent.sql"], "check the path"),
        (["funnel", "--format", "parquet"], "give --output"),
        (["funnel", "--output", "a.xlsx"], "end its name in"),
    ],
)
def test_a_mistake_gets_one_line(lake, arguments, message):
    done = lake("query", *arguments)
    assert (done.code, message in done.err, done.err.count("\n")) == (2, True, 1)


def test_an_output_replaces_neither_the_lake_s_files_nor_a_good_file_with_a_bad_one(lake, tmp_path):
    copy = lake.copy(tmp_path / "lake")
    (tmp_path / "a.csv").write_text("earlier")
    before = files_of(tmp_path)
    assert copy("query", "SELECT text::INT FROM problems", "--output", tmp_path / "a.csv").code == 2
    for own in (f"versions/{lake.id('latest')}/labels.parquet", "lake.json"):
        assert copy("query", "funnel", "--output", copy.path / own).code == 2
    assert files_of(tmp_path) == before


def test_a_file_of_sql_is_read_as_windows_saves_it(lake, tmp_path):
    (tmp_path / "mine.sql").write_bytes("\ufeff-- Zoë\r\nSELECT count(*) AS n\r\nFROM problems;\r\n".encode())
    assert lake("query", tmp_path / "mine.sql", "--json").json == [{"n": 12}]


def test_without_a_query_the_analyses_are_listed(lake):
    assert "leaderboard" in [row["name"] for row in lake("query", "--json").json]
    assert "95% interval" in lake("query").out


def test_open_lake_gives_any_table_as_a_frame(lake, tmp_path):
    opened = winohunt.open_lake(lake.path)
    for name in opened.tables("sample/fast"):
        assert opened.table(name, "sample/fast").shape == lake.frame(name, "sample/fast").shape
    rows = opened.table("predictions", "grown/given")
    assert (rows.is_correct.dtype, rows.label.dtype, rows.label.count()) == ("boolean", "Int64", 10)
    assert list(opened.versions().version) == [each.id for each in lake.catalogue.versions]
    assert opened.query("SELECT sum(position) AS total FROM labels").total.dtype == "Int64"
    with pytest.raises(winohunt.InputError, match="it has problems, labels"):
        opened.table("prediction")
    with pytest.raises(winohunt.InputError, match="no version is published"):
        winohunt.open_lake(tmp_path)
