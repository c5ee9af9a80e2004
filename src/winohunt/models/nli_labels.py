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


def margin_weights(model: ModelRef) -> list[float]:
    """The weight of each logit in a score: entailment less contradiction.

    A classifier without those labels gives its last class less its first, and one with a single output gives that.
    """
    labels = [label.lower() for _, label in sorted(model_config(model).id2label.items())] or ["no", "yes"]
    positive = labels.index("entailment") if "entailment" in labels else len(labels) - 1
    others = [place for place in range(len(labels)) if place != positive]
    negative = labels.index("contradiction") if "contradiction" in labels else next(iter(others), None)
    return [(place == positive) - (place == negative) + 0.0 for place in range(len(labels))]
