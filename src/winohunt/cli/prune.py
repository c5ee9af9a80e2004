"""`winohunt prune`"""

import json
from collections import defaultdict
from typing import Annotated

import typer
from rich import filesize

from winohunt.cli.options import JsonOption, LakeOption
from winohunt.cli.result_table import show_table
from winohunt.errors import InputError
from winohunt.hunting.crawl.expiry import expired_responses
from winohunt.hunting.crawl.responses import FOLDER as RESPONSES
from winohunt.lake.pruning import owner_of, remove_files, unneeded_files
from winohunt.lake.store import Lake
from winohunt.pipeline.settings import load_experiment
from winohunt.pipeline.task import task_named
from winohunt.terminal import out
from winohunt.wording import counted


def prune(
    keep: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Keep the cached results of only the N newest versions of each collection and experiment. "
            "[default: of all]",
        ),
    ] = None,
    is_confirmed: Annotated[bool, typer.Option("--yes", help="Remove them. Without it, they are only shown.")] = False,
    lake: LakeOption = None,
    as_json: JsonOption = False,
) -> None:
    """List expired web responses and the cached results that no kept version needs, and with --yes remove them.

    No version is ever removed.

    Example: winohunt prune --keep 2 --yes
    """
    store = Lake(lake)
    if not store.exists("lake.json"):
        raise InputError(f"{store.location} is no lake; check --lake")
    files = unneeded_files(store, keep)
    if store.exists(RESPONSES):
        files += expired_responses(store, load_experiment(task_named("winograd"), "default").settings.hunt, keep)
    size = sum(file.size for file in files)
    if files and not as_json:
        sizes = defaultdict(list)
        for file in files:
            sizes[owner_of(file)].append(file.size)
        rows = [[folder, f"{len(each):,}", filesize.decimal(sum(each))] for folder, each in sizes.items()]
        show_table(["Folder", "Files", "Size"], rows, figures=["Files", "Size"])
    if is_confirmed:
        remove_files(store, files)
    total = f"{counted(len(files), 'file')} ({filesize.decimal(size)})"
    if as_json:
        print(json.dumps({"files": [file.path for file in files], "bytes": size, "is_removed": is_confirmed}))
    elif not files:
        out.print("There is nothing to remove.")
    else:
        out.print(f"Removed {total}." if is_confirmed else f"Add --yes to remove {total}.")
