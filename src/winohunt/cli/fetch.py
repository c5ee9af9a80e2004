"""`winohunt fetch`"""

from typing import Annotated

import typer

from winohunt.cli.options import ExperimentOption, LakeOption, SetOption
from winohunt.hunting.corpora import open_corpus
from winohunt.lake.store import Lake
from winohunt.language.nltk_data import fetch_nltk_data
from winohunt.language.parser import fetch_parser
from winohunt.models.hub import fetch_model
from winohunt.pipeline.settings import load_experiment
from winohunt.problems.reading import read_collection
from winohunt.terminal import note
from winohunt.winograd.graph import GRAPH
from winohunt.winograd.settings import Settings
from winohunt.winograd.submission import collection_tables


def fetch(
    collections: Annotated[
        list[str] | None, typer.Argument(help="Known collections to download too, such as wsc.")
    ] = None,
    experiment: ExperimentOption = "default",
    overrides: SetOption = None,
    lake: LakeOption = None,
) -> None:
    """Download an experiment's models and build its indexes, so that its runs on local sources need no network.

    Example: winohunt fetch --experiment fast
    """
    store, settings = Lake(lake), load_experiment(GRAPH.task, Settings, experiment, overrides or []).settings
    setup = GRAPH.set_up(settings, collection_tables([]), store)
    for name in collections or []:
        read_collection(name)
    for model in setup.models.values():
        fetch_model(model)
    fetch_parser()
    if settings.hunt.sources:
        fetch_nltk_data()
    for source, pinned in setup.inputs.items():
        if source == "embedded" or source.startswith("corpus:"):
            open_corpus(store, pinned)
    note(f"All that '{experiment}' needs is in the cache")
