"""`winohunt run`"""

from typing import Annotated

import typer

from winohunt.cli.input_options import EncodingOption, FormatOption
from winohunt.cli.options import ExperimentOption, JsonOption, LakeOption, NoAirflowOption, SetOption
from winohunt.cli.outcome import show_missing, show_outcome
from winohunt.lake.store import Lake
from winohunt.pipeline.embedded_airflow import run_on_airflow
from winohunt.pipeline.in_process import count_missing, run_in_process
from winohunt.pipeline.request import submit_request
from winohunt.tabular import DEFAULT_ENCODING
from winohunt.winograd.graph import GRAPH
from winohunt.winograd.submission import request_named


def run(
    problems: Annotated[
        str | None, typer.Argument(help="A file, a URL or a known name such as wsc. Without it, the packaged sample.")
    ] = None,
    experiment: ExperimentOption = "default",
    overrides: SetOption = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="The collection's name. [default: the file's stem]")
    ] = None,
    lake: LakeOption = None,
    no_airflow: NoAirflowOption = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what is missing, and compute nothing.")] = False,
    format: FormatOption = None,
    encoding: EncodingOption = DEFAULT_ENCODING,
    as_json: JsonOption = False,
) -> None:
    """Solve a collection of problems, and publish a validated version.

    Example: winohunt run problems.csv --set 'hunt.sources=["embedded", "corpus:stories"]'
    """
    store = Lake(lake)
    request = request_named(store, problems, collection, experiment, overrides or [], format=format, encoding=encoding)
    if dry_run:
        missing = count_missing(GRAPH, request.setup, request.tables, store)
        show_missing(missing, request.tables["problems"].num_rows, as_json)
        return
    job = submit_request(store, request)
    show_outcome(store, run_in_process(store, job.run_id) if no_airflow else run_on_airflow(store, job), as_json)
