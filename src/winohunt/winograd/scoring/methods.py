"""The registry of scoring methods, and which of them fit a model. Imports no torch."""

from dataclasses import dataclass
from typing import Literal

from winohunt.errors import InputError
from winohunt.models.hub import ModelRef, model_config

Kind = Literal["masked", "causal", "classification"]


@dataclass(frozen=True)
class MethodEntry:
    """The kind of model that a method needs, and its `Scorer` as `module:name` within this package."""

    kind: Kind
    scorer: str


# For `lm.method=auto`, the first method of a model's kind is used.
METHODS = {
    "masked": MethodEntry("masked", "masked:masked_scorer"),
    "pll": MethodEntry("masked", "masked:pll_scorer"),
    "partial": MethodEntry("causal", "causal:partial_scorer"),
    "full": MethodEntry("causal", "causal:full_scorer"),
    "entail": MethodEntry("classification", "entail:EntailScorer"),
}

_ARCHITECTURE_ENDINGS: dict[str, Kind] = {
    "ForMaskedLM": "masked",
    "ForPreTraining": "masked",
    "ForCausalLM": "causal",
    "LMHeadModel": "causal",
    "ForSequenceClassification": "classification",
}


def method_for(model: ModelRef, asked: str) -> str:
    """The method that was asked for if it fits the model, or for `auto` the first that does."""
    architectures = model_config(model).architectures
    kinds = {kind for name in architectures for end, kind in _ARCHITECTURE_ENDINGS.items() if name.endswith(end)}
    fitting = [method for method, entry in METHODS.items() if entry.kind in kinds]
    if not fitting:
        shown = ", ".join(architectures) or "of no stated architecture"
        raise InputError(f"lm.model: {model.location} is {shown}; choose a masked, causal or NLI model")
    if asked == "auto":
        return fitting[0]
    if asked not in fitting:
        raise InputError(
            f"lm.method: '{asked}' needs a {METHODS[asked].kind} model, which {model.location} is not; "
            f"use lm.method={' or '.join(fitting)}"
        )
    return asked
