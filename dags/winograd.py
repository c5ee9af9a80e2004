"""Solves a collection of Winograd problems with one experiment, and publishes a validated version."""

from airflow.sdk import DAG, Param
from winohunt.operators.policy import lake_param, list_param
from winohunt.operators.stages import add_stage_tasks

from winohunt.winograd.graph import GRAPH
from winohunt.winograd.submission import submit_from_params

with DAG(
    "winohunt_winograd",
    doc_md=__doc__,
    schedule=None,
    tags={"winohunt"},
    is_paused_upon_creation=False,
    params={
        "problems": Param(None, "A file, a URL or a known name; empty for the sample.", type=["null", "string"]),
        "collection": Param(None, "The collection's name; empty for the file's stem.", type=["null", "string"]),
        "experiment": Param("default", "A packaged experiment or a TOML file.", type="string"),
        "set": list_param("Settings, each as KEY=VALUE."),
        "lake": lake_param(),
        "job": Param(None, "A job that is already in the lake, in place of all but `lake`.", type=["null", "string"]),
    },
) as dag:
    add_stage_tasks(GRAPH, submit_from_params)
