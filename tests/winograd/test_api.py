"""The Python interface, on the real stages. Scores are given, so that no model is loaded."""

import dataclasses
import math

import numpy as np
import pandas as pd
import pytest

import winohunt
from winohunt import InputError
from winohunt.winograd.solving import Evidence

TEXTS = [f"Al paid Bo as [he] {verb}." for verb in ("lost", "won", "left")]
NAMES = ["Al", "Bo"]


@pytest.fixture
def scored(tmp_path, monkeypatch):
    """Overrides under which each position gets the given answer."""
    monkeypatch.chdir(tmp_path)

    def overrides(*answers):
        lines = (f"{at},{-1 - answer},{-2 + answer}\n" for at, answer in enumerate(answers))
        (tmp_path / "scores.csv").write_text("position,score_0,score_1\n" + "".join(lines))
        return {"lm.scores": tmp_path / "scores.csv", "hunt.sources": []}

    return overrides


def test_a_frame_is_answered_on_its_own_index_and_no_lake_is_made(scored, tmp_path):
    frame = pd.DataFrame(
        {"Passage": [*TEXTS, TEXTS[0]], "candidates": [np.array(NAMES)] * 4, "label": pd.array([0, 0, None, 1])},
        index=pd.Index(["x", "y", "y", "z"], name="key"),
    )
    found = winohunt.solve_all(frame, columns={"text": "Passage"}, overrides=scored(0, 1, 1, 0))
    assert found.index.identical(frame.index)
    assert found["answer"].tolist() == found["lm_answer"].tolist() == [0, 1, 1, 0]
    assert found["candidate"].tolist() == ["Al", "Bo", "Bo", "Al"]
    assert found["is_correct"].tolist() == [True, False, pd.NA, False]
    assert found["knowledge_answer"].isna().all() and found["evidence"].tolist() == [[]] * 4
    assert found["confidence"].between(0.5, 1, inclusive="neither").all()
    assert found["model"].str.endswith("scores.csv").all()
    assert not (tmp_path / "lake").exists()


def test_every_kind_of_rows_gives_the_same_answers(scored, tmp_path):
    records = [{"text": text, "candidates": NAMES} for text in TEXTS]
    pd.DataFrame(records).to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
    rows = winohunt.read_problems(tmp_path / "rows.jsonl")
    blanks = ({"sentence": text.replace("[he]", "_"), "option1": "Al", "option2": "Bo"} for text in TEXTS)
    for given in (records, rows, blanks, [(text, NAMES) for text in TEXTS], pd.DataFrame(records).itertuples()):
        assert winohunt.solve_all(given, overrides=scored(1, 0, 1))["candidate"].tolist() == ["Bo", "Al", "Bo"]
    assert [each.answer for each in winohunt.solve(rows, overrides=scored(1, 0, 1))] == [1, 0, 1]
    for one in (rows[1], rows[1].problem, records[1], pd.DataFrame(records).iloc[1]):
        assert winohunt.solve(one, overrides=scored(1)).text == "Al paid Bo as he won."


def test_no_rows_give_an_empty_frame_with_the_columns():
    found = winohunt.solve_all(pd.DataFrame({"text": []}))
    assert found.empty and {"answer", "candidate", "evidence"} <= set(found.columns)


def test_a_row_that_its_layout_leaves_out_has_no_answer(scored):
    rows = [{"statement": text, "pronoun": "he", "options": NAMES} for text in ("She won.", "So he won.")]
    with pytest.warns(UserWarning, match="row 0: 'he' is no word"):
        assert winohunt.solve_all(rows, overrides=scored(1))["answer"].tolist() == [pd.NA, 1]


@pytest.mark.parametrize("missing", [math.nan, None, pd.NA])
@pytest.mark.parametrize("column", ["text", "candidate2"])
def test_a_missing_value_is_named_by_its_row(missing, column):
    frame = pd.DataFrame({"text": TEXTS, "candidate1": "Al", "candidate2": "Bo"}, index=[7, 8, 9], dtype=object)
    frame.loc[8, column] = missing
    with pytest.raises(InputError, match=r"^row 1 \(index 8\): (the text is empty|fewer than two candidates)"):
        winohunt.solve_all(frame)
    with pytest.raises(InputError, match=r"(the text|candidate 2) is empty"):
        winohunt.solve(frame.loc[8, "text"], frame.loc[8, ["candidate1", "candidate2"]])


def test_unknown_columns_are_refused_with_the_argument_that_names_them():
    with pytest.raises(InputError, match=r"""keys are 'story', 'candidates'.*columns=\{"text": "HEADING"\}"""):
        winohunt.solve_all([{"story": TEXTS[0], "candidates": NAMES}])
    with pytest.raises(InputError, match="give a DataFrame"):
        winohunt.solve_all("problems.csv")


@pytest.mark.parametrize("place", [{"pronoun": "he", "start": 25}, {"start": np.int64(25)}])
def test_an_offset_chooses_the_pronoun(scored, place):
    found = winohunt.solve("As he sat, Al told Bo so he won.", NAMES, overrides=scored(1), **place)
    assert (found.pronoun, found.start, found.candidate) == ("he", 25, "Bo")


def test_the_html_form_shows_the_answer_and_keeps_markup_as_text(scored):
    found = winohunt.solve("<b>Al</b> paid Bo as [he] won.", ["<b>Al</b>", "Bo"], overrides=scored(0))
    evidence = Evidence("<img src=x>", "corpus:<i>", "<u>.txt:1", 0, False, 1.0)
    html = dataclasses.replace(found, evidence=(evidence,))._repr_html_()
    assert "<mark>he</mark>" in html and "<strong>&lt;b&gt;Al&lt;/b&gt; (" in html and "scores.csv" in html
    assert "&lt;img src=x&gt;" in html
    assert not any(tag in html for tag in ("<b>", "<img", "<i>", "<u>"))


def test_the_package_lists_its_interface_and_its_version():
    assert [name for name in dir(winohunt) if not name.startswith("_")] == sorted(winohunt.__all__)
    assert all(getattr(winohunt, name) for name in winohunt.__all__)
    assert winohunt.__version__[0].isdigit()
