from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.evaluation.answers import choose
from winohunt.lake.parts import Parts
from winohunt.lake.table import Tables
from winohunt.pipeline.graph import CollectionStage
from winohunt.winograd import tables as declared
from winohunt.winograd.metrics import measure
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import (
    BELIEFS,
    LABELS,
    LM_SCORES,
    METRICS,
    PREDICTIONS,
    PROBLEMS,
    MetricRow,
    PredictionRow,
)

_FUNNEL = (
    declared.QUERIES,
    declared.SNIPPETS,
    declared.SCREENED,
    declared.KNOWLEDGE,
    declared.ALIGNMENTS,
    declared.EVIDENCE,
    declared.FACTS,
)


class Predictions(CollectionStage[Settings]):
    """Picks each problem's highest belief, joins positions and labels, and measures the result."""

    name = "predictions"
    reads = (PROBLEMS, LABELS, LM_SCORES, BELIEFS, *_FUNNEL)
    writes = (PREDICTIONS, METRICS)

    def compute(self, tables: Parts) -> Iterator[PredictionRow | MetricRow]:
        pieces = []
        reached, most_candidates = dict.fromkeys((table.name for table in _FUNNEL), 0), 0
        for part in tables.parts():
            pieces.append(PREDICTIONS.to_arrow(_predict(part)))
            most_candidates = max(most_candidates, pc.max(part[BELIEFS.name]["candidate"]).as_py() + 1)
            source_rows = part[LABELS.name]["problem_id"]
            for name in reached:
                rows = part[name].filter(pc.field("is_kept")) if name == declared.SCREENED.name else part[name]
                reached[name] += pc.sum(pc.is_in(source_rows, rows["problem_id"].unique())).as_py()
        predictions = pa.concat_tables(pieces).sort_by("position")
        yield from PREDICTIONS.records(predictions)
        yield from measure(predictions, reached, most_candidates)


def _predict(tables: Tables) -> Iterator[PredictionRow]:
    candidates = {row.problem_id: row.candidates for row in PROBLEMS.from_arrow(tables[PROBLEMS.name])}
    beliefs, probabilities = defaultdict(list), defaultdict(list)
    for belief in BELIEFS.from_arrow(tables[BELIEFS.name].sort_by("candidate")):
        beliefs[belief.problem_id].append(belief)
    for score in LM_SCORES.from_arrow(tables[LM_SCORES.name].sort_by("candidate")):
        probabilities[score.problem_id].append(score.probability)
    for row in LABELS.from_arrow(tables[LABELS.name]):
        names, own = candidates[row.problem_id], beliefs[row.problem_id]
        answer, vote = (
            choose([each.belief for each in own], names),
            choose([each.knowledge_belief for each in own], names),
        )
        yield PredictionRow(
            position=row.position,
            problem_id=row.problem_id,
            group_id=row.group_id,
            answer=answer.candidate,
            confidence=own[answer.candidate].belief,
            is_tie=answer.is_tie,
            lm_answer=choose(probabilities[row.problem_id], names).candidate,
            knowledge_answer=None if vote.is_tie else vote.candidate,
            label=row.label,
            is_correct=None if row.label is None else answer.candidate == row.label,
        )
