import math

import pandas as pd
import pytest

import winohunt

SILLY, SOUND = "ann eats nails.", "ann eats rice."


@pytest.fixture
def options(world):
    return {"overrides": {"models.a": world.model("A")}, "lake": world.folder / "no-lake"}


def test_a_frame_of_pairs_is_answered_on_its_own_index(world, options):
    frame = pd.DataFrame({"Left": [SILLY, SOUND, SILLY], "sent1": [SOUND, SILLY, SOUND], "label": [0, 0, None]})
    found = winohunt.comve.solve_all(frame.set_axis(list("xyz")), columns={"sent0": "Left"}, **options)
    assert found["answer"].to_dict() == {"x": 0, "y": 1, "z": 0}
    assert found["candidate"].tolist() == [SILLY] * 3
    assert found["is_correct"].tolist() == [True, False, pd.NA]
    assert str(world.model("A")) in found["model"]["x"]
    assert found["confidence"]["y"] == pytest.approx(winohunt.comve.solve(SOUND, SILLY, **options).confidence, abs=0.01)
    assert not options["lake"].exists()


def test_single_statements_get_a_verdict_each(options):
    found = winohunt.comve.solve_all([SILLY, SOUND], **options)
    assert found["candidate"].tolist() == ["against common sense", "makes sense"]
    assert (
        found["answer"].tolist() == [winohunt.comve.solve(each, **options).answer for each in (SILLY, SOUND)] == [1, 0]
    )


def test_the_html_form_keeps_markup_as_text(options):
    html = winohunt.comve.solve(f"<b>{SILLY}", SOUND, **options)._repr_html_()
    assert f"&lt;b&gt;{SILLY}" in html and "Against common sense: " in html and "<b>" not in html


def test_bad_input_is_named_before_any_model_is_loaded():
    with pytest.raises(winohunt.InputError, match=r"^row 1: statement 2 is empty"):
        winohunt.comve.solve_all([(SILLY, SOUND), (SILLY, math.nan)])
    with pytest.raises(winohunt.InputError, match="the statement is empty"):
        winohunt.comve.solve(math.nan)
    with pytest.raises(winohunt.InputError, match="`why` needs single statements"):
        winohunt.comve.solve_all([(SILLY, SOUND)], why=True)
