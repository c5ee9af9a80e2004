"""Turns a user's CSV, TSV, Excel, Parquet, JSON or JSON Lines file into rows, each with its line number."""

from winohunt.tabular.faults import RowError
from winohunt.tabular.files import DEFAULT_ENCODING
from winohunt.tabular.reading import parse_rows
from winohunt.tabular.rows import Row

__all__ = ["DEFAULT_ENCODING", "Row", "RowError", "parse_rows"]
