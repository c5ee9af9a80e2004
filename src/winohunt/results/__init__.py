"""Reads published versions: their history, comparisons, SQL and DataFrames. Nothing here writes to a lake."""
