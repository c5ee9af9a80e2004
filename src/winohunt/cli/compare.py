"""`winohunt compare`"""

import json
import re
from dataclasses import asdict
from typing import Annotated

import typer

from winohunt.cli.options import JsonOption, LakeOption
from winohunt.cli.reading_options import VERSION_NAMES
from winohunt.cli.result_table import show_table
from winohunt.lake.store import Lake
from winohunt.results.catalogue import LATEST, Catalogue
from winohunt.results.comparison import Comparison, compare_versions
from winohunt.terminal import out, plain
from winohunt.wording import counted, setting_text

_FEW = 10
_OUTCOMES = {"fixed": ("Fixed", "green"), "broken": ("Broken", "red"), "changed": ("Changed", "yellow")}


def compare(
    a: Annotated[
        str | None, typer.Argument(help=f"The baseline: {VERSION_NAMES}. [default: its collection's one before B]")
    ] = None,
    b: Annotated[str, typer.Argument(help="The version that is judged against it.")] = LATEST,
    is_whole: Annotated[bool, typer.Option("--all", help="List every answer that differs.")] = False,
    lake: LakeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what differs between two versions, and whether B really beats A.

    Example: winohunt compare sample/fast sample/default
    """
    catalogue = Catalogue(Lake(lake))
    later = catalogue.find(b)
    found = compare_versions(catalogue, catalogue.before(later) if a is None else catalogue.find(a), later)
    if as_json:
        print(json.dumps(asdict(found)))
        return
    _show_sides(found)
    out.print()
    out.print(plain(_verdict(found)), soft_wrap=True)
    if changes := (*found.settings, *found.inputs):
        out.print()
        show_table(["Differs", "A", "B"], [[each.key, _short(each.a), _short(each.b)] for each in changes])
    for outcome, (title, style) in _OUTCOMES.items():
        if flips := [flip for flip in found.flips if flip.outcome == outcome]:
            shown = flips if is_whole else flips[:_FEW]
            rows = [(plain(str(flip.position), style), flip.text, flip.a, flip.b) for flip in shown]
            out.print()
            show_table([title, "Problem", "A", "B"], rows, {title})
            if len(shown) < len(flips):
                out.print(f"and {len(flips) - len(shown):,} more, which --all lists", style="dim")


def _show_sides(found: Comparison) -> None:
    rows = []
    for letter, side in (("A", found.a), ("B", found.b)):
        score = (
            [f"{side.right:,} of {found.labelled:,}", f"{side.right / found.labelled:.1%}"] if found.labelled else []
        )
        rows.append([letter, side.version, f"{side.collection}/{side.experiment}", f"{side.problems:,}", *score])
    figures = ["Problems", *(["Right", "Accuracy"] if found.labelled else [])]
    show_table(["", "Version", "Collection/experiment", *figures], rows, figures)


def _verdict(found: Comparison) -> str:
    shared, difference = counted(found.shared, "shared problem"), found.difference
    if not found.shared:
        return "The two share no problem."
    if difference is None:
        return f"The answers differ on {len(found.flips):,} of {shared}. None has a label, so neither is the better."
    interval = ""
    if difference.low is not None and difference.high is not None:
        interval = f" (95% interval {difference.low * 100:+.1f} to {difference.high * 100:+.1f})"
    if difference.p_value >= 0.05:
        verdict = "Chance could explain this"
    else:
        verdict = "B beats A" if difference.value > 0 else "A beats B"
    lines = [
        f"On {shared}, B fixes {found.fixed:,} and breaks {found.broken:,}: "
        f"{difference.value * 100:+.1f} points{interval}.",
        f"{verdict}: p = {difference.p_value:.2g}, by an exact paired test over {counted(difference.groups, 'group')}.",
    ]
    if found.relabelled:
        lines.append(f"B gives another label to {counted(found.relabelled, 'problem')}, and both are judged by B's.")
    return "\n".join(lines)


def _short(value: object) -> str:
    return re.sub(r"\b([0-9a-f]{12})[0-9a-f]{20,}\b", r"\1", setting_text(value))
