"""A faster and more exact output head, for models whose logits are one linear layer over the last states."""

import torch

# So many tokens' logits stay in the processor's cache, and those of the whole vocabulary never exist at once.
_TOKENS_AT_ONCE = 1024


class LinearHead(torch.nn.Module):
    """For inference only."""

    def __init__(self, layer: torch.nn.Module) -> None:
        super().__init__()
        assert isinstance(layer, torch.nn.Linear)
        # A shift of all logits changes no probability. GPT-2's lie near -100, where float32 rounds far more coarsely.
        self.weight = layer.weight - layer.weight.mean(0)
        self.bias = self.weight.new_zeros(len(self.weight)) if layer.bias is None else layer.bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """The logarithm of each state's softmax denominator, [states, 1]."""
        parts = zip(self.weight.split(_TOKENS_AT_ONCE), self.bias.split(_TOKENS_AT_ONCE), strict=True)
        sums = [torch.nn.functional.linear(states, weight, bias).logsumexp(1) for weight, bias in parts]
        return torch.stack(sums, 1).logsumexp(1, keepdim=True)

    def log_probabilities(self, states: torch.Tensor, slots: list[int], tokens: list[int]) -> torch.Tensor:
        """That of each token, at the state in its slot."""
        return (states[slots] * self.weight[tokens]).sum(1) + self.bias[tokens] - self(states)[slots, 0]
