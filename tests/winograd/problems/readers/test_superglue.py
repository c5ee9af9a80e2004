import pytest

from winohunt import InputError
from winohunt.winograd.problems.reading import read_collection
from winohunt.winograd.problems.record import Problem

TEXT = "Raj told Tom he was late, so he thanked him."


def asked(candidate, label, index=7, pronoun="he", text=TEXT):
    spans = {"span1_text": candidate, "span1_index": {"Raj": 0, "Tom": 2}[candidate]}
    return {"text": text, **spans, "span2_text": pronoun, "span2_index": index, "label": label, "idx": index}


def nested(record):
    target = {key: value for key, value in record.items() if key.startswith("span")}
    return {"text": record["text"], "target": target, "label": bool(record["label"])}


@pytest.mark.parametrize(("shape", "name"), [(dict, "a.csv"), (dict, "a.parquet"), (nested, "a.jsonl")])
def test_rows_about_one_pronoun_become_a_problem(write_table, shape, name):
    records = [asked("Tom", 1), asked("Raj", 1, 9, "him."), asked("Raj", 0), asked("Tom", 0, 9, "him")]
    collection = read_collection(write_table(list(map(shape, records)), name))
    assert [(row.problem, row.label) for row in collection.rows] == [
        (Problem(TEXT, "he", 29, ("Raj", "Tom")), 1),
        (Problem(TEXT, "him", 40, ("Raj", "Tom")), 0),
    ]
    assert collection.warnings == ()


def test_spacing_and_an_index_that_is_one_short_do_not_part_rows(write_table):
    records = [asked("Raj", -1, 6), asked("Tom", -1, text=TEXT.replace("Tom ", "Tom  "))]
    (row,) = read_collection(write_table(records)).rows
    assert (row.problem.text[row.problem.start :], row.label, row.source_id) == ("he thanked him.", None, "6,7")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([("Raj", 1)], "its pronoun has only one candidate"),
        ([("Raj", 0), ("Tom", 0)], "no candidate is marked right"),
        ([("Raj", 1), ("Tom", 1)], "several candidates are marked right"),
        ([("Raj", 1), ("Raj", 0), ("Tom", 0)], "a candidate is marked both right and wrong"),
    ],
)
def test_rows_that_cannot_be_grouped_are_reported(write_table, labels, cause):
    loose = [asked(candidate, label, 3) for candidate, label in labels]
    collection = read_collection(write_table([asked("Raj", 0), asked("Tom", 1), *loose]))
    assert len(collection.rows) == 1
    assert f"left out ({len(loose)}): line 3: {cause}" in collection.warnings[0]
    with pytest.raises(InputError, match=f"holds no problems.*{cause}"):
        read_collection(write_table(loose))


def test_a_wrong_word_offset_is_refused(write_table):
    with pytest.raises(InputError, match="line 1: word 0 of the text is not 'he'"):
        read_collection(write_table([asked("Raj", 1, 0)]))
