"""The gate's checks across ComVE's tables. Each measure gives values that are 0 where all is well."""

from typing import TYPE_CHECKING

from winohunt.comve.settings import Settings
from winohunt.comve.tables import METRICS, NEIGHBOURS, PREDICTIONS, REASONS, SCORES
from winohunt.evaluation.checks import (
    Frames,
    is_highest,
    one_row_a_candidate,
    per_problem,
    prediction_checks,
    sums_to_one,
)
from winohunt.pipeline.graph import Check

if TYPE_CHECKING:
    from pandas import Series


def _reasons_missing(frames: Frames, _: Settings) -> "Series":
    return per_problem(frames, frames["reasons"]) != (frames["problems"].set_index("problem_id")["subtask"] == "C")


def _wrong_texts(frames: Frames, _: Settings) -> "Series":
    texts = {(row.problem_id, -1): row.reason for row in frames["reasons"].itertuples()}
    for problem in frames["problems"].itertuples():
        texts |= {(problem.problem_id, place): text for place, text in enumerate(problem.candidates)}
    rows = frames["predictions"]
    return rows["answer_text"] != list(map(texts.get, zip(rows["problem_id"], rows["answer"].fillna(-1), strict=True)))


def _confusion_differs(frames: Frames, _: Settings) -> "Series":
    cells = frames["metrics"][frames["metrics"]["metric"].str.startswith("confusion_")]
    stated = cells.set_index([cells["metric"].str.removeprefix("confusion_").astype(float), "at"])["count"]
    counted = frames["predictions"].astype({"label": float, "answer": float}).groupby(["label", "answer"]).size()
    return stated.rename_axis(["label", "answer"]).sub(counted, fill_value=0)


def _misplaced_neighbours(frames: Frames, settings: Settings) -> "Series":
    rows, evidence = frames["neighbours"], settings.evidence
    found = rows.groupby(["problem_id", "statement"])["rank"].transform("size")
    return (
        ~rows["source"].isin(evidence.sources)
        | (rows["rank"] >= found)
        | (found > evidence.limit)
        | (rows["similarity"] < evidence.floor)
    )


CHECKS = (
    *prediction_checks(PREDICTIONS),
    one_row_a_candidate(SCORES),
    sums_to_one(SCORES, "probability"),
    is_highest(PREDICTIONS, "answer", SCORES, "probability"),
    Check(REASONS, "has a row for each problem of subtask C", _reasons_missing),
    Check(PREDICTIONS, "answer_text is the chosen candidate or the written reason", _wrong_texts),
    Check(
        METRICS,
        "the confusion matrix agrees with the predictions",
        _confusion_differs,
        whole={"metrics": ("metric", "at", "count"), "predictions": ("label", "answer")},
    ),
    Check(
        NEIGHBOURS,
        "are ranked from 0, within evidence.limit and evidence.floor, and come from its sources",
        _misplaced_neighbours,
    ),
)
