"""How an adapter is trained. Imports no torch."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    """The defaults are those of the packaged Winograd adapter's first epoch."""

    epochs: int = 1
    layers: int = 14
    rank: int = 16
    alpha: int = 16
    learning_rate: float = 2e-4
    batch_size: int = 16
    seed: int = 0
    # The precision of the products with frozen weights. The adapter itself is always float32.
    precision: Literal["float32", "bfloat16"] = "float32"
