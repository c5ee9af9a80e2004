"""How a run's cost grows: with ten times the problems, with 1% more in the same lake, and with Airflow.

The problems are WinoGrande's training rows. Downloads and the index are put in place first, and are not timed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    gigabytes: float
    stored: int


def memory_of(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total


def measure(title: str, problems: Path, lake: Path, options: list[str]) -> Cost:
    """The time of the command and all that it starts, and the most memory that they held together."""
    command = [sys.executable, "-m", "winohunt", "run", str(problems), "--lake", str(lake), "--json", *options]
    before, started, peak = os.times(), time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, stdout=output, stderr=log)
        while process.poll() is None:
            peak = max(peak, memory_of(process))
            time.sleep(0.2)
        output.seek(0)
        log.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(log.read())
        stages = json.load(output)["stages"]
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    wall = time.monotonic() - started
    stored = sum(file.stat().st_size for file in lake.rglob("*") if file.is_file())
    cost = Cost(wall, cpu, peak / 1e9, stored)
    print(f"{title:<26}{cost.wall:8.1f} s {cost.cpu:8.1f} CPU s {cost.gigabytes:5.2f} GB   lake {stored / 1e6:.1f} MB")
    print("    " + ", ".join(f"{name} {stage['seconds']:.1f}" for name, stage in stages.items()), flush=True)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=10_000, help="the size of the full run, up to 10,132")
    parser.add_argument("--experiment", default="fast")
    parser.add_argument("--data", type=Path, default=DATA, help="holds winogrande/train_l.jsonl")
    options = parser.parse_args()
    lines = (options.data / "winogrande" / "train_l.jsonl").read_text().splitlines(keepends=True)
    size, added = options.problems, max(1, options.problems // 100)
    if not 10 <= size <= len(lines) - added:
        parser.error(f"--problems must be at least 10, and leave 1% of the {len(lines):,} rows to add")
    with tempfile.TemporaryDirectory() as folder:

        def run(title: str, count: int, lake: str, *flags: str) -> Cost:
            (problems := Path(folder, "problems.jsonl")).write_text("".join(lines[:count]))
            return measure(title, problems, Path(folder, lake), ["--experiment", options.experiment, *flags])

        run("warm-up", 2, "warm-up")
        tenth = run(f"{size // 10:,} problems", size // 10, "tenth", "--no-airflow")
        full = run(f"{size:,} problems", size, "full", "--no-airflow")
        grown = run(f"{added:,} more", size + added, "full", "--no-airflow")
        airflow = run(f"{size:,} on Airflow", size, "airflow")
    for clock, name in (("wall", "wall time"), ("cpu", "CPU time")):
        small, whole, more, scheduled = (getattr(cost, clock) for cost in (tenth, full, grown, airflow))
        print(
            f"By {name}: ten times the problems cost {whole / small:.1f} times as much (target: at most 11); "
            f"1% more costs {more / whole:.1%} (under 5%); Airflow adds {scheduled / whole - 1:.1%} (under 10%)"
        )
    print(f"Peak memory: {max(full.gigabytes, grown.gigabytes, airflow.gigabytes):.2f} GB (target: under 4)")

    def at_a_million(small: float, whole: float) -> float:
        return whole + max(0, whole - small) * (1_000_000 - size) / (size - size // 10)

    print(
        f"A million problems, on the line through {size // 10:,} and {size:,}: "
        f"{at_a_million(tenth.cpu, full.cpu) / 3600:,.0f} CPU hours, "
        f"a lake of {at_a_million(tenth.stored, full.stored) / 1e9:,.1f} GB, "
        f"and {at_a_million(tenth.gigabytes, full.gigabytes):,.0f} GB of memory in one process"
    )


if __name__ == "__main__":
    main()
