"""Trains the `masked` scorer's adapter: cross-entropy over the candidates' scores."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForMaskedLM

from winohunt.hashing import digest
from winohunt.models.hub import ModelRef
from winohunt.models.loading import device, load, window
from winohunt.models.lora import CHECKPOINT, TopLayerAdapter, length_batches, optimise
from winohunt.models.recipe import Recipe
from winohunt.winograd.problems.record import SourceRow
from winohunt.winograd.problems.substitution import substitute
from winohunt.winograd.scoring.encoding import encode
from winohunt.winograd.scoring.masked import plan_masked
from winohunt.winograd.scoring.passes import Pass, read_scores

_REMEMBERING = 0.02


def train_masked_adapter(
    rows: Sequence[SourceRow], model: ModelRef, recipe: Recipe, folder: Path, start: ModelRef | None = None
) -> None:
    """Write PEFT's two files into `folder`. Twins share a batch, so that what they have in common cancels."""
    tokenizer, network = load(model, AutoModelForMaskedLM, getattr(torch, recipe.precision))
    filled = [
        [substitute(row.problem, candidate).without_article() for candidate in range(len(row.problem.candidates))]
        for row in rows
    ]
    encoded = encode(tokenizer, filled, window(tokenizer, network))
    groups: dict[str, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        groups[row.group_id].append(place)
    lengths = [max(len(each.ids) for each in candidates) for candidates in encoded]
    adapter = TopLayerAdapter(tokenizer, network, recipe)
    if start:
        adapter.start_from(start)

    def loss_of(batch: Sequence[int], progress: float) -> torch.Tensor:
        width = max(len(encoded[place]) for place in batch)
        passes: list[Pass] = []
        scores = torch.full((len(batch), width), -torch.inf, device=device())
        for row, place in enumerate(batch):
            passes += plan_masked(encoded[place], row * width, tokenizer)
            scores[row, : len(encoded[place])] = 0
        with adapter.reading([each.ids for each in passes]) as inputs:
            scores = read_scores(network, passes, inputs, scores.flatten())
        labels = torch.tensor([rows[place].label for place in batch], device=device())
        scores = scores.view(len(batch), width)
        # An untuned model is overconfident, and the quickest cure that training finds is to forget what it knows.
        # So its scores are damped at first, and it is kept able to predict the right candidate's words.
        damping = 1.0 if start else min(1.0, 0.25 + 0.75 * progress)
        forgetting = torch.nn.functional.nll_loss(scores, labels)
        return torch.nn.functional.cross_entropy(scores * damping, labels) + _REMEMBERING * forgetting

    folder.mkdir(parents=True, exist_ok=True)
    job = digest(model.identity, [(row.problem.problem_id, row.label) for row in rows])
    optimise(adapter.peft, length_batches(list(groups.values()), lengths, recipe), loss_of, recipe, folder, job)
    adapter.save(model, folder)
    (folder / CHECKPOINT).unlink()
