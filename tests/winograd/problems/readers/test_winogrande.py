import pytest

from winohunt import InputError
from winohunt.winograd.problems.reading import read_collection


def record(ending, **more):
    return {
        "sentence": f"The soup was cooler than the tea as the _ {ending}",
        "option1": "soup",
        "option2": "tea",
    } | more


def test_the_id_s_suffix_is_neither_a_label_nor_part_of_the_group(write_table):
    one, other = read_collection(
        write_table([record("stood.", qID="X-1"), record("boiled.", qID="X-2", answer="")])
    ).rows
    assert (one.label, other.label, one.source_id) == (None, None, "X-1")
    assert one.group_id == other.group_id


def test_without_ids_twins_come_from_the_text(write_table):
    one, other = read_collection(write_table([record("stood."), record("boiled.")], "hub.parquet")).rows
    assert one.group_id == other.group_id


def test_a_second_blank_is_refused(write_table):
    with pytest.raises(InputError, match="line 1: the text has 2 blanks"):
        read_collection(write_table([record("was _.")]))


@pytest.mark.parametrize("ids", [["7", "8", "9"], ["a-1", "b-2", "c-1"], ["wsc-1", "wsc-2", "wsc-3"]])
def test_ids_that_only_number_the_rows_leave_twins_to_the_text(write_table, ids):
    alone = {"sentence": "Al paid Bo as _ lost.", "option1": "Al", "option2": "Bo"}
    records = [
        each | {"qID": name} for each, name in zip([alone, record("stood."), record("boiled.")], ids, strict=True)
    ]
    first, one, other = read_collection(write_table(records)).rows
    assert first.group_id != one.group_id == other.group_id
