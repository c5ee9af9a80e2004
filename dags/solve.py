"""When the asset is updated, solves every snapshot that an experiment of `winohunt.toml` has not solved yet."""

from airflow.sdk import DAG
from winohunt.operators.collections import SNAPSHOTS, ListUnsolvedOperator, add_solving_tasks
from winohunt.operators.policy import task_defaults

with DAG(
    "winohunt_solve",
    doc_md=__doc__,
    schedule=[SNAPSHOTS],
    max_active_runs=1,
    is_paused_upon_creation=False,
    tags={"winohunt"},
    default_args={**task_defaults(hours=1)},
) as dag:
    add_solving_tasks(ListUnsolvedOperator)
