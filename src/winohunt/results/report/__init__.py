"""The HTML report of a version: one file that works offline, or a page in Airflow's UI."""
