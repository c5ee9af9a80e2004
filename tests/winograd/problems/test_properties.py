import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from winohunt import InputError
from winohunt.winograd.problems.reading import make_problem, read_collection
from winohunt.winograd.problems.record import Problem
from winohunt.winograd.problems.substitution import substitute

TABLES = ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"]
words = st.one_of(
    st.sampled_from(["he", "the", "The", "Al's", "NA", "None", "dogs", "end.", "a\nb", "a\tb", "İz", "😀", "1.0"]),
    st.text("abZéß漢,;|\"'’\\<&", min_size=1, max_size=5),
)
phrases = st.lists(words, min_size=1, max_size=6).map(" ".join)


@st.composite
def problems(draw):
    before, after = draw(st.just("") | phrases.map("{} ".format)), " " + draw(phrases)
    pronoun = draw(st.sampled_from(["he", "She", "it", "her", "his", "their", "_"]))
    candidates = draw(
        st.lists(
            phrases, min_size=2, max_size=4, unique_by=lambda text: " ".join(text.lower().replace("’", "'").split())
        )
    )
    return Problem(before + pronoun + after, pronoun, len(before), tuple(candidates))


def marked(problem):
    return f"{problem.text[: problem.start]}[{problem.pronoun}]{problem.text[problem.end :]}"


@pytest.mark.parametrize("kind", TABLES)
@settings(max_examples=25)
@given(
    st.lists(st.tuples(problems(), st.sampled_from([None, 0, 1]), st.none() | words), min_size=1, max_size=4),
    st.booleans(),
)
def test_a_written_collection_reads_back_the_same(write_table, kind, rows, in_columns):
    records = [
        {"text": marked(problem), "answer": None if label is None else f"({'AB'[label]})", "id": name and f"#{name}#"}
        | (
            {f"candidate{number}": text for number, text in enumerate(problem.candidates, 1)}
            if in_columns
            else {"candidates": list(problem.candidates)}
        )
        for problem, label, name in rows
    ]
    read = read_collection(write_table(records, f"written.{kind}")).rows
    assert [(row.problem, row.label, row.source_id) for row in read] == [
        (problem, label, name and f"#{name}#") for problem, label, name in rows
    ]


@settings(max_examples=300)
@given(*[st.text(st.sampled_from(" \t\ufeff\u200b\u0301\u0323eİß_.") | st.characters(), max_size=6)] * 2)
def test_the_pronoun_stands_at_its_offset_in_any_text(before, after):
    try:
        problem = make_problem(f"{before}[he]{after}", ["Al", "Bo"])
    except InputError as error:
        assert "no character" in str(error) or "only its pronoun" in str(error)
    else:
        assert problem.text[problem.start :].startswith("he")
        kept = "".join(problem.text[: problem.start].split())
        assert "".join(unicodedata.normalize("NFC", before).split()).endswith(kept)


@given(problems())
def test_substitution_changes_only_the_pronoun_s_place(problem):
    after = problem.text[problem.end :]
    for index, candidate in enumerate(problem.candidates):
        filled = substitute(problem, index)
        assert filled.before == problem.text[: problem.start]
        assert filled.after in (after, f"'{after}", f"'s{after}")
        assert filled.mention.strip()
        squeezed = filled.mention.replace(" ", "").upper()
        assert squeezed in candidate.replace(" ", "").upper() or (candidate, squeezed) == ("he", "HIS")


OWN = {"text": "Zoë paid Al as [she] lost.", "candidates": ["Zoë", "Al"], "answer": "A", "id": "1"}
OTHER_LAYOUTS = [
    {"qID": "x-1", "sentence": "Al paid Bo as _ lost.", "option1": "Al", "option2": "Bo", "answer": "1"},
    {"text": "So he lost.", "pronoun": "he", "pronoun_loc": 3, "options": ["Al", "Bo"], "label": 0},
    {"text": "So he lost.", "target": {"span1_text": "Al", "span2_text": "he", "span2_index": 1}, "label": True},
    {"text": "So he lost.", "target": {"span1_text": "Bo", "span2_text": "he", "span2_index": 1}, "label": False},
]
TEXTS = {
    "txt": "Al paid Bo as he lost.\nhe\nAl,Bo\nAl\n\nAl paid Bo as he said he won.\nhe\nAl,Bo\nBo\n",
    "xml": '<?xml version="1.0" encoding="ISO-8859-1"?><collection><schema><text><txt1>So</txt1><pron>he</pron>'
    "<txt2>lost.</txt2></text><answers><answer>Al</answer><answer>Bo</answer></answers>"
    "<correctAnswer>A</correctAnswer></schema></collection>",
}
INSERTS = [
    b"",
    b"\x00",
    b"\xff",
    b"\n",
    b'"',
    b"[",
    b"]",
    b"{}",
    b",",
    b"-",
    b"9" * 30,
    b"null",
    b"\\ud800",
    b"&",
    b"_",
]


@pytest.mark.parametrize("kind", [*TABLES, *TEXTS])
def test_a_mutated_file_is_read_or_refused_in_words(write_table, tmp_path, kind):
    records = [OWN, *OTHER_LAYOUTS] if kind.startswith("json") else [OWN, OWN]
    clean = TEXTS[kind].encode() if kind in TEXTS else write_table(records, f"clean.{kind}").read_bytes()
    path, chance, refused = tmp_path / f"mutated.{kind}", random.Random(kind), 0
    for _ in range(150):
        at = chance.randrange(len(clean))
        path.write_bytes(clean[:at] + chance.choice(INSERTS) + clean[at + chance.choice([0, 1, 1, 2, 8, 10**6]) :])
        try:
            rows = read_collection(path).rows
        except InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
        else:
            assert all(row.problem.text[row.problem.start :].startswith(row.problem.pronoun) for row in rows)
    assert refused


@settings(max_examples=200)
@given(
    st.sampled_from([OWN | {"pronoun": "she", "start": 15}, *OTHER_LAYOUTS]),
    st.data(),
    st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | words, st.lists, max_leaves=3),
)
def test_any_value_in_any_column_is_read_or_refused_in_words(write_table, record, data, value):
    column = data.draw(st.sampled_from(sorted(record)))
    try:
        assert read_collection(write_table([OWN, record | {column: value}])).rows[0].label == 0
    except InputError as error:
        assert ": line 2: " in str(error)
