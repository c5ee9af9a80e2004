"""ComVE (SemEval-2020 Task 4): which statement is against common sense, and why."""
