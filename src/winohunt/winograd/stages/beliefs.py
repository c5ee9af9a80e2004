from collections.abc import Iterator, Sequence

from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.psl.model import GroundRule, infer
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import (
    BELIEFS,
    EVIDENCE,
    GROUNDINGS,
    KNOWLEDGE,
    LM_SCORES,
    PROBLEMS,
    BeliefRow,
    GroundingRow,
)


class Beliefs(ProblemStage[Settings]):
    """Combines the knowledge with the language model, by MAP inference in Probabilistic Soft Logic."""

    name = "beliefs"
    reads = (PROBLEMS, KNOWLEDGE, EVIDENCE, LM_SCORES)
    writes = (BELIEFS, GROUNDINGS)

    def key_settings(self) -> object:
        return self.settings.psl.model_dump()

    def compute(self, cases: Sequence[Case]) -> Iterator[BeliefRow | GroundingRow]:
        psl = self.settings.psl
        probabilities = [[row.probability for row in case.rows(LM_SCORES)] for case in cases]
        findings = [[row.finding for row in case.rows(EVIDENCE)] for case in cases]
        for case, found in zip(cases, infer(probabilities, findings, psl), strict=True):
            values = zip(found.beliefs, found.knowledge_beliefs, found.lm_beliefs, strict=True)
            yield from (BeliefRow(case.problem_id, candidate, *own) for candidate, own in enumerate(values))
            yield from (_grounding(case, rule, loss) for rule, loss in zip(found.rules, found.losses, strict=True))


def _grounding(case: Case, rule: GroundRule, loss: float) -> GroundingRow:
    problem = case.one(PROBLEMS)
    pronoun, candidate, sign = problem.pronoun, problem.candidates[rule.candidate], "~" * rule.is_against
    name, text_id, text, body = "lm", None, None, f"{sign}lm({pronoun}, {candidate})"
    if rule.evidence is not None:
        evidence = case.rows(EVIDENCE)[rule.evidence]
        name, text_id, one, other = evidence.rule, evidence.text_id, evidence.candidate_entity, evidence.pronoun_entity
        text = next(row.text for row in case.rows(KNOWLEDGE) if row.text_id == text_id)
        atoms = [f"aligned_with({candidate}, {one})", f"aligned_with({pronoun}, {other})", f"similar({one}, {other})"]
        body = " & ".join(atoms + [name] * rule.is_against)
    formula = f"{body} -> {sign}coref({pronoun}, {candidate})"
    values = rule.weight, rule.body, loss
    return GroundingRow(case.problem_id, name, text_id, rule.candidate, rule.is_against, formula, text, *values)
