"""Tunes Python's cycle collector, in the processes that winohunt owns."""

import atexit
import gc


def collect_less_often() -> None:
    """The libraries and lexicons are over a million lasting objects, and each full collection walks them all."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
