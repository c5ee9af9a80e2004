"""The options of every command that reads a user's file."""

from typing import Annotated

import typer

from winohunt.errors import InputError
from winohunt.tabular.faults import quoted
from winohunt.winograd.problems.formats import FORMATS
from winohunt.winograd.problems.layouts import ROLES

FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"The file's format, where its extension and columns do not tell: {', '.join(FORMATS)}.",
    ),
]
EncodingOption = Annotated[
    str,
    typer.Option(
        "--encoding", metavar="NAME", help="The file's encoding, such as cp1252 or utf-16.", show_default="utf-8"
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADING",
        help=f"Read the column HEADING as ROLE: {ROLES}. Repeat it for each column.",
    ),
]


def named_columns(options: list[str] | None) -> dict[str, str]:
    """The heading for each role, from the values of `--column`."""
    columns: dict[str, str] = {}
    for option in options or []:
        role, _, heading = map(str.strip, option.partition("="))
        if not role or not heading:
            raise InputError(f"--column {quoted(option)}: write ROLE=HEADING, as in --column text=Passage")
        if columns.setdefault(role, heading) != heading:
            raise InputError(f"--column names two headings for {quoted(role)}; give each role one")
    return columns
