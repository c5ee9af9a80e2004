"""How a run's cost grows: with ten times the problems, with 1% more in the same lake, and with Airflow.

The problems are WinoGrande's training rows. Downloads and the index are put in place first, and are not timed.
"""

import argparse
import tempfile
from pathlib import Path

from costs import Cost, measure

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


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
            cost = measure(["run", problems, "--experiment", options.experiment, *flags], Path(folder, lake))
            cost.show(title)
            return cost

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
