"""The makers' files, each held against a plain reading of its own bytes."""

import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import asdict

import pytest

from winohunt import InputError
from winohunt.winograd.problems.reading import read_collection
from winohunt.winograd.problems.twins import group_ids

WSC = "wsc/WSCollection-2019-285.xml"


def letters(text):
    return re.sub(r"\s|Â", "", text)


def groups_of(keys):
    groups = defaultdict(list)
    for position, key in enumerate(keys):
        groups[key].append(position)
    return sorted(groups.values())


@pytest.mark.parametrize(
    ("name", "count", "groups"),
    [
        ("wsc/WSCollection-2016-273.xml", 273, 136),
        ("wsc/WSCollection-2017-283.xml", 283, 141),
        (WSC, 285, 142),
        ("wsc/WSCollection-edited-285.xml", 285, 142),
        ("pdp60/PDPChallenge2016.xml", 60, 60),
    ],
)
def test_xml_gives_each_schema_s_pronoun_candidates_and_label(shared_data, name, count, groups):
    rows = read_collection(shared_data / name).rows
    schemas = (shared_data / name).read_text("latin-1").split("<schema>")[1:]
    assert len(rows) == count
    assert len({row.group_id for row in rows}) == groups
    for row, schema in zip(rows, schemas, strict=True):
        fields = {
            tag: [letters(field) for field in re.findall(f"<{tag}>(.*?)</{tag}>", schema, re.DOTALL)]
            for tag in ("txt1", "pron", "txt2", "answer", "correctAnswer")
        }
        problem = row.problem
        assert letters(problem.text[: problem.start]) == fields["txt1"][0]
        assert problem.text[problem.start : problem.end] == problem.pronoun == fields["pron"][0]
        assert letters(problem.text[problem.end :]) == fields["txt2"][0]
        assert list(map(letters, problem.candidates)) == fields["answer"]
        assert "ABCDE"[row.label] == fields["correctAnswer"][0][0]
        assert "Â" not in problem.text


def test_wsc_has_neighbouring_pairs_and_one_triple_in_any_order(shared_data):
    rows = read_collection(shared_data / WSC).rows
    pairs = [[first, first + 1] for first in (*range(0, 252, 2), *range(255, 285, 2))]
    assert groups_of(row.group_id for row in rows) == sorted([*pairs, [252, 253, 254]])
    shuffled = random.Random(0).sample([row.problem for row in rows], len(rows))
    assert group_ids(shuffled) == {row.problem: row.group_id for row in rows}


def test_wsc_keeps_its_rows_as_it_grows(shared_data):
    rows = read_collection(shared_data / WSC).rows
    assert read_collection(shared_data / "wsc/WSCollection-2016-273.xml").rows == rows[:273]
    assert len({row.problem.problem_id for row in rows}) == 285


@pytest.mark.parametrize(
    ("name", "count"), [("dev", 1267), ("train_s", 640), ("train_l", 10234), ("train_debiased", 9248)]
)
def test_winogrande(shared_data, name, count):
    path = shared_data / "winogrande" / f"{name}.jsonl"
    rows, records = read_collection(path).rows, list(map(json.loads, path.read_text().splitlines()))
    assert len(rows) == count
    for row, record in zip(rows, records, strict=True):
        sentence = record["sentence"].strip().replace("\xa0", " ")
        assert (row.problem.text, row.problem.start) == (sentence, sentence.index("_"))
        assert row.problem.candidates == (record["option1"], record["option2"])
        assert (row.label + 1, row.source_id) == (int(record["answer"]), record["qID"])
    assert groups_of(row.group_id for row in rows) == groups_of(record["qID"][:-2] for record in records)


def test_the_text_alone_finds_winogrande_s_twins(shared_data):
    rows = read_collection(shared_data / "winogrande/dev.jsonl").rows
    found = group_ids(row.problem for row in rows)
    assert groups_of(found[row.problem] for row in rows) == groups_of(row.group_id for row in rows)


@pytest.mark.parametrize(("name", "count", "guessed"), [("train", 1322, 37), ("test", 564, 14)])
def test_dpr(shared_data, name, count, guessed):
    path = shared_data / "dpr" / f"{name}.c.txt"
    collection, lines = read_collection(path), [line.strip() for line in path.read_text().splitlines()]
    assert len(collection.rows) == count
    for index, row in enumerate(collection.rows):
        text, pronoun, _, answer = lines[5 * index : 5 * index + 4]
        assert (row.problem.text, row.problem.candidates[row.label]) == (text, answer)
        assert re.compile(rf"\b{pronoun}\b", re.IGNORECASE).match(text, row.problem.start)
    assert set(Counter(row.group_id for row in collection.rows).values()) == {2}
    assert f"more than once ({guessed}," in collection.warnings[0]


def test_every_small_case_gives_what_is_expected(shared_data):
    cases = shared_data.parent / "cases"
    expected = json.loads((cases / "expected.json").read_text("utf-8"))
    assert {path.name for path in cases.iterdir()} == {*expected, "expected.json"}
    for name, outcome in expected.items():
        if "refused" in outcome:
            with pytest.raises(InputError, match=re.escape(f"{name}: {outcome['refused']}")):
                read_collection(cases / name)
            continue
        assert [
            [row.problem.text, row.problem.pronoun, row.problem.start, list(row.problem.candidates), row.label]
            for row in read_collection(cases / name).rows
        ] == [
            [each[key] for key in ("text", "pronoun", "start", "candidates", "label")] for each in outcome["problems"]
        ]


def test_every_further_layout_gives_what_is_expected(shared_data):
    folder = shared_data.parent / "formats"
    for name, outcome in json.loads((folder / "expected.json").read_text("utf-8")).items():
        if "refused" in outcome:
            with pytest.raises(InputError, match=re.escape(outcome["refused"])):
                read_collection(folder / name)
        elif "reader" not in outcome:
            rows = read_collection(folder / name).rows
            found = [asdict(row.problem) | {"label": row.label} for row in rows]
            assert json.loads(json.dumps(found)) == outcome["problems"], name
            assert len({row.group_id for row in rows}) == outcome.get("groups", len(rows)), name
