"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rich import filesize
from rich.progress import (
    BarColumn,
    DownloadColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)

from winohunt.terminal import err, note, plain

Advance = Callable[[int], None]


def scaled(advance: Advance, steps: int, total: int) -> Advance:
    """Report work that is done in `steps` steps to a bar that counts to `total`."""
    done = 0

    def step(count: int) -> None:
        nonlocal done
        advance((done + count) * total // steps - done * total // steps)
        done += count

    return step


@contextmanager
def _bar(description: str, total: int | None, amount: ProgressColumn) -> Iterator[Advance]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), amount, TimeRemainingColumn()
    bars = Progress(
        *columns, console=err, transient=True, disable=not err.is_terminal, redirect_stdout=False, redirect_stderr=False
    )
    with bars:
        task = bars.add_task(plain(description).plain, total=total)
        yield lambda count: bars.advance(task, count)


def count_bar(description: str, total: int | None) -> AbstractContextManager[Advance]:
    return _bar(description, total, MofNCompleteColumn())


def download_bar(description: str, total_bytes: int | None) -> AbstractContextManager[Advance]:
    """Say what is being downloaded and how large it is, in a log as well as on a terminal."""
    note(f"Downloading {description}" + (f" ({filesize.decimal(total_bytes)})" if total_bytes else ""))
    return _bar(description, total_bytes, DownloadColumn())
