"""A pass is one sequence for the model to read; a method's work is to plan few of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from transformers import PreTrainedModel

from winohunt.models.loading import head_only_at


@dataclass(frozen=True, slots=True)
class Reading:
    """Add `weight` times the log-probability of `token`, as predicted at `column`, to a candidate's score."""

    column: int
    token: int
    candidate: int
    weight: float = 1.0


@dataclass(slots=True)
class Pass:
    """`branches` is set when several candidates' endings follow one shared prefix: 0 on it, then 1, 2, ..."""

    ids: tuple[int, ...]
    readings: list[Reading] = field(default_factory=list)
    branches: tuple[int, ...] | None = None


def read_scores(
    network: PreTrainedModel, passes: Sequence[Pass], inputs: dict[str, torch.Tensor], scores: torch.Tensor
) -> torch.Tensor:
    """Run one batch and add its readings to `scores`, which is indexed by candidate."""
    readings = [(row, reading) for row, each in enumerate(passes) for reading in each.readings]
    places = {place: slot for slot, place in enumerate(dict.fromkeys((row, each.column) for row, each in readings))}
    with head_only_at(network, [row for row, _ in places], [column for _, column in places]):
        logits = network(**inputs).logits[0].float()
    slots = [places[row, reading.column] for row, reading in readings]
    chosen = logits[slots, [reading.token for _, reading in readings]] - logits.logsumexp(-1)[slots]
    weights = scores.new_tensor([reading.weight for _, reading in readings])
    candidates = torch.tensor([reading.candidate for _, reading in readings], device=scores.device)
    return scores.index_add(0, candidates, chosen.to(scores) * weights)
