"""The gate's checks across tables. Each measure gives values that are 0 where all is well."""

from typing import TYPE_CHECKING, Any

from winohunt.evaluation.checks import (
    Frames,
    is_highest,
    one_row_a_candidate,
    per_problem,
    prediction_checks,
    sums_to_one,
)
from winohunt.hunting.screen import Screen
from winohunt.lake.table import Table
from winohunt.pipeline.graph import Check
from winohunt.winograd import tables
from winohunt.winograd.settings import Settings

if TYPE_CHECKING:
    from pandas import Series


def _searches_missing(frames: Frames, settings: Settings) -> "Series":
    files = sum(source.startswith("file:") for source in settings.hunt.sources)
    expected = per_problem(frames, frames["queries"]) * (len(settings.hunt.sources) - files) + files
    return per_problem(frames, frames["searches"]) - expected


def _snippets_missing(frames: Frames, _: Settings) -> "Series":
    counted = frames["searches"].groupby("problem_id")["snippets"].sum()
    return per_problem(frames, frames["snippets"]).sub(counted, fill_value=0)


def _unscreened(frames: Frames, _: Settings) -> "Series":
    columns = ["problem_id", "text_id", "text"]
    found = frames["snippets"][columns].drop_duplicates()
    return found.merge(frames["screened"][columns], "outer", indicator=True)["_merge"] != "both"


def _knowledge_missing(frames: Frames, settings: Settings) -> "Series":
    kept = per_problem(frames, frames["screened"][frames["screened"]["is_kept"]])
    judged, known = per_problem(frames, frames["entailments"]), per_problem(frames, frames["knowledge"])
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
    return per_problem(frames, rules) - 2 * per_problem(frames, frames["beliefs"])


CHECKS = (
    *prediction_checks(tables.PREDICTIONS),
    one_row_a_candidate(tables.LM_SCORES),
    one_row_a_candidate(tables.BELIEFS),
    sums_to_one(tables.LM_SCORES, "probability"),
    *(sums_to_one(tables.BELIEFS, column) for column in ("belief", "knowledge_belief", "lm_belief")),
    is_highest(tables.PREDICTIONS, "answer", tables.BELIEFS, "belief"),
    is_highest(tables.PREDICTIONS, "lm_answer", tables.LM_SCORES, "probability"),
    is_highest(tables.PREDICTIONS, "knowledge_answer", tables.BELIEFS, "knowledge_belief"),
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
