"""winohunt answers commonsense problems and shows its evidence.

The names in `__all__` are the public Python interface. All else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from winohunt.errors import InputError, WinohuntError
    from winohunt.results.frames import open_lake
    from winohunt.winograd.problems.reading import read_problems
    from winohunt.winograd.solving import solve

__all__ = ["InputError", "WinohuntError", "open_lake", "read_problems", "solve"]

# Imported on first use, so that `import winohunt` is instant.
_MODULES = {
    "InputError": "errors",
    "WinohuntError": "errors",
    "open_lake": "results.frames",
    "read_problems": "winograd.problems.reading",
    "solve": "winograd.solving",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'winohunt' has no attribute '{name}'")
    return getattr(import_module(f"winohunt.{_MODULES[name]}"), name)
