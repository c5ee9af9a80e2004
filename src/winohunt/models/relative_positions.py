"""Cuts DeBERTa's work on short texts, with no change to its output."""

from typing import Any

import torch
from transformers import PreTrainedModel


def trim_relative_positions(network: PreTrainedModel) -> None:
    """Each layer scores every token against all 512 relative positions, of which a short text can use few."""
    if network.config.model_type == "deberta-v2" and network.config.relative_attention:
        for layer in network.get_submodule("deberta.encoder.layer").children():
            layer.get_submodule("attention.self").register_forward_pre_hook(_trim, with_kwargs=True)


def _trim(attention: Any, given: tuple[torch.Tensor, ...], named: dict[str, Any]) -> None:
    positions = named["rel_embeddings"]
    middle = len(positions) // 2
    attention.pos_ebd_size = reach = min(middle, given[0].shape[1])
    named["rel_embeddings"] = positions[middle - reach : middle + reach]
