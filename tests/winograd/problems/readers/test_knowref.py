from winohunt.winograd.problems.reading import read_collection

ROW = {"sentence_with_pronoun": "Al paid Bo Li as [he] lost .", "candidate0": ["Al"], "candidate1": ["Bo", "Li"]}


def test_the_named_candidate_is_the_answer_and_a_faulty_row_is_left_out(write_table):
    rows = [ROW | {"correct_candidate": name, "correct_candidate_idx": 0} for name in (["Bo", "Li"], ["Cy"])]
    collection = read_collection(write_table(rows, "knowref.json"))
    assert [(row.problem.candidates, row.label) for row in collection.rows] == [(("Al", "Bo Li"), 1)]
    assert "left out (1): item 2: correct_candidate 'Cy' is neither candidate" in collection.warnings[0]
