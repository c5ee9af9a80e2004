"""Runs a sequence-classification model over tokenised pairs of texts."""

from collections.abc import Callable, Sequence

import torch
from transformers import AutoModelForSequenceClassification

from winohunt.models.deberta import DebertaClassifier, is_deberta_v3
from winohunt.models.hardware import Precision
from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, load, model_inputs, padded, window, with_adapter
from winohunt.models.products import speed_up_blocks

Tokens = Sequence[Sequence[int]]


class Classifier:
    """For inference only."""

    def __init__(self, model: ModelRef, adapter: ModelRef | None = None, precision: Precision = "float32") -> None:
        self.tokenizer, network = load(model, AutoModelForSequenceClassification, needs_every_weight=True)
        self._network = with_adapter(network, adapter) if adapter else network
        speed_up_blocks(self._network, precision)
        self.window = window(self.tokenizer, network)
        self._deberta = DebertaClassifier(self._network) if is_deberta_v3(network) else None

    def logits(
        self, ids: Tokens, type_ids: Tokens | None, batch_tokens: int, advance: Callable[[int], None] = lambda _: None
    ) -> torch.Tensor:
        """A row for each sequence. `advance` is told how many sequences each batch held."""
        found = torch.empty(len(ids), self._network.config.num_labels or 1, dtype=torch.float64)
        with torch.inference_mode():
            for batch in batches_by_length(list(map(len, ids)), batch_tokens):
                rows = [ids[place] for place in batch]
                if self._deberta:
                    logits = self._deberta(rows)
                else:
                    types = {"token_type_ids": padded([type_ids[place] for place in batch])} if type_ids else {}
                    logits = self._network(**model_inputs(rows, self.tokenizer), **types).logits
                found[batch] = logits.cpu().to(found)
                advance(len(batch))
        return found
