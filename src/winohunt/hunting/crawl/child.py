"""Runs a crawl in a child process, because Twisted's reactor can start only once in a process."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress

from winohunt.errors import WinohuntError
from winohunt.hunting.crawl.messages import Crashed, Finished, Orders, Report


def run_crawl(orders: Orders) -> Iterator[Report]:
    """Yield the crawl's reports as they arrive. The orders may hold credentials, so they are sent through a pipe."""
    command = [sys.executable, "-P", "-m", "winohunt.hunting.crawl"]
    # The child must find a source's class wherever this process did.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment)
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):  # the child has died
                pickle.dump(orders, child.stdin)
                child.stdin.flush()
                while not isinstance(report := pickle.load(child.stdout), Finished):
                    if isinstance(report, Crashed):
                        raise WinohuntError(f"the crawl stopped: {report.cause}")
                    yield report
                yield report
                return
            with suppress(subprocess.TimeoutExpired):
                child.wait(5)
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
            raise WinohuntError(f"the crawl stopped: {lines[-1] if lines else f'exit status {child.returncode}'}")
        finally:
            child.kill()
            with suppress(BrokenPipeError):
                child.stdin.close()
            child.stdout.close()
            child.wait()
