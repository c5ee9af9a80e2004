import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.comve.reading import read_examples
from winohunt.errors import InputError

PAIRS = "id,sent0,sent1\n7,He ate soup.,He ate nails.\n3,She wore a lake.,She wore a hat.\n"
REASONS = "id,FalseSent,OptionA,OptionB,OptionC\n7,He ate nails.,Nails are grey.,Nails are no food.,He was hungry.\n"


@pytest.fixture
def read(tmp_path):
    def run(data, answers=None, name="data.csv", **options):
        (tmp_path / name).write_text(data, newline="")
        if answers is not None:
            (tmp_path / "answers.csv").write_text(answers, newline="")
        return read_examples(tmp_path / name, None if answers is None else tmp_path / "answers.csv", **options)

    return run


@pytest.mark.parametrize("subtask", "ABC")
@pytest.mark.parametrize(
    ("data", "answers", "count"),
    [
        ("train/subtask{}_data_all", "train/subtask{}_answers_all", 10_000),
        ("dev/subtask{}_dev_data", "dev/subtask{}_gold_answers", 997),
    ],
)
def test_the_official_files_read_as_the_csv_module_reads_them(shared_data, subtask, data, answers, count):
    data, answers = (shared_data / "comve" / f"{each.format(subtask)}.csv" for each in (data, answers))
    found = read_examples(data, answers)
    gold = {key: cells for key, *cells in csv.reader(answers.read_text("utf-8").splitlines())}
    assert (found.subtask, len(found.rows)) == (subtask, count)
    for row in found.rows:
        if subtask == "C":
            assert len(row.references) == sum(bool(each.strip()) for each in gold[row.source_id])
        else:
            assert [{"A": "01", "B": "ABC"}[subtask][row.label]] == gold[row.source_id]


@pytest.mark.parametrize(
    "answers",
    [
        "3,0\n7,1\n",
        "\ufeff7,1\r\n\r\n3,0",
        "7;1\n3;0\n",
        "7.0\t1.0\n3.0\t0.0\n",
        "id,label\n3,0\n7,1\n",
        "Gold\nAnswer,ID\nB,7\nShe wore a lake.,3\n",
    ],
)
def test_answers_join_by_id_however_they_are_saved(read, answers):
    assert [(row.source_id, row.label) for row in read(PAIRS, answers).rows] == [("7", 1), ("3", 0)]


@pytest.mark.parametrize(
    ("data", "answers", "message"),
    [
        (PAIRS, "7,1\n", r"answers.csv: no answer for id '3' \(.*data.csv, line 3\)"),
        (PAIRS, "", "no answer for id '7' .*nor for 1 more"),
        (PAIRS, "7,1\n3,0\n7,1\n", "answers.csv: line 3: id '7' repeats line 1"),
        (PAIRS, "7,1\n3,0\n9,1\n", "line 3: id '9' is not in"),
        (PAIRS, "7,1\n3,\n", "line 2: id '3' has no answer"),
        (PAIRS, "7,2\n3,0\n", "line 1: label '2', but there are two"),
        (PAIRS + "7,A b.,C d.\n", None, "data.csv: line 4: id '7' repeats line 2"),
        (PAIRS + ",A b.,C d.\n", None, "line 4: only one of this row and line 2 has an id"),
        (PAIRS + "8,A b.,\n", None, "line 4: statement 2 is empty"),
        ("sent0,sent1\nA b.,C d.\n", "0,1\n", "the rows have no ids"),
        ("id,sent0,sent1,label\n1,A b.,C d.,0\n", "1,1\n", "differs from the one beside the problem"),
        ("sent0,sent1,label,answer\nA b.,C d.,0,B\n", None, "answer 'B' and label '0' differ"),
        ("sent0,sent1,sent2\nA.,B.,C.\n", None, "all hold statements"),
        ("statement,reason1,reason2\nA b.,C d.,\n", None, "the reasons number 1"),
        ("statement,answer\nA b.,yes\n", None, "answer 'yes' is no verdict; give 1 or 'against common sense'"),
        ("statement,answer,label\nA b.,makes sense,1\n", None, "differ; keep one"),
        ("id,sent0,sent1\n", None, "holds no problems"),
        ("id,one,two\n1,A b.,C d.\n", None, "the columns are 'id', 'one', 'two'; give"),
        (f"statement\n{'word ' * 2001}\n", None, "past the limit of 2,000 words"),
    ],
)
def test_bad_input_names_its_place(read, data, answers, message):
    with pytest.raises(InputError, match=message):
        read(data, answers)


