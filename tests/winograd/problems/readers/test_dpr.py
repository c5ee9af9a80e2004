import pytest

from winohunt import InputError
from winohunt.winograd.problems.reading import read_collection


@pytest.fixture
def read(tmp_path):
    def read(*blocks):
        (tmp_path / "set.txt").write_text("\n \n\n".join(blocks), "utf-8-sig", newline="\r\n")
        return read_collection(tmp_path / "set.txt")

    return read


def test_a_repeated_pronoun_is_the_first_after_the_candidates_unless_marked(read):
    collection = read("As he sat, Al told Bo he won.\nhe\nAl,Bo\nBo", "As [he] sat, Al told Bo he won.\nhe\nAl, Bo")
    assert [(row.problem.start, row.label) for row in collection.rows] == [(22, 1), (3, None)]
    assert "more than once (1, from line 1)" in collection.warnings[0]


def test_a_block_without_a_twin_does_not_shift_the_pairs(read):
    alone, one, other = read(
        "The jug fell and it broke.\nit\nThe jug,the tile\nThe jug",
        "Al paid Bo as he lost.\nhe\nAl,Bo\nAl",
        "Nobody doubts that he won.\nhe\nAl,Bo\nBo",
    ).rows
    assert alone.group_id != one.group_id == other.group_id


def test_a_table_saved_as_text_is_told_to_name_its_format(read):
    with pytest.raises(InputError, match=r"line 1: this is no DPR block.*--format"):
        read("text\tcandidates\nSo [he] won.\tAl|Bo")


def test_paragraphs_read_as_dpr_are_pointed_to_resolve(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text("Al met Bo at noon.\nHe had been waiting there for an hour.\nThen, at last, they ate.")
    with pytest.raises(InputError, match="winohunt resolve"):
        read_collection(path, format="dpr")


def test_hugging_face_s_table_reads_as_the_blocks_do(read, write_table):
    text = "As he sat, Al told Bo he won."
    table = write_table([{"sentence": text, "pronoun": "he", "candidates": ["Al", "Bo"], "label": 1}], "dpr.parquet")
    assert read_collection(table).rows == read(f"{text}\nhe\nAl,Bo\nBo").rows
