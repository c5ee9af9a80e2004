"""From a user's request to a job in the lake."""

from collections.abc import Mapping, Sequence
from typing import Any

from winohunt.comve.graph import GRAPH
from winohunt.comve.reading import Example, Examples, example_rows, read_examples
from winohunt.comve.tables import LABELS, PROBLEMS
from winohunt.errors import InputError
from winohunt.lake.store import Lake, checked_name, usable_name
from winohunt.lake.table import Tables
from winohunt.pipeline.request import Request, request_run, submit_request
from winohunt.terminal import warn


def collection_tables(examples: Sequence[Example]) -> Tables:
    problems, labels = example_rows(examples)
    return {PROBLEMS.name: PROBLEMS.to_arrow(problems), LABELS.name: LABELS.to_arrow(labels)}


def make_request(
    lake: Lake, examples: Examples, experiment: str, overrides: Sequence[str], name: str | None = None
) -> Request:
    name = usable_name(examples.name) if name is None else checked_name(name, "collection")
    for warning in examples.warnings:
        warn(warning)
    return request_run(GRAPH, lake, name, examples.sha256, collection_tables(examples.rows), experiment, overrides)


def submit_from_params(lake: Lake, params: Mapping[str, Any]) -> str:
    """Submit what a DAG run's parameters ask for, and give the job's id."""
    if not params["problems"]:
        raise InputError("the parameter `problems` is empty; give a ComVE file or its address")
    examples = read_examples(params["problems"], params["answers"] or None)
    request = make_request(lake, examples, params["experiment"], params["set"] or [], params["collection"])
    return submit_request(lake, request).run_id
