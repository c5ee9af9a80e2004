"""Plain text and tables without candidates, as collections."""

import pytest
from tests.pipeline import support

from winohunt.errors import InputError
from winohunt.winograd.problems.reading import read_collection

desk = support.desk
STORY = "The jug hit the tile and it broke.\n\nLaura lost her keys.\n\nPeter thanked David because he was grateful.\n"


def test_a_text_gives_a_problem_for_each_ambiguous_pronoun(desk):
    collection = read_collection(desk.write("story.txt", STORY))
    found = [(row.source_id, row.problem.pronoun, set(row.problem.candidates)) for row in collection.rows]
    assert found == [("25", "it", {"the jug", "the tile"}), (str(STORY.rindex("he was")), "he", {"Peter", "David"})]
    assert "'her' at offset 47" in collection.warnings[0]


def test_a_text_is_published_and_a_new_paragraph_keeps_the_other_problems(desk):
    arguments = "run", desk.write("story.md", STORY), "--experiment", "cheap.toml", "--no-airflow"
    assert desk(*arguments).code == 0
    before = {row.problem for row in read_collection("story.md").rows}
    desk.write("story.md", f"{STORY}\nThe ball smashed the window because it was fragile.\n")
    assert desk(*arguments).code == 0
    assert len(desk.versions) == 2
    assert before < {row.problem for row in read_collection("story.md").rows}


def test_a_text_without_pronouns_is_refused_in_plain_words(desk):
    with pytest.raises(InputError, match="read as plain text, and has no pronoun"):
        read_collection(desk.write("story.txt", "The jug hit the tile.\n"))


def test_a_table_without_candidates_has_them_proposed(desk):
    rows = [
        "text,pronoun,answer,topic",
        "The jug hit the tile and it broke.,it,the tile,kitchen",
        "Peter thanked David because he was grateful.,he,the vicar,manners",
        "She smiled.,She,,manners",
    ]
    collection = read_collection(desk.write("rows.csv", "\n".join(rows)))
    jug, thanks = collection.rows
    assert set(jug.problem.candidates) == {"the jug", "the tile"}
    assert (jug.problem.candidates[jug.label], jug.columns) == ("the tile", {"topic": "kitchen"})
    assert (set(thanks.problem.candidates), thanks.label) == ({"Peter", "David"}, None)
    warnings = " ".join(collection.warnings)
    assert all(each in warnings for each in ("are proposed", "line 4: fewer than two", "not among the proposed"))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,pronoun,choice1,choice2\nThe jug hit the tile and it broke.,it,jug,tile", "no column holds candidates"),
        ("text,answer\nThe jug hit the tile and [it] broke.,A", "give the answer's text"),
    ],
)
def test_candidates_that_a_table_gives_in_another_way_are_not_passed_over(desk, table, message):
    with pytest.raises(InputError, match=message):
        read_collection(desk.write("rows.csv", table))
