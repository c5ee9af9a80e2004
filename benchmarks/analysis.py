"""Times the reading commands and the report on a lake of 100 versions of 10,000 problems.

Run it as `python -m benchmarks.analysis`; it needs Chromium and its driver. The lake is grown from a real version: its
problems are repeated with all their rows, each copy in its own cipher, so that no copy compresses against another. The
newest version has every table. The others have their own predictions, and none of the hunt's tables, which no timed
command opens.
"""

import argparse
import math
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
from tests.results.report.browser import chromium

from winohunt.hashing import digest
from winohunt.lake.parts import Parts
from winohunt.lake.runs import RunRecord, new_run_id, write_run
from winohunt.lake.store import Lake
from winohunt.lake.versions import VALIDATION, Provenance, write_version
from winohunt.results.catalogue import LATEST, Catalogue

WINOHUNT = [sys.executable, "-m", "winohunt"]
_CIPHERED = {"text", "candidates", "pronoun", "query", "forms", "question", "answer", "mention", "entity", "formula"}
_IDS = {"problem_id", "group_id", "text_id", "source_id"}


def copy_of(table: pa.Table, number: int, size: int) -> pa.Table:
    letters = string.ascii_lowercase
    cipher = str.maketrans(letters, "".join(random.Random(number).sample(letters, len(letters))))

    def changed(column: str, value: object) -> object:
        if isinstance(value, list):
            return [changed(column, each) for each in value]
        if not isinstance(value, str):
            return value + number * size if column == "position" else value
        return f"{hash((value, number)) % 2**64:016x}" if column in _IDS else value.translate(cipher)

    for place, field in enumerate(table.schema):
        if field.name in {*_CIPHERED, *_IDS, "position"}:
            values = [changed(field.name, value) for value in table[place].to_pylist()]
            table = table.set_column(place, field, pa.array(values, field.type))
    return table


def with_other_answers(predictions: pa.Table, seed: int) -> pa.Table:
    answers = np.random.default_rng(seed).integers(0, 2, len(predictions))
    columns = {"answer": answers, "lm_answer": answers, "is_correct": answers == predictions["label"].to_numpy()}
    return pa.table({name: columns.get(name, predictions[name]) for name in predictions.column_names})


def grow(source: Catalogue, name: str, lake: Lake, problems: int, versions: int) -> None:
    seed = source.find(name)
    tables = {name: source.table(seed, name).drop_columns("version") for name in seed.manifest.tables}
    copies = range(math.ceil(problems / seed.problems))
    for name in tables.keys() - {"metrics"}:
        tables[name] = pa.concat_tables(copy_of(tables[name], number, seed.problems) for number in copies)
    print(f"From {seed.name}: {versions} versions of {len(tables['problems']):,} problems", end=" ")
    print(f"with {len(tables['snippets']):,} snippets and {len(tables['knowledge']):,} knowledge texts")
    documents = {VALIDATION: source.lake.read_bytes(f"versions/{seed.id}/{VALIDATION}")}
    few = {name: tables[name] for name in ("problems", "labels", "metrics")}
    for number in reversed(range(versions)):
        names = {"task": "winograd", "collection": "grown", "experiment": f"trial-{number}"}
        own = few | {"predictions": with_other_answers(tables["predictions"], number)} if number else tables
        write_version(lake, digest(names), Provenance(**seed.manifest.model_dump() | names), Parts.of(own), documents)
        times = dict.fromkeys(("as_of", "started_at", "finished_at"), datetime.now(UTC))
        ending = {"outcome": "published", "stages": {}, "version": digest(names)}
        write_run(lake, RunRecord(run_id=new_run_id(), **names, **times, **ending))


def measure(*arguments: str) -> tuple[float, float]:
    """A whole command's seconds and CPU seconds."""
    started = time.perf_counter()
    process = subprocess.Popen([*WINOHUNT, *arguments], stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime


def use_in_browser(page: Path, position: int) -> None:
    def timed(what: str, act: Callable[[], object], selector: str) -> None:
        started = time.perf_counter()
        act()
        browser.one(selector)
        print(f"in Chromium, {what:<22}{time.perf_counter() - started:6.2f} s")

    with chromium() as browser:
        timed("load", lambda: browser.get(page.as_uri()), ".problem")
        timed("type a search", lambda: browser.one("#search").send_keys(str(position)), f"#problem-{position}")
        timed("open an explanation", lambda: browser.one(".problem summary").click(), ".explanation")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=10_000)
    parser.add_argument("--versions", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs is reported")
    parser.add_argument("--lake", help="a lake with a labelled Winograd version to grow; by default, the sample is run")
    parser.add_argument("--version", default=LATEST)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, lake, page = options.lake or f"{folder}/seed", f"{folder}/lake", Path(folder, "report.html")
        if not options.lake:
            measure("run", "--no-airflow", "--lake", source)
        grow(Catalogue(Lake(source)), options.version, Lake(lake), options.problems, options.versions)
        last = options.problems - 1
        for command in (["explain", str(last)], ["query", "leaderboard"], ["versions"], ["compare"]):
            wall, cpu = min(measure(*command, "--lake", lake) for _ in range(options.repeats))
            print(f"{' '.join(command):<35}{wall:6.2f} s {cpu:6.2f} CPU s", flush=True)
        wall, cpu = measure("report", "--output", str(page), "--lake", lake)
        print(f"{'report':<35}{wall:6.2f} s {cpu:6.2f} CPU s, {page.stat().st_size / 1e6:.1f} MB", flush=True)
        use_in_browser(page, last)
    print("Targets: explain and the leaderboard within 3 s each, and the report under 20 MB.")


if __name__ == "__main__":
    main()
