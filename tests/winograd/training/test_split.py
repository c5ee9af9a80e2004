import json

from winohunt.winograd.problems.reading import read_collection
from winohunt.winograd.training.split import split_training


def collection(tmp_path, name, *rows):
    lines = (
        json.dumps({"text": text, "candidates": ["the crate", "the shelf"], "answer": answer, "group": group})
        for text, answer, group in rows
    )
    (tmp_path / name).write_text("\n".join(lines))
    return read_collection(tmp_path / name)


def twins(count):
    for number in range(count):
        for word, answer in (("heavy", "A"), ("weak", "B")):
            yield f"Crate {number} broke shelf {number} since [it] was {word}.", answer, str(number)


def test_twins_stay_together_and_pooling_a_file_twice_changes_nothing(tmp_path):
    rows = collection(tmp_path, "train.jsonl", *twins(300))
    split = split_training([rows], [])
    parts = [{row.group_id for row in part} for part in (split.train, split.fit, split.choose)]
    assert sum(map(len, parts)) == len(set().union(*parts)) == 300
    assert 220 < len(parts[0]) < 260 and min(map(len, parts)) > 15
    assert split_training([rows, rows], []) == split


def test_rows_like_an_evaluation_problem_or_with_conflicting_labels_are_dropped(tmp_path):
    texts = "The crate fell off the shelf since [it] was tilted.", "The crate hid the shelf as [it] was wide."
    train = collection(tmp_path, "train.jsonl", (texts[0], "B", "x"), (texts[1], "A", "y"), (texts[1], "B", "y"))
    exam = collection(tmp_path, "exam.jsonl", ("The crate fell off the shelf since [it] was round.", "A", "z"))
    assert (split_training([train], []).dropped, split_training([train], [exam]).dropped) == (1, 2)
