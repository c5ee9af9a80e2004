"""Times `make run` on empty caches at each git revision, one after the other.

python benchmarks/first_run.py 80977bb HEAD
python benchmarks/first_run.py HEAD --kills 5   # also kill it at seeded moments, and compare the answers
"""

import argparse
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]


def first_run(revision: str, kills_after: list[float]) -> tuple[float, pd.DataFrame]:
    """Start `make run` and kill it after each number of seconds. Then time it to its end, and read its predictions.

    An interrupted installation starts afresh, so every kill but the first counts its seconds from the end of that.
    """
    with tempfile.TemporaryDirectory() as folder:
        checkout = Path(folder, "checkout")
        subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
        commit = subprocess.check_output(["git", "rev-parse", revision], cwd=ROOT, text=True).strip()
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=checkout, check=True)
        caches = {name: f"{folder}/{name}" for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "PIP_CACHE_DIR")}
        environment = os.environ | caches | {"WINOHUNT_LAKE": f"{folder}/lake"}
        for place, seconds in enumerate(kills_after):
            with subprocess.Popen(["make", "run"], cwd=checkout, env=environment, start_new_session=True) as make:
                while place and make.poll() is None and not (checkout / ".venv/.installed").exists():
                    time.sleep(0.1)
                time.sleep(seconds)
                assert make.poll() is None, f"make ended before kill {place + 1}"
                os.killpg(make.pid, signal.SIGKILL)
        started = time.monotonic()
        subprocess.run(["make", "run"], cwd=checkout, env=environment, check=True)
        seconds = time.monotonic() - started
        version = json.loads(Path(folder, "lake/latest/sample/default.json").read_text())["version"]
        return seconds, pd.read_parquet(f"{folder}/lake/versions/{version}/predictions.parquet")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revisions", nargs="+")
    parser.add_argument("--kills", type=int, default=0)
    arguments = parser.parse_args()
    runs = {revision: first_run(revision, []) for revision in arguments.revisions}
    for revision, (seconds, _) in runs.items():
        print(f"{revision}: {seconds:.0f} s, {seconds / runs[arguments.revisions[0]][0]:.0%} of the first")
    if arguments.kills:
        moments = [random.Random(seed).uniform(0, seconds / arguments.kills) for seed in range(arguments.kills)]
        pd.testing.assert_frame_equal(first_run(revision, moments)[1], runs[revision][1], atol=1e-4)
        print(f"Killed after {', '.join(f'{each:.0f}' for each in moments)} s, it gave the same predictions")
