import csv
import json

from winohunt.winograd.problems.reading import read_collection

TEXT = "\"Go,\" Al told Bo; he didn't know he'd won."
TOKENS = ["``", "Go", ",", "''", "Al", "told", "Bo", ";", "he", "did", "n't", "know", "he", "'d", "won", "."]


def line(language, token):
    lists = TOKENS, ["he", [token, token + 1], ["he"]], [["Al", [4, 5], ["Al"], False], ["Bo", [6, 7], ["Bo"], True]]
    return "\t".join([language, "original", "?", TEXT, *map(json.dumps, lists)]) + "\n"


def test_english_rows_are_read_with_the_pronoun_that_the_tokens_mean(tmp_path):
    (tmp_path / "dataset.tsv").write_text(line("fr", 8) + line("en", 8) + line("en", 12) + line("en", 14))
    collection = read_collection(tmp_path / "dataset.tsv")
    assert [(row.problem.text, row.problem.start, row.label) for row in collection.rows] == [
        (TEXT, 18, 1),
        (TEXT, 33, 1),
    ]
    assert collection.rows[0].columns == {"source": "original"}
    foreign, faulty = collection.warnings
    assert "other than English (1)" in foreign
    assert "line 4: the text does not have 'he' where the tokens do" in faulty


def test_a_copy_with_every_cell_in_quotes_reads_the_same(tmp_path):
    with (tmp_path / "saved.tsv").open("w", newline="") as stream:
        csv.writer(stream, delimiter="\t", quoting=csv.QUOTE_ALL).writerow(line("en", 12).strip().split("\t"))
    (row,) = read_collection(tmp_path / "saved.tsv").rows
    assert (row.problem.text, row.problem.start, row.label) == (TEXT, 33, 1)
