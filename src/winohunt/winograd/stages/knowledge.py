from collections.abc import Iterator, Sequence

from winohunt.alignment.mentions import find_mentions, roles_of_problems
from winohunt.alignment.roles import roles_of_texts
from winohunt.hunting.shortlist import alignable_first
from winohunt.hunting.snippet import text_id
from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import ENTAILMENTS, KEPT, KNOWLEDGE, PROBLEMS, EntailmentRow, KnowledgeRow


class Knowledge(ProblemStage[Settings]):
    """Keeps the snippets whose scenario is most like the problem's, by an NLI model."""

    name = "knowledge"
    reads = (PROBLEMS, KEPT)
    writes = (ENTAILMENTS, KNOWLEDGE)
    remembers = ENTAILMENTS
    model_roles = ("nli",)
    is_spread = True

    def own_settings(self) -> object:
        return self.settings.knowledge.model_dump(exclude={"model"})

    def compute(self, cases: Sequence[Case]) -> Iterator[EntailmentRow | KnowledgeRow]:
        cases = [case for case in cases if case.rows(KEPT)]
        shortlists = self.shortlists(cases)
        verdicts = {(row.problem_id, row.text_id): row for case in cases for row in case.rows(ENTAILMENTS)}
        unjudged = {
            (case.problem_id, text_id(text)): (case.one(PROBLEMS).text, text)
            for case, texts in zip(cases, shortlists, strict=True)
            for text in texts
            if (case.problem_id, text_id(text)) not in verdicts
        }
        if unjudged:
            from winohunt.hunting.entailment import load_entailment

            judged = load_entailment(self.setup.models["nli"]).judge(list(unjudged.values()))
            verdicts |= {key: EntailmentRow(*key, *verdict) for key, verdict in zip(unjudged, judged, strict=True)}
        for case, texts in zip(cases, shortlists, strict=True):
            rows = {verdicts[case.problem_id, text_id(text)]: text for text in texts}
            yield from rows
            best = sorted(rows, key=lambda row: (-row.entailment, row.text_id))[: self.settings.knowledge.limit]
            for rank, row in enumerate(best):
                yield KnowledgeRow(case.problem_id, row.text_id, rows[row], rank, row.entailment)

    def shortlists(self, cases: Sequence[Case]) -> list[list[str]]:
        own = self.settings.knowledge
        found = [[row.text for row in case.rows(KEPT)] for case in cases]
        if not own.parsed or not cases:
            return [texts[: own.shortlist] for texts in found]
        problems = [case.one(PROBLEMS).problem for case in cases]
        of_text = roles_of_texts(text for texts in found for text in texts[: own.parsed])
        return [
            alignable_first(
                find_mentions(problem, roles), texts, [of_text[text] for text in texts[: own.parsed]], own.shortlist
            )
            for problem, roles, texts in zip(problems, roles_of_problems(problems), found, strict=True)
        ]
