"""Runs `winohunt run` into trouble, and then again. Each run is a fork, so the libraries are imported once.

    python -m tests.pipeline.crashing kill|fill FOLDER TRIALS ARGUMENT...

Trial N leaves FOLDER/N.hurt, the lake as the trouble left it; N.lake, the lake after the next run; and the two runs'
output in N.hurt.log and N.lake.log. To fill a disk, FOLDER/disk must be a small file system.
"""

import os
import random
import shutil
import signal
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from tests.pipeline.support import remembering

from winohunt.cli import main
from winohunt.lake import store
from winohunt.pipeline import gate


def run(lake, log, arguments, kill_at=None):
    """The exit status. The child is killed just before the `kill_at`th line that it runs of the lake's writing."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    lines = count()

    def trace(frame, event, _):
        code = frame.f_code
        if code.co_filename != store.__file__ or not any(
            word in code.co_name for word in ("write", "delete", "remove")
        ):
            return None
        if event == "line" and next(lines) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), 1)
    os.dup2(1, 2)
    if kill_at is not None:
        sys.settrace(trace)
    try:
        main(["run", *arguments, "--lake", str(lake), "--no-airflow", "--json"])
    except SystemExit as stopped:
        log.with_suffix(".lines").write_text(str(next(lines)))
        sys.stdout.flush()
        os._exit(stopped.code)
    finally:
        os._exit(99)


def kill(folder, trials, arguments):
    assert run(shutil.copytree(folder / "lake", folder / "counted"), folder / "counted.log", arguments, -1) == 0
    lines, chance = int((folder / "counted.lines").read_text()), random.Random(7)
    # Half of the moments fall in the last quarter, where the version is published.
    moments = chance.sample(range(lines), trials // 2) + chance.sample(range(lines * 3 // 4, lines), trials // 2)
    for trial, moment in enumerate(moments):
        lake = shutil.copytree(folder / "lake", folder / f"{trial}.lake")
        assert run(lake, folder / f"{trial}.hurt.log", arguments, moment) == -signal.SIGKILL
        shutil.copytree(lake, folder / f"{trial}.hurt")
        assert run(lake, folder / f"{trial}.lake.log", arguments) == 0


def fill(folder, trials, arguments):
    lake, ballast = folder / "disk" / "lake", folder / "disk" / "ballast"

    def attempt(room, log):
        shutil.rmtree(lake, ignore_errors=True)
        shutil.copytree(folder / "lake", lake)
        ballast.write_bytes(bytes(shutil.disk_usage(lake).free - room))
        status = run(lake, log, arguments)
        ballast.unlink()
        return status

    rooms = (blocks * 4096 for blocks in count(0, 25))
    for trial, room in zip(range(trials), rooms, strict=False):
        if attempt(room, folder / f"{trial}.hurt.log") == 0:
            return
        shutil.copytree(lake, folder / f"{trial}.hurt")
        assert run(lake, folder / f"{trial}.lake.log", arguments) == 0
        shutil.copytree(lake, folder / f"{trial}.lake")
    raise AssertionError("the run never had room enough")


if __name__ == "__main__":
    gate._Checker.run = remembering(gate._Checker.run)
    with suppress(SystemExit):
        main(["run", *sys.argv[4:], "--no-airflow", "--lake", f"{sys.argv[2]}/warm-up"])
    {"kill": kill, "fill": fill}[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
