"""Runs the real stages on labelled problems, to give what the PSL weights are fitted to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from winohunt.lake.store import Lake
from winohunt.pipeline.walk import compute_tables
from winohunt.winograd.alignment.template import Finding
from winohunt.winograd.dataset import collection_tables
from winohunt.winograd.problems.record import BLANK, SourceRow
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import EVIDENCE, LM_SCORES
from winohunt.winograd.task import TASK


@dataclass(frozen=True, slots=True)
class Example:
    label: int
    candidates: int
    has_pronoun: bool
    evidence: tuple[Finding, ...]
    probabilities: tuple[float, ...] = ()


def examples_of(rows: Sequence[SourceRow], settings: Settings, lake: Lake, is_scored: bool) -> list[Example]:
    """The language model is asked only if `is_scored`. Results stay in the lake's cache, so a repeat is quick."""
    if not is_scored:
        settings = settings.model_copy(update={"lm": settings.lm.model_copy(update={"adapter": "none"})})
    collection = collection_tables(rows)
    setup, until = TASK.set_up(settings, collection, lake), "lm_scores" if is_scored else "alignments"
    tables = compute_tables(TASK, setup, collection, lake, is_cached=True, until=until)
    evidence, probabilities = defaultdict(list), defaultdict(list)
    for found in EVIDENCE.from_arrow(tables[EVIDENCE.name]):
        evidence[found.problem_id].append(found.finding)
    for score in LM_SCORES.from_arrow(tables[LM_SCORES.name]) if is_scored else ():
        probabilities[score.problem_id].append(score.probability)
    return [
        Example(
            row.label,
            len(row.problem.candidates),
            row.problem.pronoun != BLANK,
            tuple(evidence[row.problem.problem_id]),
            tuple(probabilities[row.problem.problem_id]),
        )
        for row in rows
        if row.label is not None
    ]
