"""ComVE (SemEval-2020 Task 4): which statement is against common sense, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from winohunt.comve.api import solve, solve_all

__all__ = ["solve", "solve_all"]


def __getattr__(name: str) -> Any:
    """Import the public functions on first use, so that importing any other module of this package stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'winohunt.comve' has no attribute '{name}'")
    return getattr(import_module("winohunt.comve.api"), name)


def __dir__() -> list[str]:
    return __all__
