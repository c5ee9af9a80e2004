"""The registry of stage graphs."""

from importlib import import_module
from typing import Any

from winohunt.pipeline.graph import Graph

_MODULES = {"winograd": "winohunt.winograd.graph", "comve": "winohunt.comve.graph"}


def graph_of(task: str) -> Graph[Any]:
    graph: Graph[Any] = import_module(_MODULES[task]).GRAPH
    return graph


def all_graphs() -> list[Graph[Any]]:
    return list(map(graph_of, _MODULES))
