"""Airflow operators that run, validate and publish a stage graph."""
