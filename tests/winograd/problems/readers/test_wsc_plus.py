from winohunt.winograd.problems.reading import read_collection

ROW = {"statement": "He paid Bo as he was glad, but he was too poor.", "pronoun": "he", "options": "['Al', 'Bo']"}


def test_the_snippet_chooses_the_pronoun_and_2_means_ambiguous(write_table):
    cases = [("he was glad", 0), ("He was too hard up", 1), ("he paid", 2), ("he was", 0)]
    rows = [ROW | {"snippet": snippet, "answer": answer, "type": "Traditional"} for snippet, answer in cases]
    collection = read_collection(write_table(rows, "plus.csv"))
    assert [(row.problem.start, row.label) for row in collection.rows] == [(14, 0), (31, 1), (0, None)]
    assert collection.rows[0].columns == {"type": "Traditional"}
    left_out, ambiguous = collection.warnings
    assert "line 5: the snippet does not tell which 'he' is meant" in left_out
    assert "kept unlabelled" in ambiguous and "(1, from line 4)" in ambiguous
