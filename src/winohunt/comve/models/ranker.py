"""The `lora` model for A and B: an encoder with a LoRA adapter and a new head scores each candidate by itself."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import torch
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase

from winohunt.comve.models.card import HEAD_FILE
from winohunt.comve.models.encoding import Encoded, embed, encode, rank_candidates
from winohunt.comve.tables import ProblemRow, ScoreRow
from winohunt.models.hardware import Precision
from winohunt.models.hub import ModelRef
from winohunt.models.loading import device, load
from winohunt.models.products import speed_up_blocks


def load_encoder(
    model: ModelRef, dtype: torch.dtype = torch.float32
) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
    """An encoder with no head at all."""
    tokenizer, network = load(model, AutoModel, dtype)
    network.pooler = None  # type: ignore[assignment]
    return tokenizer, network


def new_head(network: PreTrainedModel) -> torch.nn.Linear:
    """The head has no bias, because a bias would cancel between the candidates."""
    return torch.nn.Linear(network.config.hidden_size, 1, bias=False).to(device())


def encode_candidates(
    tokenizer: PreTrainedTokenizerBase, network: PreTrainedModel, problems: Sequence[ProblemRow]
) -> list[list[Encoded]]:
    """In A a statement alone, and in B the statement with one reason."""
    texts = [(problem.text, each) if problem.text else each for problem in problems for each in problem.candidates]
    encoded = iter(encode(tokenizer, network, texts))
    return [list(islice(encoded, len(problem.candidates))) for problem in problems]


class Ranker:
    def __init__(self, folder: Path, base: ModelRef, precision: Precision) -> None:
        self._tokenizer, network = load_encoder(base)
        self._head = new_head(network)
        self._head.load_state_dict(load_file(folder / HEAD_FILE))
        self._network = PeftModel.from_pretrained(network, folder).merge_and_unload()
        speed_up_blocks(self._network, precision)

    def answer(self, problems: Sequence[ProblemRow]) -> list[ScoreRow]:
        encoded = encode_candidates(self._tokenizer, self._network, problems)
        return rank_candidates(problems, encoded, self._score)

    def _score(self, batch: Sequence[Encoded]) -> torch.Tensor:
        return self._head(embed(self._tokenizer, self._network, batch)).squeeze(-1)
