"""Why a problem got its answer: one record for every task, which the terminal and the report both show."""
