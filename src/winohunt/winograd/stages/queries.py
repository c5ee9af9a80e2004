from collections.abc import Iterator, Sequence

from winohunt.hunting.sources.entries import is_given
from winohunt.pipeline.graph import Case, ProblemStage
from winohunt.winograd.alignment.mentions import find_mentions, roles_of_problems
from winohunt.winograd.queries.scenario import ladder_queries, paper_queries
from winohunt.winograd.resources import ROLE_RESOURCES
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import PROBLEMS, QUERIES, QueryRow


class Queries(ProblemStage[Settings]):
    """Makes queries of a problem's verbs, properties and connectives, in sentence order, and looser variants."""

    name = "queries"
    reads = (PROBLEMS,)
    writes = (QUERIES,)
    resources = ROLE_RESOURCES

    def key_settings(self) -> object:
        return None if all(map(is_given, self.settings.hunt.sources)) else self.settings.hunt.queries

    def compute(self, cases: Sequence[Case]) -> Iterator[QueryRow]:
        if self.key_settings() is None:
            return
        problems = [case.one(PROBLEMS).problem for case in cases]
        for problem, roles in zip(problems, roles_of_problems(problems), strict=True):
            rungs = paper_queries(problem.text, roles, problem.start)
            if self.settings.hunt.queries == "ladder":
                rungs += ladder_queries(find_mentions(problem, roles), problem.start)
            rows: dict[str, QueryRow] = {}
            for rung in sorted(rungs, key=lambda rung: (rung.rank, rung.query.text, rung.query.forms)):
                if all(term.words for term in rung.query.terms):
                    text = rung.query.text
                    rows.setdefault(text, QueryRow(problem.problem_id, text, rung.rank, rung.kind, rung.query.forms))
            yield from rows.values()
