"""How alike an encoder finds two texts."""

from collections.abc import Collection
from functools import lru_cache

import torch
from transformers import AutoModel

from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, load, model_inputs

_load = lru_cache(maxsize=1)(load)


def similarities(model: ModelRef, pairs: Collection[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """The cosine of the phrases' mean token states, with a negative one counted as 0."""
    tokenizer, network = _load(model, AutoModel)
    phrases = sorted({phrase for pair in pairs for phrase in pair})
    ids = tokenizer(phrases, truncation=True, max_length=64, split_special_tokens=True)["input_ids"]
    vectors = {}
    with torch.inference_mode():
        for batch in batches_by_length(list(map(len, ids)), 2048):
            states = network(**model_inputs([ids[place] for place in batch], tokenizer)).last_hidden_state
            for place, state in zip(batch, states, strict=True):
                vectors[phrases[place]] = state[: len(ids[place])].double().mean(0)
    return {pair: float(torch.cosine_similarity(vectors[pair[0]], vectors[pair[1]], 0).clamp(0, 1)) for pair in pairs}
