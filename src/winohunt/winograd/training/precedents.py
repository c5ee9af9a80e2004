"""Precedents: a labelled training problem with its answer filled in is a text that leaves no doubt who is who."""

from collections.abc import Iterator, Sequence

from winohunt.hunting.snippet import Found
from winohunt.winograd.problems.substitution import substitute
from winohunt.winograd.training.split import read_split

_DEFAULT_LICENCE = "CC BY 2.0 (WinoGrande) or none stated (DPR)"


def precedent_passages(train: Sequence[str], exclude: Sequence[str], licence: str | None) -> Iterator[Found]:
    """Only the train part is used, since the other two fit and judge the weight that such texts get."""
    rows = read_split(train, exclude).train
    licence = licence or (None if train else _DEFAULT_LICENCE)
    # A problem stays whole however long it is: its sentences mean little apart.
    return (
        Found(
            " ".join(substitute(row.problem, row.label).text.split()),
            f"precedents:{row.problem.problem_id}",
            "A training problem with its answer",
            licence,
        )
        for row in rows
        if row.label is not None
    )