@pytest.mark.parametrize(
    "table",
    [
        "Statement 1;Statement 2;Answer\nHe ate soup.;He ate nails.;2\n",
        "sentence_b,sentence_a,label\nHe ate nails.,He ate soup.,1\n",
        "sent0,sent1,answer\n He ate soup. ,He ate nails.,1\n",
        "statement1,statement2,answer\nHe ate soup.,He ate nails.,he ate nails.\n",
    ],
)
def test_a_users_table_gives_the_official_problem(read, table):
    (row,) = read(table).rows
    assert (row.problem, row.label) == (read(PAIRS).rows[0].problem, 1)


def test_reasons_may_be_columns_or_a_list(read, tmp_path):
    (official,) = read(REASONS, "7,B\n").rows
    record = {"id": 7, "statement": "He ate nails.", "reasons": official.problem.candidates, "answer": 2}
    assert read(json.dumps(record), name="a.txt", format="jsonl").rows == (official,)
    book = openpyxl.Workbook()
    book.active.append(["id", "Statement", "Reason 1", "Reason 2", "Reason 3", "Reason 4", "Answer"])
    book.active.append([7, "He ate nails.", *official.problem.candidates, None, "b"])
    book.save(tmp_path / "a.xlsx")
    assert read_examples(tmp_path / "a.xlsx").rows == (official,)


def test_the_official_column_of_a_statement_alone_is_subtask_c(read):
    (row,) = read("id,FalseSent\n1,He ate nails.\n", '1,"No food; hard, too.",,They hurt.\n').rows
    assert (row.problem.subtask, row.label, row.references) == ("C", None, ("No food; hard, too.", "They hurt."))


@pytest.mark.parametrize(
    ("data", "answers", "subtask", "label"),
    [
        ("id,FalseSent\n1,A b.\n", None, "C", None),
        ("statement\nA b.\n", None, "S", None),
        ("text,label\nA b.,1\n", None, "S", 1),
        ("sentence,answer\nA b.,Makes sense\n", None, "S", 0),
        ("id,statement\n1,A b.\n", "1,1\n", "S", 1),
        ("id,statement\n1,A b.\n", "1,against common sense\n", "S", 1),
        ("statement,reference1\nA b.,Hard.\n", None, "C", None),
        ("statement,answer\nA b.,It is no food.\n", None, "C", None),
        ("id,statement\n1,A b.\n", "1,It is no food.,It is hard.,\n", "C", None),
        ("id,statement\n1,A b.\n", "id,reference1\n1,Hard.\n", "C", None),
    ],
)
def test_single_statements_are_judged_unless_the_file_asks_for_reasons(read, data, answers, subtask, label):
    (row,) = read(data, answers).rows
    assert (row.problem.subtask, row.problem.text, row.label) == (subtask, "A b.", label)


def test_one_file_holds_one_subtask(read):
    with pytest.raises(InputError, match="line 2: this is subtask S, unlike line 1"):
        read('{"sent0": "A.", "sent1": "B."}\n{"statement": "A."}\n', name="mixed.jsonl")


def test_doubtful_rows_are_kept_with_a_warning(read):
    assert "line 4 has equal candidates" in read(PAIRS + "8,Same.,Same.\n").warnings[0]
    assert "line 3 has an empty reason" in read(REASONS + "8,A b.,,C.,D.\n").warnings[0]
    assert "the column 'gold'" in read("sent0,sent1,gold\nA.,B.,1\n").warnings[0]
    assert not read(PAIRS).warnings


TEXTS = st.text("ab ,;\"'\n\té", max_size=8).map(lambda middle: f"x{middle}y")


@given(st.lists(st.tuples(TEXTS, TEXTS, st.integers(0, 1)), min_size=1, max_size=6), st.randoms())
def test_any_pairs_read_back_whatever_the_answers_order(tmp_path_factory, rows, chance):
    folder = tmp_path_factory.mktemp("pairs")
    with (folder / "a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "sent0", "sent1"), *((key, *row[:2]) for key, row in enumerate(rows))])
    answers = [f"{key},{row[2]}" for key, row in enumerate(rows)]
    chance.shuffle(answers)
    (folder / "b.csv").write_text("\n".join(answers))
    found = read_examples(folder / "a.csv", folder / "b.csv").rows
    assert [(*each.problem.candidates, each.label) for each in found] == rows


def test_sen_making_s_answers_are_read(shared_data):
    folder, name = shared_data.parent / "formats", "sense_making_answers.jsonl"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))[name]["problems"]
    found = [(row.problem.text, list(row.problem.candidates), row.label) for row in read_examples(folder / name).rows]
    assert found == [(each["text"], each["candidates"], each["label"]) for each in expected]


def test_other_headings_can_be_named(tmp_path):
    (tmp_path / "mine.csv").write_text("Left,Right,Gold\nA b.,C d.,2\n")
    headings = {"statement1": "Left", "statement2": "Right", "answer": "Gold"}
    (row,) = read_examples(tmp_path / "mine.csv", headings=headings).rows
    assert (row.problem.candidates, row.label) == (("A b.", "C d."), 1)
