"""How alike an encoder finds two texts, or two phrases of one text."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import torch
from transformers import AutoModel

from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, load, model_inputs, window

# A text, and the start and end of a phrase in it.
Phrase = tuple[str, int, int]

_load = lru_cache(maxsize=1)(load)


def similarities(model: ModelRef, pairs: Collection[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """The cosine of the two texts' mean token states."""
    vectors = {text: states.mean(0) for text, states, _ in _encoded(model, (text for pair in pairs for text in pair))}
    return {(one, other): float(torch.cosine_similarity(vectors[one], vectors[other], 0)) for one, other in pairs}


def phrase_similarities(
    model: ModelRef, pairs: Collection[tuple[Phrase, Phrase]]
) -> dict[tuple[Phrase, Phrase], float]:
    """The cosine of the two phrases' mean token states in their context, with a negative one counted as 0.

    Out of context, BERT finds "I" more like "he" than "him" is. A phrase past the model's window is like nothing.
    """
    spans: dict[str, set[tuple[int, int]]] = {}
    for text, start, end in (phrase for pair in pairs for phrase in pair):
        spans.setdefault(text, set()).add((start, end))
    vectors = {
        (text, start, end): states[[first < end and last > start for first, last in offsets]].sum(0)
        for text, states, offsets in _encoded(model, spans)
        for start, end in spans[text]
    }
    return {pair: float(torch.cosine_similarity(vectors[pair[0]], vectors[pair[1]], 0).clamp(0, 1)) for pair in pairs}


def _encoded(model: ModelRef, texts: Iterable[str]) -> Iterator[tuple[str, torch.Tensor, list[tuple[int, int]]]]:
    """Each distinct text with its tokens' states and character offsets."""
    tokenizer, network = _load(model, AutoModel)
    distinct, limit = sorted(set(texts)), window(tokenizer, network)
    tokens = tokenizer(
        distinct, truncation=True, max_length=limit, split_special_tokens=True, return_offsets_mapping=True
    )
    ids = tokens["input_ids"]
    for batch in batches_by_length(list(map(len, ids)), 2048):
        states = network(**model_inputs([ids[place] for place in batch], tokenizer)).last_hidden_state
        for place, state in zip(batch, states, strict=True):
            yield distinct[place], state[: len(ids[place])].cpu().double(), tokens["offset_mapping"][place]
