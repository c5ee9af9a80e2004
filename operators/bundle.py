"""The DAG bundle that finds winohunt's DAGs wherever the package is installed."""

from pathlib import Path
from typing import Any

import winohunt.dags
from airflow.dag_processing.bundles.local import LocalDagBundle


class WinohuntBundle(LocalDagBundle):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(path=str(Path(winohunt.dags.__file__).parent), **kwargs)
