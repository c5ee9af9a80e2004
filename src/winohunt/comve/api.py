"""`winohunt.comve.solve` and `winohunt.comve.solve_all`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from winohunt.comve.columns import HEADER
from winohunt.comve.reading import parse_examples
from winohunt.comve.solving import Solution, asked_problem, solve_problems
from winohunt.errors import InputError
from winohunt.lake.store import Lake
from winohunt.pipeline.settings import Overrides
from winohunt.tabular import Row
from winohunt.tabular.memory import GivenRows, plain_value
from winohunt.tabular.renaming import scan_renamed

_COLUMNS = {
    "answer": "Int64",
    "candidate": "str",
    "confidence": "float64",
    "evidence": "object",
    "is_correct": "boolean",
    "model": "str",
}


def solve(
    *statements: str,
    reasons: Sequence[str] = (),
    why: bool = False,
    experiment: str = "default",
    overrides: Overrides = (),
    lake: str | Path | None = None,
) -> Solution:
    """Say which of two statements is against common sense, or whether one is.

    With `reasons`, choose why the one statement makes no sense. With `why`, find or write a reason.
    `overrides={"evidence.sources": ["embedded"]}` adds evidence from a corpus, and `lake` holds your own corpora.
    """
    if not statements:
        raise InputError("there is no statement; give one or two")
    if isinstance(reasons, str):
        raise InputError("the reasons are one string; give a list of two or more")
    row = Row("", plain_value({"a statement": list(statements), "a reason": list(reasons)}))
    try:
        problem = asked_problem(row.texts("a statement"), row.texts("a reason"), why)
    except InputError as error:
        raise InputError(str(error).replace("--why", "`why`").replace("--reason", "`reasons`")) from None
    return solve_problems([problem], experiment, overrides, Lake(lake))[0]


def solve_all(
    rows: pd.DataFrame | Iterable[Any],
    *,
    columns: Mapping[str, str] | None = None,
    why: bool = False,
    experiment: str = "default",
    overrides: Overrides = (),
    lake: str | Path | None = None,
) -> pd.DataFrame:
    """Answer many problems of one subtask in batches, and give a DataFrame with the same index as `rows`.

    `rows` is a DataFrame or a Hugging Face `Dataset` with the columns of a ComVE file, or a list of such dictionaries,
    of statements or of pairs of statements. `columns` names other headings, as in `{"statement1": "Left"}`.

    The result has `answer` (from 0), `candidate` (its text, or the reason), `confidence`, `evidence` (a list of
    dictionaries), `is_correct` (missing where a row has no label) and `model`.
    """
    given = GivenRows.of(rows)
    given = replace(given, records=list(map(_as_record, given.records)))
    scanned = list(scan_renamed(given, given.scan, HEADER, columns or {}))
    examples = [example for _, example in parse_examples(given, scanned, why)]
    if why and examples and (subtask := examples[0].problem.subtask) != "C":
        raise InputError(f"`why` needs single statements, and the rows are subtask {subtask}; leave it out")
    solutions = solve_problems([each.problem for each in examples], experiment, overrides, Lake(lake))
    records: list[dict[str, object]] = [
        {
            "answer": solution.answer,
            "candidate": solution.answer_text,
            "confidence": solution.confidence,
            "evidence": list(map(asdict, solution.evidence)),
            "is_correct": None if example.label is None else solution.answer == example.label,
            "model": solution.model,
        }
        for example, solution in zip(examples, solutions, strict=True)
    ]
    return given.frame(records, _COLUMNS)


def _as_record(row: object) -> object:
    if type(row) in (tuple, list) and isinstance(row, Sequence):
        return {f"statement{number}": statement for number, statement in enumerate(row, 1)}
    return {"statement": row} if pd.api.types.is_scalar(row) else row
