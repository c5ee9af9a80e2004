"""The DAG files, which Airflow finds through the bundle."""
