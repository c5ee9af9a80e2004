"""`winohunt solve`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from winohunt.cli.options import ExperimentOption, JsonOption, LakeOption, SetOption
from winohunt.lake.store import Lake
from winohunt.pipeline.settings import load_experiment
from winohunt.results.explainer import Explainer
from winohunt.results.printing import short_form
from winohunt.terminal import out
from winohunt.winograd.solving import solution_in, solve_tables
from winohunt.winograd.task import TASK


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
    tables = solve_tables(text, candidates, experiment, overrides or [], Lake(lake))
    if as_json:
        solution = solution_in(tables)
        print(json.dumps({"candidate": solution.candidate, **asdict(solution)}))
    else:
        sources = load_experiment(TASK, experiment, overrides or []).settings.hunt.sources
        out.print(short_form(*Explainer("winograd", tables.__getitem__, bool(sources)).explain([0])))
