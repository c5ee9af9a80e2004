"""A plain listing for the commands that operate a lake."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from winohunt.terminal import out, plain


def show_rows(titles: Sequence[str], rows: Sequence[Sequence[str | int]]) -> None:
    """Columns of numbers are set to the right. A long cell is folded, never cut."""
    table = Table(box=box.SIMPLE_HEAD)
    for place, title in enumerate(titles):
        is_figure = any(isinstance(row[place], int) for row in rows)
        table.add_column(title, justify="right" if is_figure else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    out.print(table)
