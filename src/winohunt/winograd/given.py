"""Reads the files that give a collection's scores (`lm.scores`) or texts (a `file:` source)."""

import math
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.errors import InputError
from winohunt.lake.table import Tables
from winohunt.tabular import Row, RowError, parse_rows
from winohunt.tabular.faults import quoted
from winohunt.terminal import note, warn
from winohunt.winograd.tables import GIVEN_SCORES, GIVEN_TEXTS, LABELS, PROBLEMS, GivenScoreRow, GivenTextRow

_KEYS = {"problem_id", "position"}
# A model that scores a repeated problem in two batches differs in the last digits, which is no conflict.
_SAME_SCORE = 1e-4


class _Problems:
    """Finds the problem that a row is about, and counts the rows about others."""

    def __init__(self, collection: Tables) -> None:
        places = collection[LABELS.name].select(["position", "problem_id"]).to_pydict()
        self.by_position: dict[int, str] = dict(zip(*places.values(), strict=True))
        problems = collection[PROBLEMS.name]
        counts = pc.list_value_length(problems["candidates"]).to_pylist()
        self.candidates: dict[str, int] = dict(zip(problems["problem_id"].to_pylist(), counts, strict=True))
        self._others: list[str] = []

    def of(self, row: Row) -> str | None:
        """`problem_id` comes first, because it stays true when a collection is reordered."""
        found: str | None = row.key("problem_id").lower()
        if not found:
            position = row.integer("position")
            if position is None or position < 0:
                raise RowError("the row names no problem; give its problem_id, or its position from 0")
            found = self.by_position.get(position)
        if found not in self.candidates:
            self._others.append(row.place)
            return None
        return found

    def note_others(self, path: Path) -> None:
        if self._others:
            count = len(self._others)
            note(
                f"{path}: ignored {count:,} row{'s' * (count > 1)} for problems that the collection lacks "
                f"(the first: {self._others[0]}; its positions run from 0 to {len(self.by_position) - 1})"
            )


def read_given_scores(path: Path, kind: Literal["log", "probability"], collection: Tables) -> pa.Table:
    """Every candidate's score as a natural logarithm, in the collection's order."""
    problems = _Problems(collection)
    given: dict[str, tuple[list[float], str]] = {}

    def take(row: Row) -> None:
        if (problem_id := problems.of(row)) is None:
            return
        scores = _scores(row, problems.candidates[problem_id], kind)
        earlier, place = given.get(problem_id, (scores, row.place))
        if any(abs(one - other) > _SAME_SCORE for one, other in zip(scores, earlier, strict=True)):
            raise RowError(f"{place} gives other scores for the same problem; keep one of the two rows")
        given[problem_id] = min((earlier, place), (scores, row.place))

    parse_rows(
        path,
        take,
        is_header=lambda names: bool(names & _KEYS) and "score_0" in names,
        expected="the columns score_0, score_1, ... and position or problem_id",
    )
    if missing := [position for position, problem_id in problems.by_position.items() if problem_id not in given]:
        raise InputError(
            f"{path}: no scores for position {min(missing)} (problem_id {problems.by_position[min(missing)]})"
            f"{f' and {len(missing) - 1:,} more' * (len(missing) > 1)}; give every problem a row, with positions from 0"
        )
    problems.note_others(path)
    rows = [
        GivenScoreRow(problem_id, candidate, score)
        for problem_id in problems.candidates
        for candidate, score in enumerate(given[problem_id][0])
    ]
    if kind == "log" and all(0 <= row.score <= 1 for row in rows):
        warn(f"{path}: every score lies between 0 and 1; if they are probabilities, set lm.scores_kind=probability")
    return GIVEN_SCORES.to_arrow(rows)


def _scores(row: Row, candidates: int, kind: str) -> list[float]:
    remedy = f"the problem has {candidates} candidates, so give score_0 to score_{candidates - 1}"
    for number, column in row.numbered("score").items():
        if number >= candidates and row.text(column).lower() not in ("", "nan"):
            raise RowError(f"{column} is one too many; {remedy}")
    scores = []
    for column in (f"score_{number}" for number in range(candidates)):
        score = row.number(column)
        if score is None:
            raise RowError(f"{column} is empty or NaN; {remedy}")
        if not math.isfinite(score):
            raise RowError(f"{column} is {quoted(row.text(column))}; give a finite number")
        scores.append(score if kind == "log" else _logarithm(row.text(column), column))
    return scores


def _logarithm(text: str, column: str) -> float:
    if sys.float_info.min <= float(text) <= 1:
        return math.log(float(text))
    try:
        # A long text's probability can be too small for a float, though its logarithm is an ordinary number.
        if 0 < Decimal(text) <= 1:
            return float(Decimal(text).ln())
    except InvalidOperation:
        pass
    raise RowError(
        f"{column} is {quoted(text)}; give a probability above 0 and at most 1, or logarithms with lm.scores_kind=log"
    )


def read_given_texts(source: str, collection: Tables) -> pa.Table:
    """The distinct texts of a `file:PATH` source. A problem may have any number; an empty cell is none."""
    if not (name := source.removeprefix("file:").strip()):
        raise InputError("hunt.sources: 'file:' names no file; write file:PATH")
    path, problems = Path(name).expanduser(), _Problems(collection)
    addresses: dict[tuple[str, str], str] = {}

    def take(row: Row) -> None:
        if (text := " ".join(row.text("text").split())) and (problem_id := problems.of(row)):
            address = row.text("address") or row.text("url")
            addresses[problem_id, text] = addresses.get((problem_id, text)) or address

    if not parse_rows(
        path,
        take,
        is_header=lambda names: bool(names & _KEYS) and "text" in names,
        expected="the columns text and position or problem_id",
    ):
        raise InputError(f"{path}: the file has no rows; give one for each text, with text and position or problem_id")
    problems.note_others(path)
    if not addresses:
        warn(f"{path} has no text for any problem of the collection")
    return GIVEN_TEXTS.to_arrow(
        GivenTextRow(problem_id, source, text, address or path.name)
        for (problem_id, text), address in addresses.items()
    )
