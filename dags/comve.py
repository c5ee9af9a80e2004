"""Answers a ComVE file of subtask A, B or C, publishes a validated version, and writes the official answer file."""

from typing import Any

from airflow.sdk import DAG, Param, task
from winohunt.operators.policy import lake_param, list_param, task_defaults
from winohunt.operators.stages import add_stage_tasks

from winohunt.comve.answer_file import write_answer_file
from winohunt.comve.graph import GRAPH
from winohunt.comve.submission import submit_from_params
from winohunt.lake.store import Lake

_OPTIONAL = ["null", "string"]


@task(**task_defaults())
def answer_file(version: str, params: Any = None) -> str:
    """Writes the version's answers as the task's organisers score them, and gives the file's address."""
    lake = Lake(params["lake"])
    return lake.address(write_answer_file(lake, version))


with DAG(
    "winohunt_comve",
    doc_md=__doc__,
    schedule=None,
    tags={"winohunt"},
    is_paused_upon_creation=False,
    params={
        "problems": Param(None, "An official CSV or a table: a file or a URL.", type=_OPTIONAL),
        "answers": Param(None, "The right answers, joined by id: a file or a URL.", type=_OPTIONAL),
        "collection": Param(None, "The collection's name; empty for the file's stem.", type=_OPTIONAL),
        "experiment": Param("default", "A packaged experiment or a TOML file.", type="string"),
        "set": list_param("Settings, each as KEY=VALUE."),
        "lake": lake_param(),
        "job": Param(None, "A job that is already in the lake, in place of all but `lake`.", type=_OPTIONAL),
    },
) as dag:
    add_stage_tasks(GRAPH, submit_from_params)
    answer_file(dag.get_task("publish").output)
