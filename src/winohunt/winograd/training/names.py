"""Makes a new training problem from an old one, by letting its two people trade names."""

import re
from dataclasses import replace

from winohunt.winograd.problems.record import BLANK, Problem


def with_names_swapped(problem: Problem) -> Problem:
    """The candidates trade names too, so the label holds. Any other kind of problem is returned as it is.

    Only a blank qualifies: a pronoun may fit one of the names alone, and DPR's names are often those of real things.
    """
    names = problem.candidates
    if problem.pronoun != BLANK or len(names) != 2 or not all(name.isalpha() and name.istitle() for name in names):
        return problem
    either = re.compile(rf"\b(?:{'|'.join(names)})\b")
    if set(either.findall(problem.text)) != set(names):
        return problem
    before, after = (
        either.sub(lambda found: names[found[0] == names[0]], part)
        for part in (problem.text[: problem.start], problem.text[problem.end :])
    )
    return replace(problem, text=before + BLANK + after, start=len(before), candidates=names[::-1])
