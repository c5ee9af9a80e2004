"""The option of every command that reads one version."""

from typing import Annotated

import typer

VERSION_NAMES = "an id or its start, COLLECTION/EXPERIMENT[@DATE], or latest"
VersionOption = Annotated[str, typer.Option("--version", metavar="VERSION", help=f"The version: {VERSION_NAMES}.")]
