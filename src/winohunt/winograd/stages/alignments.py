from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.alignment.findings import entity_pairs, paper_evidence
from winohunt.winograd.alignment.matching import Aligned, align
from winohunt.winograd.alignment.mentions import find_mentions
from winohunt.winograd.alignment.roles import Role
from winohunt.winograd.psl.rules import apply_rules
from winohunt.winograd.resources import RULE_RESOURCES
from winohunt.winograd.settings import Settings
from winohunt.winograd.stages.roles import role_of
from winohunt.winograd.tables import ALIGNMENTS, EVIDENCE, PROBLEMS, ROLES, AlignmentRow, EvidenceRow


class Alignments(ProblemStage[Settings]):
    """Aligns the problem's entities with each text's, and says what that is evidence for."""

    name = "alignments"
    reads = (PROBLEMS, ROLES)
    writes = (ALIGNMENTS, EVIDENCE)
    resources = RULE_RESOURCES
    model_roles = ("similarity",)

    def key_settings(self) -> object:
        return self.settings.alignment.method

    def compute(self, cases: Sequence[Case]) -> Iterator[AlignmentRow | EvidenceRow]:
        texts = []
        for case in cases:
            roles: dict[str | None, list[Role]] = defaultdict(list)
            for row in case.rows(ROLES):
                roles[row.text_id].append(role_of(row))
            mentions = find_mentions(case.one(PROBLEMS).problem, roles.pop(None, []))
            texts += [
                ((case.problem_id, str(text)), mentions, own, align(mentions, own)) for text, own in roles.items()
            ]
        is_paper = self.settings.alignment.method == "paper"
        similar = self._similarities([aligned for *_, aligned in texts]) if is_paper else {}
        for key, mentions, own, aligned in texts:
            if is_paper:
                evidence = paper_evidence(aligned, lambda one, other: similar[one, other])
            else:
                evidence = apply_rules(mentions, own)
            if evidence or any(entity_pairs(aligned)):
                yield from _alignment_rows(*key, aligned)
                yield from (EvidenceRow(*key, *astuple(each)) for each in evidence)

    def _similarities(self, texts: Sequence[Sequence[Aligned]]) -> dict[tuple[str, str], float]:
        pairs = {(one.other.answer, other.other.answer) for aligned in texts for one, other in entity_pairs(aligned)}
        if not pairs:
            return {}
        from winohunt.models.embedding import similarities

        return similarities(self.setup.models["similarity"], pairs)


def _alignment_rows(problem_id: str, text_id: str, alignments: Sequence[Aligned]) -> Iterator[AlignmentRow]:
    rows: dict[tuple[object, ...], AlignmentRow] = {}
    for each in alignments:
        own, other = each.own, each.other
        words = own.answer, own.start, other.answer, other.start
        row = AlignmentRow(problem_id, text_id, each.candidate, *words, own.role, own.predicate, other.predicate)
        rows.setdefault(tuple(getattr(row, column) for column in ALIGNMENTS.key), row)
    return iter(rows.values())
