"""Evaluation for every task: the `metrics` table, its statistics and the gate's checks of predictions."""
