"""What every task's answers share: the `metrics` table, its figures and the gate's checks of predictions."""
