"""Multiplies by frozen weights in 8 bits, forwards and backwards. It is how a CPU without bfloat16 trains quickly."""

import warnings
from typing import Any

import torch


class _Product:
    """`rows @ weight.T`. A transformer's states have a few huge features and tokens, so both are scaled away first.

    The features' scales are set by the first rows that it meets.
    """

    def __init__(self, weight: torch.Tensor) -> None:
        self._weight = weight
        self._packed: Any = None

    def __call__(self, given: torch.Tensor) -> torch.Tensor:
        rows = given.flatten(0, -2)
        if self._packed is None:
            self._pack(rows)
        rows = rows * self._shrink
        size = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-30)
        product = torch.ops.quantized.linear_dynamic(rows.div_(size), self._packed, reduce_range=False)
        return product.mul_(size).unflatten(0, given.shape[:-1])

    def _pack(self, rows: torch.Tensor) -> None:
        spread = rows.square().mean(0).sqrt()
        self._shrink = (spread.median().clamp_min(1e-30) / spread).clamp_max(1) ** 0.45
        weight = (self._weight / self._shrink).contiguous()
        steps = weight.abs().amax(1).clamp_min(1e-12).double() / 127
        with warnings.catch_warnings(action="ignore"):  # torch deprecates these tensors, but has no kernel as fast
            quantised = torch.quantize_per_channel(
                weight, steps, torch.zeros(len(steps), dtype=torch.long), 0, torch.qint8
            )
            self._packed = torch.ops.quantized.linear_prepack(quantised, None)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, given: torch.Tensor, ahead: _Product, back: _Product, bias: torch.Tensor) -> torch.Tensor:
        ctx.back = back
        return ahead(given).add_(bias).detach()

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        return ctx.back(gradients[0]), None, None, None


def multiply_in_int8(layers: torch.nn.Module) -> None:
    for module in layers.modules():
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            parts = _Product(module.weight), _Product(module.weight.T), module.bias
            module.forward = lambda given, parts=parts: _Linear.apply(given, *parts)  # type: ignore[method-assign,misc,assignment]
