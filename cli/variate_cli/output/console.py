"""What goes to standard error: notes, errors and progress."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from variate._kernels import compiled
from variate_cli.output.flags import with_flags
from variate_cli.output.text import printable_lines

PATIENCE = 1.0  # Seconds after which a job counts as long.


def note(message: str) -> None:
    # A closed or full standard error must not cost the result.
    with suppress(OSError):
        sys.stderr.write(printable_lines(with_flags(message)) + "\n")


def note_seed(given: int | None, used: int) -> None:
    """Report a generated seed, so that the run can be repeated."""
    if given is None:
        note(f"seed: {used}")


def warn_if_slow() -> None:
    """In an uncompiled installation, say why once the job has run for a while."""
    if not compiled():
        reason = (
            "note: this is slow because the kernels are uncompiled; "
            "install a C compiler, then reinstall variate"
        )
        timer = threading.Timer(PATIENCE, note, [reason])
        timer.daemon = True
        timer.start()


@contextmanager
def progress(unit: str, total: int | None, shown: bool = True) -> Iterator[Callable[[float], None]]:
    """Gives `advance(amount)`. A bar appears once the job proves long, and only on a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield lambda _: None
        return
    due = time.monotonic() + PATIENCE
    done = 0.0
    show: Callable[[float], None] | None = None

    def advance(amount: float) -> None:
        nonlocal done, show
        done += amount
        if show is None and time.monotonic() > due:
            show = stack.enter_context(_bar(unit, total))
        if show is not None:
            show(done)

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(unit: str, total: int | None) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    count = "{task.completed:,.0f} " + (f"of {total:,} {unit}" if total else unit)
    columns = BarColumn(), count, TimeRemainingColumn()
    with Progress(
        *columns[: 3 if total else 2],
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda done: bar.update(task, completed=done)
