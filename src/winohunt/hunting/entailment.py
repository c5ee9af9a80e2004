"""A natural language inference model, which judges how like a problem a text is."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from transformers import AutoModelForSequenceClassification

from winohunt.hunting.nli_labels import label_places
from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, device, load, window
from winohunt.models.products import speed_up_blocks
from winohunt.models.relative_positions import trim_relative_positions
from winohunt.progress import count_bar

_BATCH_TOKENS = 2048


class Entailment:
    def __init__(self, model: ModelRef) -> None:
        self._entailment, self._contradiction = label_places(model)
        self._tokenizer, self._network = load(model, AutoModelForSequenceClassification)
        speed_up_blocks(self._network)
        trim_relative_positions(self._network)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        """For each premise and hypothesis, the probabilities of entailment and of contradiction."""
        premises, hypotheses = zip(*pairs, strict=True)
        limit = window(self._tokenizer, self._network)
        encoded = self._tokenizer(
            list(premises), list(hypotheses), truncation=True, max_length=limit, split_special_tokens=True
        )
        verdicts: dict[int, tuple[float, float]] = {}
        with torch.inference_mode(), count_bar("Judging texts", len(pairs)) as advance:
            for batch in batches_by_length([len(ids) for ids in encoded["input_ids"]], _BATCH_TOKENS):
                inputs = self._tokenizer.pad(
                    {name: [rows[place] for place in batch] for name, rows in encoded.items()}, return_tensors="pt"
                )
                probabilities = self._network(**inputs.to(device())).logits.double().softmax(-1).tolist()
                for place, row in zip(batch, probabilities, strict=True):
                    verdicts[place] = (
                        row[self._entailment],
                        0.0 if self._contradiction is None else row[self._contradiction],
                    )
                advance(len(batch))
        return [verdicts[place] for place in range(len(pairs))]


load_entailment = lru_cache(maxsize=1)(Entailment)
