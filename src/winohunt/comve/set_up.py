"""Checks a run's settings against the world, and pins all that they name. It writes nothing."""

from pathlib import Path

from winohunt.comve.models.card import find_model, training_text
from winohunt.comve.settings import Evidence, Settings
from winohunt.comve.tables import PROBLEMS
from winohunt.errors import InputError
from winohunt.hunting.corpora import pin_corpus
from winohunt.hunting.nli_labels import label_places
from winohunt.hunting.sources.entries import is_corpus
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.models.hardware import fastest_precision
from winohunt.models.hub import resolve_model
from winohunt.pipeline.graph import Setup
from winohunt.scoring.fitted import count_trained_on
from winohunt.terminal import warn


def set_up(settings: Settings, collection: Tables, lake: Lake) -> Setup[Settings]:
    problems = PROBLEMS.from_arrow(collection[PROBLEMS.name])
    subtask = problems[0].subtask
    inputs = _pin_corpora(settings.evidence, lake)
    models = find_model(subtask, getattr(settings.models, subtask.lower()))
    if seen := count_trained_on(Path(models["model"].location), map(training_text, problems)):
        warn(f"the model was trained on {seen:,} of these problems, so accuracy on them is too high")
    if inputs:
        models["embedding"] = resolve_model(settings.evidence.embedding_model)
        models["nli"] = resolve_model(settings.evidence.nli_model)
        label_places(models["nli"])
    if settings.models.precision == "auto":
        decided = settings.models.model_copy(update={"precision": fastest_precision()})
        settings = settings.model_copy(update={"models": decided})
    return Setup(settings, models, inputs)


def _pin_corpora(evidence: Evidence, lake: Lake) -> dict[str, str]:
    if not all(map(is_corpus, evidence.sources)):
        raise InputError("evidence.sources: only corpora are searched; list `embedded` or `corpus:NAME`")
    try:
        return {source: pin_corpus(lake, source) for source in evidence.sources}
    except InputError as error:
        raise InputError(str(error).replace("hunt.sources", "evidence.sources", 1)) from error
