from winohunt.winograd.problems.reading import make_problem, read_collection


def test_the_fields_are_joined_as_the_xml_s_are(write_table):
    text = {"txt1": "Al saw Bo and\n paid", "pron": "him ", "txt2": "."}
    record = {"text": text, "answers": ["Al", "Bo"], "correctAnswer": "B.", "source": "us", "reasons": [["so", 1.0]]}
    (row,) = read_collection(write_table([record], "winowhy.json")).rows
    assert row.problem == make_problem("Al saw Bo and paid [him].", ["Al", "Bo"])
    assert (row.label, row.columns) == (1, {"source": "us"})
