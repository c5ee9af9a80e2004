import pandas as pd
import pytest

from winohunt.winograd.problems.reading import make_problem, read_collection

RECORD = {"text": "Al saw him so Bo paid him .", "pronoun": "him", "pronoun_loc": 22, "quote_loc": 17}


@pytest.mark.parametrize(("label", "expected"), [(0, 0), (1, 1), (-1, None)])
def test_an_export_gives_the_problem_that_the_xml_gives(write_table, tmp_path, label, expected):
    parquet = write_table([RECORD | {"options": ["Al", "Bo's son"], "label": label}], "wsc.parquet")
    pd.read_parquet(parquet).to_csv(tmp_path / "wsc.csv")
    for path in (parquet, tmp_path / "wsc.csv"):
        (row,) = read_collection(path).rows
        assert (row.problem, row.label) == (make_problem("Al saw him so Bo paid [him].", ["Al", "Bo's son"]), expected)
