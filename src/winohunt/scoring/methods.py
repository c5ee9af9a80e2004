"""The registry of scoring methods, and which of them fit a model. Imports no torch."""

from dataclasses import dataclass
from typing import Literal

from winohunt.errors import InputError
from winohunt.models.hub import ModelRef, model_config
from winohunt.scoring.settings import Method

Kind = Literal["masked", "causal"]


@dataclass(frozen=True)
class MethodEntry:
    """`planner` names a function `(candidates, first, tokenizer) -> list[Pass]` in the module of its kind."""

    kind: Kind
    planner: str


METHODS: dict[Method, MethodEntry] = {
    "masked": MethodEntry("masked", "plan_masked"),
    "pll": MethodEntry("masked", "plan_pll"),
    "partial": MethodEntry("causal", "plan_partial"),
    "full": MethodEntry("causal", "plan_full"),
}

_ARCHITECTURE_ENDINGS: dict[str, Kind] = {
    "ForMaskedLM": "masked",
    "ForPreTraining": "masked",
    "ForCausalLM": "causal",
    "LMHeadModel": "causal",
}


def method_for(model: ModelRef, asked: Method | Literal["auto"]) -> Method:
    """The method that was asked for if it fits the model, or for `auto` the first that does."""
    architectures = model_config(model).architectures
    kinds = {kind for name in architectures for end, kind in _ARCHITECTURE_ENDINGS.items() if name.endswith(end)}
    fitting = [method for method, entry in METHODS.items() if entry.kind in kinds]
    if not fitting:
        shown = ", ".join(architectures) or "of no stated architecture"
        raise InputError(f"lm.model: {model.location} is {shown}; choose a masked or causal language model")
    if asked == "auto":
        return fitting[0]
    if asked not in fitting:
        raise InputError(
            f"lm.method: '{asked}' needs a {METHODS[asked].kind} model, which {model.location} is not; "
            f"use lm.method={' or '.join(fitting)}"
        )
    return asked
