"""Reads a source of pronoun problems into the tables `problems`, `labels` and `user_columns`."""

from collections.abc import Sequence

from winohunt.lake.collections import Source
from winohunt.lake.table import Tables
from winohunt.pipeline.task import Dataset
from winohunt.terminal import warn
from winohunt.winograd.problems.known import KNOWN
from winohunt.winograd.problems.reading import read_collection
from winohunt.winograd.problems.record import SourceRow
from winohunt.winograd.tables import LABELS, PROBLEMS, USER_COLUMNS, LabelRow, ProblemRow, UserColumnRow


def read_dataset(source: Source) -> Dataset:
    address = source.address
    if source.is_fresh and address in KNOWN and KNOWN[address].count is None:
        address = KNOWN[address].url  # by its name, a failed download would give the cached copy
    collection = read_collection(address, format=source.format, encoding=source.encoding, columns=source.columns)
    for warning in collection.warnings:
        warn(warning)
    return Dataset(collection.name, collection.sha256, collection_tables(collection.rows))


def collection_tables(rows: Sequence[SourceRow]) -> Tables:
    ids = [row.problem.problem_id for row in rows]
    problems = {each: row.problem for each, row in zip(ids, rows, strict=True)}
    return {
        PROBLEMS.name: PROBLEMS.to_arrow(
            ProblemRow(each, problem.text, problem.pronoun, problem.start, problem.candidates)
            for each, problem in problems.items()
        ),
        LABELS.name: LABELS.to_arrow(
            LabelRow(position, ids[position], row.group_id, row.source_id, row.label)
            for position, row in enumerate(rows)
        ),
        USER_COLUMNS.name: USER_COLUMNS.to_arrow(
            UserColumnRow(position, *cell) for position, row in enumerate(rows) for cell in row.columns.items()
        ),
    }
