"""The progress bar, which shows the library's outermost task on a terminal."""

import os
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from variate._support.progress import Task, outermost_task
from variate_cli.input import opened

if TYPE_CHECKING:
    from rich.progress import Progress

UNCOUNTED = Task("", None)  # Stands for work that is not counted, such as one long factorisation.


class ProgressBar:
    """The main thread draws it, and whoever is about to write to the terminal closes it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._closed = False
        self._display: Progress | None = None
        self._task: Task | None = None

    def draw(self) -> None:
        is_being_typed = opened.has_standard_input() and os.isatty(0)
        with self._lock, suppress(OSError):
            if self._closed or is_being_typed or not sys.stderr.isatty():
                return
            display = self._display = self._display or _new_display()
            task = outermost_task() or UNCOUNTED
            if task is not self._task:
                for row in display.task_ids:
                    display.remove_task(row)
                display.add_task("", total=task.total)
                self._task = task
            display.update(display.task_ids[0], completed=task.done, description=_count(task))
            display.refresh()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._closed = True
            if self._display:
                self._display.stop()


def _count(task: Task) -> str:
    if task is UNCOUNTED:
        return "working"
    of_total = f" of {task.total:,.0f}" if task.total else ""
    return f"{task.done:,.0f}{of_total} {task.unit}"


def _new_display() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    display = Progress(
        BarColumn(),
        "{task.description}",
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    display.start()
    return display


BAR = ProgressBar()
