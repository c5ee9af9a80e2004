import re

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from winohunt import InputError
from winohunt.tabular import parse_rows

HEADER = {"is_header": {"name", "score_0"}.issubset, "expected": "name and score_0"}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return save


def cells(path):
    return parse_rows(path, lambda row: (row.place, row.text("name"), row.integer("score_0")), **HEADER)


def test_rows_know_their_line_past_titles_wrapped_cells_and_a_repeated_header(saved):
    path = saved("a.csv", 'A "title\n\nName;Score 0\n"a;\r\nb";1,0\n;\nName;Score 0\nNA\n')
    assert cells(path) == [("line 4", "a;\nb", 1), ("line 8", "NA", None)]


@pytest.mark.parametrize("shape", ["%s", "[%s]", '{"version": 1, "data": [%s]}', "\ufeff[%s]", "%s\n{}"])
def test_json_is_an_object_a_list_a_wrapped_list_or_lines(saved, shape):
    record = '{"Name": "a", "score": {"0": 1.0}}'
    rows = cells(saved("a.json", (shape % record).replace("\n{}", f"\n{record}")))
    assert {row[1:] for row in rows} == {("a", 1)}


def test_every_visible_sheet_with_the_header_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    for title in ("One", "Two", "Old"):
        sheet = workbook.create_sheet(title)
        for row in (["Title"], [None, "Name", "Score0"], [], [None, title, 2.0, "a note beside the table"]):
            sheet.append(row)
    sheet.sheet_state = "hidden"
    workbook.save(tmp_path / "a.xlsx")
    assert cells(tmp_path / "a.xlsx") == [("sheet 'One', row 4", "One", 2), ("sheet 'Two', row 4", "Two", 2)]


def test_parquet_s_missing_values_are_empty_cells(tmp_path):
    pq.write_table(pa.table({"name": ["a", None], "score_0": [1.0, float("nan")]}), tmp_path / "a.parquet")
    assert cells(tmp_path / "a.parquet") == [("row 1", "a", 1), ("row 2", "", None)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "who,points\na,1", "the columns are 'who', 'points'; give name and score_0"),
        ("a.csv", "Autumn, 2024\nwho;points;at\na;1;2", "the columns are 'who', 'points', 'at'; give"),
        ("a.tsv", 'name\tscore_0\n"a\t1\nb"\t2', "line 2: a quotation mark opens a cell that holds a whole further"),
        ("a.csv", "name,score_0,Name\n", "line 1: two columns are named 'name'"),
        ("a.csv", "name,score_0\na,b,1", "line 2: 3 cells under 2 headings"),
        ("a.csv", 'name,score_0\n"a,1\nb,2', "line 2: a cell cannot be read"),
        ("a.jsonl", "[1]", "line 1: not an object"),
        ("a.jsonl", '\n{"name": }', "line 2: not JSON"),
        ("a.jsonl", "[" * 10**5, "too deeply nested"),
        ("a.jsonl", '{"who": 1}', "the keys are 'who'"),
        ("a.json", '{"name": {"0": "a"}, "score_0": {"0": 1}}', 'orient="records"'),
        ("a.xlsx", "name,score_0", "no readable Excel workbook"),
        ("a.parquet", "name,score_0", "no readable Parquet file"),
        ("a.xls", "", "the extension names no table format"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_cause(saved, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{re.escape(message)}"):
        cells(saved(name, content))


def test_what_is_no_readable_file_is_refused_at_once(saved, tmp_path):
    with (tmp_path / "large.csv").open("wb") as sparse:
        sparse.truncate(10**9 + 1)
    for path, cause in [(tmp_path / "large.csv", "1 GB"), (tmp_path, "not a regular"), (tmp_path / "b.csv", "no such")]:
        with pytest.raises(InputError, match=cause):
            cells(path)


def test_a_file_that_no_flag_reaches_is_not_advised_to_use_one(tmp_path):
    (tmp_path / "a.csv").write_bytes("name,score_0\nZoë,1".encode("cp1252"))
    with pytest.raises(InputError, match=r"not UTF-8 text; save it as UTF-8$"):
        cells(tmp_path / "a.csv")


def test_the_first_twenty_bad_rows_are_reported_with_the_count(saved):
    with pytest.raises(InputError) as caught:
        parse_rows(saved("a.csv", "name,score_0\n" + "a,x\nb,1\n" * 25), lambda row: row.integer("score_0"), **HEADER)
    assert re.findall(r"line (\d+)", str(caught.value)) == [str(line) for line in range(2, 42, 2)]
    assert "25 bad rows" in str(caught.value)
    assert str(caught.value).endswith("and 5 more")


def test_quotation_marks_in_a_tsv_file_are_text_unless_they_enclose_a_cell(saved):
    path = saved("a.tsv", 'name\tscore_0\n"Go," she said\t1\n"open\t2\nplain\t3\n"two\n""lines"""\t4\nend\t5\n')
    assert cells(path) == [
        ("line 2", '"Go," she said', 1),
        ("line 3", '"open', 2),
        ("line 4", "plain", 3),
        ("line 5", 'two\n"lines"', 4),
        ("line 7", "end", 5),
    ]
