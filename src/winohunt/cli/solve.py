"""`winohunt solve`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from winohunt.cli.options import ExperimentOption, JsonOption, LakeOption, SetOption
from winohunt.lake.store import Lake
from winohunt.terminal import out, plain
from winohunt.winograd.solving import solution_in, solve_tables


def solve(
    text: Annotated[str, typer.Argument(help="The text, with its pronoun in [brackets].")],
    candidates: Annotated[list[str], typer.Argument(help="Two or more things that the pronoun may refer to.")],
    experiment: ExperimentOption = "default",
    overrides: SetOption = None,
    lake: LakeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer one problem at once, and store nothing.

    Example: winohunt solve "The jug hit the tile and [it] broke." "the jug" "the tile"
    """
    solution = solution_in(solve_tables(text, candidates, experiment, overrides or [], Lake(lake)))
    if as_json:
        print(json.dumps({"candidate": solution.candidate, **asdict(solution)}))
    else:
        out.print(plain(f"{solution.candidate} ({solution.confidence:.0%})"))
