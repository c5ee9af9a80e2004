"""A lock for object stores. It requires only that a listing shows every finished write, as it does on S3."""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pyarrow import fs


@contextmanager
def lease(files: fs.FileSystem, folder: str, seconds: float = 60) -> Iterator[None]:
    """Wait until ours is the only claim file in `folder`, and hold it. A claim not renewed in `seconds` lapses."""
    our_claim, is_done = f"{folder}/{uuid.uuid4().hex}", threading.Event()

    def claim() -> None:
        files.open_output_stream(our_claim).close()

    def withdraw(path: str) -> None:
        with suppress(FileNotFoundError):
            files.delete_file(path)

    def renew() -> None:
        while not is_done.wait(seconds / 6):
            with suppress(OSError):
                claim()

    while True:
        claim()
        # Ages are measured by the store's clock, so the machines' clocks need not agree.
        claims = {each.path: each.mtime for each in files.get_file_info(fs.FileSelector(folder)) if each.is_file}
        now = claims.pop(our_claim)
        if all((now - renewed).total_seconds() > seconds for renewed in claims.values()):
            break
        withdraw(our_claim)
        time.sleep(random.uniform(0, seconds / 60))
    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        for lapsed in claims:
            withdraw(lapsed)
        yield
    finally:
        is_done.set()
        renewer.join()
        withdraw(our_claim)
