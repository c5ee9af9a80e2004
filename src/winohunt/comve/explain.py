"""Explains the answer to a ComVE problem."""

from winohunt.comve.tables import LABELS, NEIGHBOURS, PROBLEMS, REASONS, SCORES, NeighbourRow, PredictionRow, ReasonRow
from winohunt.pipeline.explanation import Candidate, Explanation, FoundText, caveats, link_of
from winohunt.pipeline.graph import Case

_QUESTIONS = {
    "A": "Which statement is against common sense?",
    "B": "Why is this against common sense?",
    "C": "Why is this against common sense?",
    "S": "Does this make sense?",
}
_VERDICTS = {"entailment": "supports", "neutral": "is neutral on", "contradiction": "contradicts"}


def explain(row: PredictionRow, case: Case) -> Explanation:
    problem = case.one(PROBLEMS)
    scores = sorted(case.rows(SCORES), key=lambda each: each.candidate)
    neighbours = sorted(case.rows(NEIGHBOURS), key=lambda each: (each.rank, each.statement))
    summary = "The model's scores decide." if scores else _origin(case.one(REASONS))
    if neighbours:
        summary += " The nearest corpus sentences are shown beside it, and change no answer."
    return Explanation(
        position=row.position,
        problem_id=row.problem_id,
        question=_QUESTIONS[problem.subtask],
        text=problem.text,
        candidates=tuple(Candidate(problem.candidates[each.candidate], each.probability) for each in scores),
        answer=row.answer,
        answer_text=row.answer_text,
        confidence=row.confidence,
        summary=summary + caveats(row.is_tie, any(each.is_truncated for each in scores)),
        is_tie=row.is_tie,
        label=row.label,
        references=next(each.reference_reasons for each in case.rows(LABELS) if each.position == row.position),
        texts=tuple(_found(each, each.statement if problem.subtask == "A" else None) for each in neighbours),
    )


def _origin(row: ReasonRow) -> str:
    if row.address:
        return f"This is the retrieved text that fits best ({row.source}, {row.address})."
    return "The model wrote this reason." if row.reason else "No reason was found."


def _found(row: NeighbourRow, candidate: int | None) -> FoundText:
    statement = "the statement" if candidate is None else f"statement {'AB'[candidate]}"
    note = f"{_VERDICTS[row.verdict]} {statement}; similarity {row.similarity:.2f}"
    link = link_of(row.address)
    return FoundText(row.text, "kept", note, row.source, row.address, link, row.licence, row.entailment, candidate)
