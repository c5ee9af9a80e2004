"""Checks a run's settings against the world, and pins all that they name. It writes nothing."""

from pathlib import Path
from typing import get_args

from winohunt.comve.models.card import PACKAGED_MODELS, find_model, training_text
from winohunt.comve.settings import PACKAGED, EvidenceSettings, Settings
from winohunt.comve.tables import PROBLEMS, Subtask
from winohunt.errors import InputError
from winohunt.hunting.corpora import open_corpus, pin
from winohunt.hunting.sources.entries import is_corpus
from winohunt.lake.store import Lake
from winohunt.lake.table import Tables
from winohunt.models.fitted import count_trained_on
from winohunt.models.hardware import fastest_precision
from winohunt.models.hub import ModelRef, fetch_model, resolve_model
from winohunt.models.nli_labels import label_places
from winohunt.pipeline.graph import Setup
from winohunt.terminal import warn


def set_up(settings: Settings, collection: Tables, lake: Lake) -> Setup[Settings]:
    problems = PROBLEMS.from_arrow(collection[PROBLEMS.name])
    subtask = problems[0].subtask
    inputs = _pin_corpora(settings.evidence, lake)
    models = find_model(subtask, getattr(settings.models, subtask.lower()))
    if seen := count_trained_on(Path(models["model"].location), map(training_text, problems)):
        warn(f"the model was trained on {seen:,} of these problems, so accuracy on them is too high")
    models |= _evidence_models(settings.evidence)
    if settings.models.precision == "auto":
        decided = settings.models.model_copy(update={"precision": fastest_precision()})
        settings = settings.model_copy(update={"models": decided})
    return Setup(settings, models, inputs)


def fetch(settings: Settings, lake: Lake) -> None:
    models = [*_evidence_models(settings.evidence).values()]
    for subtask in get_args(Subtask):
        name = getattr(settings.models, subtask.lower())
        if name != PACKAGED or (PACKAGED_MODELS / subtask).exists():
            models += find_model(subtask, name).values()
    for model in models:
        fetch_model(model)
    for pinned in _pin_corpora(settings.evidence, lake).values():
        open_corpus(lake, pinned)


def _evidence_models(evidence: EvidenceSettings) -> dict[str, ModelRef]:
    if not evidence.sources:
        return {}
    models = {"embedding": resolve_model(evidence.embedding_model), "nli": resolve_model(evidence.nli_model)}
    label_places(models["nli"])
    return models


def _pin_corpora(evidence: EvidenceSettings, lake: Lake) -> dict[str, str]:
    if not all(map(is_corpus, evidence.sources)):
        raise InputError("evidence.sources: only corpora are searched; list `embedded` or `corpus:NAME`")
    try:
        return {source: pin(lake, source) for source in evidence.sources}
    except InputError as error:
        raise InputError(str(error).replace("hunt.sources", "evidence.sources", 1)) from error
