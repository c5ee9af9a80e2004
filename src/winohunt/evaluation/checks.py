"""The gate's checks of any task's answers. Each measure returns 0 for a row that passes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from winohunt.evaluation.tables import METRICS
from winohunt.lake.table import Table
from winohunt.pipeline.graph import Check

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Frames = Mapping[str, "DataFrame"]
_ROUNDING = 1e-6
_SOURCE_COLUMNS = ("position", "problem_id", "group_id", "label")


def per_problem(frames: Frames, rows: "DataFrame") -> "Series":
    return rows.groupby("problem_id").size().reindex(frames["problems"]["problem_id"], fill_value=0)


def prediction_checks(predictions: Table[Any]) -> tuple[Check, ...]:
    marks = {"predictions": ("is_correct",), "metrics": ("metric", "value")}
    return (
        Check(predictions, "has one row for each row of the source", _rows_without_prediction),
        Check(predictions, "has its positions from 0 with no gap", _past_the_end, whole={"predictions": ["position"]}),
        Check(predictions, "is_correct agrees with answer and label", _wrongly_marked),
        Check(METRICS, "accuracy agrees with the predictions", _accuracy_differs, -_ROUNDING, _ROUNDING, marks),
    )


def one_row_a_candidate(table: Table[Any]) -> Check:
    def measure(frames: Frames, _: object) -> "Series":
        expected = frames["problems"].set_index("problem_id")["candidates"].map(len)
        rows = frames[table.name]
        is_beyond = rows["candidate"] >= rows["problem_id"].map(expected)
        return (per_problem(frames, rows) != expected) | (per_problem(frames, rows[is_beyond]) > 0)

    return Check(table, "has a row for each candidate of each problem", measure)


def sums_to_one(table: Table[Any], column: str) -> Check:
    def measure(frames: Frames, _: object) -> "Series":
        return frames[table.name].groupby("problem_id")[column].sum() - 1

    return Check(table, f"{column} sums to 1 for each problem", measure, -_ROUNDING, _ROUNDING)


def is_highest(predictions: Table[Any], answer: str, table: Table[Any], column: str) -> Check:
    def measure(frames: Frames, _: object) -> "Series":
        rows = frames[table.name]
        rows = rows.assign(short=rows.groupby("problem_id")[column].transform("max") - rows[column])
        chosen = frames[predictions.name][["problem_id", answer]].dropna().astype({answer: "int64"})
        return chosen.merge(rows, "left", left_on=["problem_id", answer], right_on=["problem_id", "candidate"])["short"]

    return Check(predictions, f"{answer} has the highest {column}", measure, 0, _ROUNDING)


def _rows_without_prediction(frames: Frames, _: object) -> "Series":
    labels, predictions = (frames[name][list(_SOURCE_COLUMNS)] for name in ("labels", "predictions"))
    return labels.merge(predictions, "outer", indicator=True)["_merge"] != "both"


def _past_the_end(frames: Frames, _: object) -> "Series":
    positions = frames["predictions"]["position"]
    return ~positions.between(0, len(positions) - 1)


def _wrongly_marked(frames: Frames, _: object) -> "Series":
    rows = frames["predictions"]
    expected = (rows["answer"] == rows["label"]).astype(float).where(rows["label"].notna(), -1)
    return rows["is_correct"].astype(float).fillna(-1) - expected


def _accuracy_differs(frames: Frames, _: object) -> "Series":
    metrics, marks = frames["metrics"], frames["predictions"]["is_correct"].dropna().astype(float)
    stated = metrics.loc[metrics["metric"] == "accuracy", "value"].reset_index(drop=True)
    return stated.reindex([0], fill_value=-1.0) - (marks.mean() if len(marks) else -1)
