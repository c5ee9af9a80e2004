"""Trains the `lora` model: cross-entropy over the scores that the candidates get by themselves."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file

from winohunt.comve.models.card import HEAD_FILE
from winohunt.comve.models.encoding import BATCH_TOKENS, mean_states
from winohunt.comve.models.ranker import encode_candidates, load_encoder, new_head
from winohunt.comve.reading import Example
from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, device
from winohunt.models.lora import TopLayerAdapter, length_batches, optimise
from winohunt.models.recipe import Recipe


def train_ranker(examples: Sequence[Example], base: ModelRef, recipe: Recipe, folder: Path, job: str) -> None:
    tokenizer, network = load_encoder(base, getattr(torch, recipe.precision))
    encoded = encode_candidates(tokenizer, network, [each.problem for each in examples])
    adapter = TopLayerAdapter(tokenizer, network, recipe)
    head = new_head(network)

    def loss_of(batch: Sequence[int], _: float) -> torch.Tensor:
        sequences = [each.ids for place in batch for each in encoded[place]]
        scores = torch.zeros(len(sequences), device=device())
        # Long and short candidates pass apart, so that next to nothing is spent on padding.
        for part in batches_by_length(list(map(len, sequences)), BATCH_TOKENS):
            with adapter.reading([sequences[place] for place in part]) as inputs:
                states = mean_states(network, inputs)
            scores[part] = head(states).squeeze(-1)
        rows = scores.split([len(encoded[place]) for place in batch])
        logits = torch.nn.utils.rnn.pad_sequence(list(rows), batch_first=True, padding_value=-torch.inf)
        labels = torch.tensor([examples[place].label for place in batch], device=device())
        return torch.nn.functional.cross_entropy(logits, labels)

    # Rows whose candidates all have like lengths share a batch, which then falls into few parts.
    shapes = [tuple(sorted((len(each.ids) for each in row), reverse=True)) for row in encoded]
    ranks = {shape: rank for rank, shape in enumerate(sorted(set(shapes)))}
    batches = length_batches([[place] for place in range(len(examples))], [ranks[each] for each in shapes], recipe)
    optimise(torch.nn.ModuleList([adapter.peft, head]), batches, loss_of, recipe, folder, job, checkpoint_steps=20)
    adapter.save(base, folder)
    save_file(head.state_dict(), folder / HEAD_FILE)
