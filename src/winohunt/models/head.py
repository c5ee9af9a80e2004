"""A faster and more exact output head, for models whose logits are one linear layer over the last states."""

import torch

from winohunt.models.products import Product

# So many tokens' logits stay in the processor's cache, and those of the whole vocabulary never exist at once.
_TOKENS_AT_ONCE = 1024


class LinearHead:
    """For inference only."""

    def __init__(self, layer: torch.nn.Module) -> None:
        assert isinstance(layer, torch.nn.Linear)
        # A shift of all logits changes no probability. GPT-2's lie near -100, where float32 rounds far more coarsely.
        self._weight, self._shift = layer.weight, layer.weight.mean(0)
        self._bias = layer.weight.new_zeros(len(layer.weight)) if layer.bias is None else layer.bias
        parts = zip(self._weight.split(_TOKENS_AT_ONCE), self._bias.split(_TOKENS_AT_ONCE), strict=True)
        self._parts = [Product(weight - self._shift, bias, torch.float32) for weight, bias in parts]

    def log_probabilities(self, states: torch.Tensor, slots: list[int], tokens: list[int]) -> torch.Tensor:
        """That of each token, at the state in its slot."""
        denominators = torch.stack([part(states).logsumexp(1) for part in self._parts], 1).logsumexp(1)
        logits = (states[slots] * (self._weight[tokens] - self._shift)).sum(1) + self._bias[tokens]
        return logits - denominators[slots]
