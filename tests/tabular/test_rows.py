import pytest

from winohunt.tabular import Row, RowError


def row(cell):
    return Row("line 1", {"a": cell})


@pytest.mark.parametrize(
    "cell", [["Al", " Bo's"], '["Al", "Bo\'s"]', "['Al', \"Bo's\"]", "['Al'\n 'Bo\\'s']", "Al | Bo's"]
)
def test_a_list_reads_the_same_however_it_was_written(cell):
    assert row(cell).texts("a") == ["Al", "Bo's"]


@pytest.mark.parametrize(("cell", "key"), [(7.0, "7"), ("7.0", "7"), ("007", "007"), ("\u200b 7.10\xa0", "7.10")])
def test_a_key_loses_only_what_a_spreadsheet_added(cell, key):
    assert row(cell).key("a") == key


@pytest.mark.parametrize(
    ("read", "cell"),
    [
        (Row.integer, "1,000"),
        (Row.integer, 1.5),
        (Row.integer, "1.5E+00"),
        (Row.number, "0,5"),
        (Row.text, ["Al"]),
        (Row.text, "\ud800"),
        (Row.texts, "[Al, Bo]"),
    ],
)
def test_a_doubtful_cell_is_refused(read, cell):
    with pytest.raises(RowError, match=r"^a "):
        read(row(cell), "a")


def test_numbered_columns_sort_by_number():
    assert Row("", dict.fromkeys(["a_10", "a_2", "a_x", "b_1"])).numbered("a") == {2: "a_2", 10: "a_10"}


@pytest.mark.parametrize(("cell", "number"), [("1E+00", 1), ("0.00E+00", 0), ("2,74E+02", 274), ("-1e+00", -1)])
def test_a_spreadsheet_s_scientific_notation_is_a_whole_number(cell, number):
    assert row(cell).integer("a") == number
