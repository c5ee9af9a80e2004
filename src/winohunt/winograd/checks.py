"""The gate's checks across tables. Each measure gives values that are 0 where all is well."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from winohunt.hunting.screen import Screen
from winohunt.lake.table import Table
from winohunt.pipeline.graph import Check
from winohunt.winograd import tables
from winohunt.winograd.settings import Settings

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Frames = Mapping[str, "DataFrame"]
_ROUNDING = 1e-6


def _per_problem(frames: Frames, rows: "DataFrame") -> "Series":
    return rows.groupby("problem_id").size().reindex(frames["problems"]["problem_id"], fill_value=0)


def _rows_without_prediction(frames: Frames, _: Settings) -> "Series":
    columns = ["position", "problem_id", "group_id", "label"]
    joined = frames["labels"][columns].merge(frames["predictions"][columns], "outer", indicator=True)
    return (joined["_merge"] != "both") | ~joined["position"].isin(range(len(frames["labels"])))


def _one_row_a_candidate(table: Table[Any]) -> Check:
    def measure(frames: Frames, _: Settings) -> "Series":
        expected = frames["problems"].set_index("problem_id")["candidates"].map(len)
        rows = frames[table.name]
        is_beyond = rows["candidate"] >= rows["problem_id"].map(expected)
        return (_per_problem(frames, rows) != expected) | (_per_problem(frames, rows[is_beyond]) > 0)

    return Check(table, "has a row for each candidate of each problem", measure)


def _sums_to_one(table: Table[Any], column: str) -> Check:
    def measure(frames: Frames, _: Settings) -> "Series":
        return frames[table.name].groupby("problem_id")[column].sum() - 1

    return Check(table, f"{column} sums to 1 for each problem", measure, -_ROUNDING, _ROUNDING)


def _is_highest(answer: str, table: Table[Any], column: str) -> Check:
    def measure(frames: Frames, _: Settings) -> "Series":
        rows = frames[table.name]
        rows = rows.assign(short=rows.groupby("problem_id")[column].transform("max") - rows[column])
        chosen = frames["predictions"][["problem_id", answer]].dropna().astype({answer: "int64"})
        return chosen.merge(rows, "left", left_on=["problem_id", answer], right_on=["problem_id", "candidate"])["short"]

    return Check(tables.PREDICTIONS, f"{answer} has the highest {column}", measure, 0, _ROUNDING)


def _wrongly_marked(frames: Frames, _: Settings) -> "Series":
    rows = frames["predictions"]
    expected = (rows["answer"] == rows["label"]).astype(float).where(rows["label"].notna(), -1)
    return rows["is_correct"].astype(float).fillna(-1) - expected


def _accuracy_differs(frames: Frames, _: Settings) -> "Series":
    metrics, marks = frames["metrics"], frames["predictions"]["is_correct"].dropna().astype(float)
    stated = metrics.loc[metrics["metric"] == "accuracy", "value"].reset_index(drop=True)
    return stated.reindex([0], fill_value=-1.0) - (marks.mean() if len(marks) else -1)


def _searches_missing(frames: Frames, settings: Settings) -> "Series":
    files = sum(source.startswith("file:") for source in settings.hunt.sources)
    expected = _per_problem(frames, frames["queries"]) * (len(settings.hunt.sources) - files) + files
    return _per_problem(frames, frames["searches"]) - expected


def _snippets_missing(frames: Frames, _: Settings) -> "Series":
    counted = frames["searches"].groupby("problem_id")["snippets"].sum()
    return _per_problem(frames, frames["snippets"]).sub(counted, fill_value=0)


def _unscreened(frames: Frames, _: Settings) -> "Series":
    columns = ["problem_id", "text_id", "text"]
    found = frames["snippets"][columns].drop_duplicates()
    return found.merge(frames["screened"][columns], "outer", indicator=True)["_merge"] != "both"


def _knowledge_missing(frames: Frames, settings: Settings) -> "Series":
    kept = _per_problem(frames, frames["screened"][frames["screened"]["is_kept"]])
    judged, known = _per_problem(frames, frames["entailments"]), _per_problem(frames, frames["knowledge"])
    return (known != judged.clip(upper=settings.knowledge.limit)) | ((kept > 0) != (judged > 0))


def _knowledge_not_kept(frames: Frames, _: Settings) -> "Series":
    columns = ["problem_id", "text_id", "text"]
    kept = frames["screened"].loc[frames["screened"]["is_kept"], columns]
    return frames["knowledge"][columns].merge(kept, "left", indicator=True)["_merge"] != "both"


def _quotations(frames: Frames, _: Settings) -> "Series":
    screen = Screen(dict(zip(frames["problems"]["problem_id"], frames["problems"]["text"], strict=True)))
    return frames["knowledge"]["text"].drop_duplicates().map(lambda text: screen.quotation_in(text) is not None)


def _rests_on(table: Table[Any], basis: Table[Any]) -> Check:
    def measure(frames: Frames, _: Settings) -> "Series":
        columns = ["problem_id", "text_id"]
        texts = frames[basis.name][columns].dropna().drop_duplicates()
        return frames[table.name][columns].merge(texts, "left", indicator=True)["_merge"] != "both"

    return Check(table, f"each text has {basis.name}", measure)


def _votes_without_text(frames: Frames, _: Settings) -> "Series":
    cited = frames["groundings"].dropna(subset="text_id")["problem_id"]
    return frames["predictions"]["knowledge_answer"].notna() != frames["predictions"]["problem_id"].isin(cited)


def _lm_rules_missing(frames: Frames, _: Settings) -> "Series":
    rules = frames["groundings"][frames["groundings"]["rule"] == "lm"]
    return _per_problem(frames, rules) - 2 * _per_problem(frames, frames["beliefs"])


CHECKS = (
    Check(tables.PREDICTIONS, "has one row for each row of the source", _rows_without_prediction),
    _one_row_a_candidate(tables.LM_SCORES),
    _one_row_a_candidate(tables.BELIEFS),
    _sums_to_one(tables.LM_SCORES, "probability"),
    *(_sums_to_one(tables.BELIEFS, column) for column in ("belief", "knowledge_belief", "confidence")),
    _is_highest("answer", tables.BELIEFS, "belief"),
    _is_highest("lm_answer", tables.LM_SCORES, "probability"),
    _is_highest("knowledge_answer", tables.BELIEFS, "knowledge_belief"),
    Check(tables.PREDICTIONS, "is_correct agrees with answer and label", _wrongly_marked),
    Check(tables.METRICS, "accuracy agrees with the predictions", _accuracy_differs, -_ROUNDING, _ROUNDING),
    Check(tables.SEARCHES, "has a row for each query and source", _searches_missing),
    Check(tables.SNIPPETS, "has as many rows as the searches gave", _snippets_missing),
    Check(tables.SCREENED, "has each text that was found", _unscreened),
    Check(tables.KNOWLEDGE, "has the best of the judged texts, wherever a text was kept", _knowledge_missing),
    Check(tables.KNOWLEDGE, "each text passed the screen", _knowledge_not_kept),
    Check(tables.KNOWLEDGE, "no text quotes a problem", _quotations),
    _rests_on(tables.ALIGNMENTS, tables.ROLES),
    _rests_on(tables.EVIDENCE, tables.ALIGNMENTS),
    Check(tables.GROUNDINGS, "has the LM's two rules for each candidate", _lm_rules_missing),
    Check(tables.GROUNDINGS, "cites a text exactly where the knowledge votes", _votes_without_text),
)
