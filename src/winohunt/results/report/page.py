"""Renders the report."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from winohunt.lake.versions import VALIDATION, Validation
from winohunt.results.catalogue import Catalogue, Version
from winohunt.results.entries import Entry, read_entries
from winohunt.results.explainer import Explainer
from winohunt.results.report import figures
from winohunt.results.report.payload import PART_SIZE, Parts, packed_explanations, packed_index, tags_of
from winohunt.results.report.published import benchmark_for
from winohunt.wording import counted, moment, setting_text

# The most bytes of problems and explanations, which keeps a report of 10,000 problems under 20 MB.
BUDGET = 18_000_000


def whole_report(catalogue: Catalogue, version: Version, budget: int = BUDGET) -> str:
    """A page that holds all that it shows."""
    entries = read_entries(catalogue, version)
    index = packed_index(entries)
    parts = packed_explanations(Explainer.of(catalogue, version, is_reused=True), len(entries), budget - len(index))
    return _render(catalogue, version, entries, index, parts)


def served_report(catalogue: Catalogue, version: Version) -> str:
    """A page that links to the other versions, and asks its server for each explanation."""
    entries = read_entries(catalogue, version)
    return _render(catalogue, version, entries, packed_index(entries), None)


def notice(message: str) -> str:
    return _templates().get_template("notice.html").render(message=message)


def _render(catalogue: Catalogue, version: Version, entries: Sequence[Entry], index: str, parts: Parts | None) -> str:
    manifest, script = version.manifest, _asset("elements.js") + _asset("explanation.js") + _asset("problems.js")
    subtask = catalogue.table(version, "problems", ["subtask"])[0][0].as_py() if manifest.task == "comve" else None
    benchmark, is_same = benchmark_for(subtask or manifest.task, [entry.label for entry in entries])
    checks = catalogue.lake.read_model(f"versions/{version.id}/{VALIDATION}", Validation).checks
    by_table = sorted(checks, key=lambda check: check.table)
    template = _templates().get_template("report.html")
    return template.render(
        version=version,
        task=f"ComVE, subtask {subtask}" if subtask else "Winograd",
        others=catalogue.versions if parts is None else [],
        figures=figures.Figures(catalogue.metrics(version), version.has_sources),
        benchmark=benchmark,
        is_benchmark=is_same,
        published=figures.published_points(benchmark) if benchmark else [],
        versions=figures.version_points(catalogue, version),
        peers=len(catalogue.peers(version)),
        checks=checks,
        checks_by_table={table: list(own) for table, own in groupby(by_table, lambda check: check.table)},
        tags=Counter(tag for entry in entries for tag in tags_of(entry)),
        index=index,
        parts=parts,
        part_size=PART_SIZE,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": "{:.1%}".format,
        "number": "{:,}".format,
        "counted": counted,
        "moment": moment,
        "setting": setting_text,
    }
    environment.globals |= {"axis_around": figures.Axis.around, "most_versions": figures.MOST_VERSIONS}
    return environment
