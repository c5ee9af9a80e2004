"""Loads Hugging Face models, and the few operations that every user of one shares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from winohunt.models.hardware import available_cores
from winohunt.models.hub import ModelRef, fetch_model


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def use_available_cores() -> None:
    if torch.get_num_threads() != (cores := available_cores()):
        torch.set_num_threads(cores)


def load(
    model: ModelRef, auto_class: Any, dtype: torch.dtype = torch.float32
) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    use_available_cores()
    folder = fetch_model(model)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    network = auto_class.from_pretrained(folder, dtype=dtype, trust_remote_code=False)
    return tokenizer, network.to(device()).eval().requires_grad_(False)


def window(tokenizer: PreTrainedTokenizerBase, network: PreTrainedModel) -> int:
    """The most tokens that the model reads at once. RoBERTa's positions start after its padding index."""
    reserved = getattr(getattr(network.base_model, "embeddings", None), "padding_idx", -1) + 1
    positions = getattr(network.config, "max_position_embeddings", None) or 4096
    return int(min(tokenizer.model_max_length, positions - reserved))


def batches_by_length(lengths: Sequence[int], token_budget: int) -> Iterator[list[int]]:
    """Group places of similar length, so that each padded batch holds at most `token_budget` tokens."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lambda place: -lengths[place]):
        width = lengths[batch[0]] if batch else 0
        if batch and ((len(batch) + 1) * width > token_budget or lengths[place] < 0.85 * width):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def padded(rows: Sequence[Sequence[int]], fill: int = 0) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device())


def model_inputs(rows: Sequence[Sequence[int]], tokenizer: PreTrainedTokenizerBase) -> dict[str, torch.Tensor]:
    return {
        "input_ids": padded(rows, tokenizer.pad_token_id or 0),
        "attention_mask": padded([[1] * len(row) for row in rows]),
    }


@contextmanager
def head_only_at(network: PreTrainedModel, rows: Sequence[int], columns: Sequence[int]) -> Iterator[None]:
    """Within this block, the output head sees just these positions, so its logits are [1, positions, vocabulary]."""

    def gather(_module: torch.nn.Module, _inputs: object, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[list(rows), list(columns)].unsqueeze(0)

    with network.base_model.register_forward_hook(gather):
        yield
