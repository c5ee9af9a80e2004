"""A linear layer that multiplies 8-bit integers, which a CPU with AVX2 does twice as fast as float32."""

import math

import torch
from scipy.linalg import hadamard

# A few features of a transformer's states are far larger than the rest, and rounding would erase the others. Rotating
# each block of this many features, in both the states and the weights, spreads them out and keeps the product.
_BLOCK = 32
# Weights get seven bits, because AVX2 adds two products in 16 bits, which larger weights would overflow.
_WEIGHT_STEPS, _STATE_STEPS = 63, 127
_ZERO = 128


class Int8Product(torch.nn.Module):
    """Each token and each output feature has its own scale, so a text's rounding owes nothing to its batch's range.

    Other hardware multiplies the same rounded numbers in float32, so that any worker can take part in a run.
    """

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        size = math.gcd(weight.shape[1], _BLOCK)
        self._rotation = weight.new_tensor(hadamard(size) / math.sqrt(size))
        rotated, steps = self._rotated(weight.detach(), _WEIGHT_STEPS)
        whole = (rotated / steps).round()
        self._steps, self._zeros = steps.flatten(), torch.zeros(len(weight), dtype=torch.long)
        self._is_packed = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        self.weight = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None) if self._is_packed else whole * steps
        self.bias = weight.new_zeros(len(weight)) if bias is None else bias.detach()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rotated, steps = self._rotated(states, _STATE_STEPS)
        whole = torch.addcdiv(steps.new_tensor(_ZERO + 0.5), rotated, steps).to(torch.uint8)
        if self._is_packed:
            products = torch.ops.onednn.qlinear_pointwise(
                whole, 1.0, _ZERO, self.weight, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
            )
        else:
            products = torch.nn.functional.linear(whole.float() - _ZERO, self.weight)
        return torch.addcmul(self.bias, products, steps, out=products)

    def _rotated(self, rows: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        """The rotated rows, and for each the step at which `count` steps reach its largest value."""
        rotated = (rows.reshape(-1, len(self._rotation)) @ self._rotation).view(rows.shape)
        largest = torch.maximum(rotated.amax(-1, keepdim=True), -rotated.amin(-1, keepdim=True))
        return rotated, largest.clamp_min(1e-12) / count
