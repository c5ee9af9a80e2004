"""A lock for object stores, which have none. It needs only that a listing shows every finished write, as on S3."""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pyarrow import fs


@contextmanager
def lease(files: fs.FileSystem, folder: str, seconds: float = 60) -> Iterator[None]:
    """Hold the only live claim in `folder`. The claim of a holder that was killed lapses after `seconds`."""
    own, is_done = f"{folder}/{uuid.uuid4().hex}", threading.Event()

    def claim() -> None:
        files.open_output_stream(own).close()

    def withdraw(path: str) -> None:
        with suppress(FileNotFoundError):
            files.delete_file(path)

    def renew() -> None:
        while not is_done.wait(seconds / 6):
            with suppress(OSError):
                claim()

    while True:
        claim()
        # Ages are on the store's clock, so the machines' own need not agree.
        claims = {each.path: each.mtime for each in files.get_file_info(fs.FileSelector(folder)) if each.is_file}
        now = claims.pop(own)
        if all((now - renewed).total_seconds() > seconds for renewed in claims.values()):
            break
        withdraw(own)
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
        withdraw(own)
