"""Counts how two versions' answers compare, in DuckDB, which spills to disk. Only the rows that differ come out."""

import tempfile
from dataclasses import dataclass
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from winohunt.results.catalogue import Catalogue, Version

_COLUMNS = "position BIGINT, problem_id TEXT, group_id TEXT, label BIGINT, answer BIGINT, answer_text TEXT"
# A repeated problem's rows pair up in order. Both rows of a pair are judged by B's label, or by A's if B has none.
_SHARED = """
CREATE TABLE shared AS
SELECT a.position AS a_position, b.position AS b_position, b.group_id, a.label <> b.label AS is_relabelled,
    coalesce(b.label, a.label) IS NOT NULL AS is_labelled,
    coalesce(a.answer = coalesce(b.label, a.label), false) AS is_a_right,
    coalesce(b.answer = coalesce(b.label, a.label), false) AS is_b_right,
    (a.label, a.answer, a.answer_text) IS NOT DISTINCT FROM (b.label, b.answer, b.answer_text) AS is_alike
FROM (SELECT *, row_number() OVER (PARTITION BY problem_id ORDER BY position) AS turn FROM a) AS a
JOIN (SELECT *, row_number() OVER (PARTITION BY problem_id ORDER BY position) AS turn FROM b) AS b
    USING (problem_id, turn)
"""
_GROUPS = """
SELECT (count_if(is_b_right) - count_if(is_a_right))::BIGINT AS gain, count(*) AS size
FROM shared WHERE is_labelled GROUP BY group_id ORDER BY min(b_position)
"""


@dataclass(frozen=True)
class SideTally:
    """`right` counts only the shared problems. `differing` has the positions of the rows that the other side lacks, or
    labels or answers differently.
    """

    labelled: int
    correct: int
    right: int
    differing: np.ndarray


@dataclass(frozen=True)
class Tally:
    """For each group of the shared, labelled rows, `gains` has how many more B gets right, and `sizes` its size."""

    a: SideTally
    b: SideTally
    shared: int
    relabelled: int
    gains: list[int]
    sizes: list[int]


def tally(catalogue: Catalogue, a: Version, b: Version) -> Tally:
    with (
        tempfile.TemporaryDirectory(prefix="winohunt-sql-") as spill,
        duckdb.connect(config={"temp_directory": spill, "memory_limit": "500MB", "threads": 2}) as database,
    ):
        for name, version in (("a", a), ("b", b)):
            database.execute(f"CREATE TABLE {name} ({_COLUMNS})")
            for rows in catalogue.row_groups(version, "predictions"):
                database.from_arrow(_compared(rows)).insert_into(name)
        database.execute(_SHARED)
        shared, relabelled = _counts(database, "SELECT count(*), count_if(is_relabelled) FROM shared")
        groups = database.sql(_GROUPS).fetchnumpy()
        sides = _side(database, "a"), _side(database, "b")
        return Tally(*sides, shared, relabelled, groups["gain"].tolist(), groups["size"].tolist())


def _compared(rows: pa.Table) -> pa.Table:
    """Only a task that writes its answers has `answer_text`."""
    texts = rows["answer_text"] if "answer_text" in rows.column_names else pa.nulls(len(rows), pa.string())
    return rows.select(["position", "problem_id", "group_id", "label", "answer"]).append_column("answer_text", texts)


def _side(database: duckdb.DuckDBPyConnection, name: str) -> SideTally:
    labelled, correct = _counts(database, f"SELECT count(label), count_if(answer = label) FROM {name}")
    (right,) = _counts(database, f"SELECT count_if(is_{name}_right) FROM shared")
    alike = f"SELECT {name}_position FROM shared WHERE is_alike"
    differing: Any = database.sql(f"SELECT position FROM {name} EXCEPT {alike} ORDER BY 1").fetchnumpy()["position"]
    return SideTally(labelled, correct, right, differing)


def _counts(database: duckdb.DuckDBPyConnection, sql: str) -> list[int]:
    return [count or 0 for count in database.sql(sql).fetchall()[0]]
