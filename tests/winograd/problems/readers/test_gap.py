import pytest

from winohunt.errors import InputError
from winohunt.winograd.problems.reading import read_collection

ROW = {"ID": "g1", "Text": "Al told Bo he knew he won.", "Pronoun": "he", "Pronoun-offset": 19, "A": "Al", "B": "Bo"}


def test_a_row_where_neither_name_is_right_is_kept_unlabelled_and_counted(write_table):
    verdicts = [("TRUE", "FALSE"), ("FALSE", "TRUE"), ("FALSE", "FALSE"), ("", "")]
    rows = [ROW | {"A": f"Al {number}", "A-coref": a, "B-coref": b} for number, (a, b) in enumerate(verdicts)]
    collection = read_collection(write_table(rows, "gap.tsv"))
    assert [(row.problem.start, row.label) for row in collection.rows] == [(19, 0), (19, 1), (19, None), (19, None)]
    (warning,) = collection.warnings
    assert "neither name is right" in warning and warning.endswith("(1, from line 4)")


def test_two_right_names_are_refused(write_table):
    with pytest.raises(InputError, match="line 1: A-coref and B-coref are both true"):
        read_collection(write_table([ROW | {"A-coref": True, "B-coref": True}]))


def test_the_makers_validation_file_is_read_whole(shared_data):
    rows = read_collection(shared_data / "gap" / "gap-validation.tsv").rows
    assert (len(rows), sum(row.label is not None for row in rows)) == (454, 392)
