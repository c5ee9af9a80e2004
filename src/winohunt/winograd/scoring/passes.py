"""A pass is one sequence for the model to read; a method's work is to plan few of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from transformers import PreTrainedModel

from winohunt.models.head import LinearHead
from winohunt.models.loading import logits_at


@dataclass(frozen=True, slots=True)
class Reading:
    """Add `weight` times the log-probability of `token`, as predicted at `column`, to a candidate's score."""

    column: int
    token: int
    candidate: int
    weight: float = 1.0


@dataclass(slots=True)
class Pass:
    """Only a tree of texts has `ends`: for each token, the column just past the last token that follows it."""

    ids: tuple[int, ...]
    readings: list[Reading] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)


def read_scores(
    network: PreTrainedModel,
    passes: Sequence[Pass],
    inputs: dict[str, torch.Tensor],
    scores: torch.Tensor,
    head: LinearHead | None = None,
) -> torch.Tensor:
    """Run one batch and add its readings to `scores`, which is indexed by candidate. `head` replaces the model's."""
    readings = [(row, reading) for row, each in enumerate(passes) for reading in each.readings]
    places = {place: slot for slot, place in enumerate(dict.fromkeys((row, each.column) for row, each in readings))}
    rows, columns = [row for row, _ in places], [column for _, column in places]
    slots, tokens = [places[row, each.column] for row, each in readings], [each.token for _, each in readings]
    if head:
        chosen = head.log_probabilities(network.base_model(**inputs).last_hidden_state[rows, columns], slots, tokens)
    else:
        logits = logits_at(network, inputs, rows, columns).float()
        chosen = logits[slots, tokens] - logits.logsumexp(-1)[slots]
    weights = scores.new_tensor([reading.weight for _, reading in readings])
    candidates = torch.tensor([reading.candidate for _, reading in readings], device=scores.device)
    return scores.index_add(0, candidates, chosen.to(scores.device).to(scores.dtype) * weights)
