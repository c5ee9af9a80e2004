"""The crawl's process: orders come on standard input, and reports leave on standard output."""

import os
import pickle
import sys
import threading

from winohunt.hunting.crawl.messages import Report
from winohunt.hunting.crawl.spider import crawl


def _end_with_parent() -> None:
    """Exit when the parent closes standard input, so that a crawl stops when its parent is killed."""
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the reports
    orders = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()

    def send(report: Report) -> None:
        reports.write(pickle.dumps(report))
        reports.flush()

    crawl(orders, send)


if __name__ == "__main__":
    main()
