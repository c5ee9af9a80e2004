"""The DAG bundle that finds winohunt's DAGs wherever the package is installed."""

from importlib.resources import files
from typing import Any

from airflow.dag_processing.bundles.local import LocalDagBundle


class WinohuntBundle(LocalDagBundle):
    """`model_slots` is how many tasks may hold a model at once, until the pool is changed in Airflow."""

    def __init__(self, model_slots: int = 1, **kwargs: Any) -> None:
        super().__init__(path=str(files("winohunt.dags")), **kwargs)
        self._model_slots = model_slots

    def refresh(self) -> None:
        """Create the pool, without which its tasks would never be scheduled. Only the DAG processor calls this."""
        from airflow.models.pool import Pool
        from winohunt.operators.policy import MODEL_POOL

        if Pool.get_pool(MODEL_POOL) is None:
            description = "winohunt's tasks that hold a model in memory"
            Pool.create_or_update_pool(MODEL_POOL, self._model_slots, description, include_deferred=False)
