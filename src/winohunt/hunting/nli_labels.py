"""An NLI model's label order, which differs between models. Imports no torch."""

from winohunt.errors import InputError
from winohunt.models.hub import ModelRef, model_config


def label_places(model: ModelRef) -> tuple[int, int | None]:
    """Where its outputs hold entailment and, unless it has only two classes, contradiction."""
    places = {label.lower(): place for place, label in model_config(model).id2label.items()}
    if "entailment" not in places:
        raise InputError(
            f"knowledge.model: {model.location} has no label 'entailment' in its config; choose an NLI model"
        )
    return places["entailment"], places.get("contradiction")
