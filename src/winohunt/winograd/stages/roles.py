from collections.abc import Iterator, Sequence

from winohunt.alignment.mentions import parse_problems
from winohunt.alignment.roles import label_roles, roles_of_texts
from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import KNOWLEDGE, PROBLEMS, ROLES, RoleRow, role_row


class Roles(ProblemStage[Settings]):
    """Gives each predicate of a problem and of its knowledge texts its roles, as questions and answers."""

    name = "roles"
    reads = (PROBLEMS, KNOWLEDGE)
    writes = (ROLES,)

    def compute(self, cases: Sequence[Case]) -> Iterator[RoleRow]:
        cases = [case for case in cases if case.rows(KNOWLEDGE)]
        of_text = roles_of_texts(row.text for case in cases for row in case.rows(KNOWLEDGE))
        for case, doc in zip(cases, parse_problems([case.one(PROBLEMS).problem for case in cases]), strict=True):
            yield from (role_row(case.problem_id, None, role) for role in label_roles(doc))
            for row in case.rows(KNOWLEDGE):
                yield from (role_row(case.problem_id, row.text_id, role) for role in of_text[row.text])
