"""Writes the kept lake of this release's format: `python -m tests.lake.make_format`.

It holds a corpus, and the collection `exam` with snapshots of 10, 4 and 1 problems, solved with given scores. The
second version was accepted over a regression, and the third is still rejected.
"""

import os
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from tests.pipeline.support import CHEAP, Desk

from winohunt.cli import main
from winohunt.lake import snapshots
from winohunt.lake.rejections import read_rejections
from winohunt.lake.store import FORMAT


def winohunt(*arguments, status=0):
    try:
        main([*arguments, "--lake", "lake"])
    except SystemExit as stopped:
        assert stopped.code == status, arguments


def fill(desk):
    def solve(year, count, status):
        winohunt("collection", "add", "exam", desk.problems(count, wrong=[1]), "--date", f"{year}-01-01")
        winohunt("backfill", "--experiment", "cheap.toml", "--from", f"{year}-01-01", "--no-airflow", status=status)

    desk.write("cheap.toml", CHEAP.format(scores="scores.csv"))
    winohunt("corpus", "add", desk.write("crates.txt", "The crate fell because it was wet.\n"), "--name", "crates")
    solve(2021, 10, status=0)
    solve(2022, 4, status=1)
    winohunt("accept", read_rejections(desk.lake)[0].version, "--reason", "six problems were withdrawn")
    solve(2023, 1, status=1)


if __name__ == "__main__":
    archive = Path(__file__).resolve().with_name(f"format-{FORMAT}")
    os.environ["LOGNAME"] = "operator"
    snapshots.PIECE_ROWS = 3  # so that the larger snapshots are stored in pieces
    with tempfile.TemporaryDirectory() as name, chdir(folder := Path(name).resolve()):
        fill(Desk(folder))
        for disposable in ("cache", "work", "drafts"):
            shutil.rmtree(folder / "lake" / disposable)
        for file in folder.glob("lake/**/*.json"):
            file.write_text(file.read_text().replace(str(folder), "/project"))
        print(shutil.make_archive(str(archive), "zip", folder, "lake"))
