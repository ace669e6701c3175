"""Work spread over threads, with results in order and bounded memory."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from variate._support.arguments import whole_number
from variate._support.memory import let_malloc_reuse_memory
from variate.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Future

Task = TypeVar("Task")
Result = TypeVar("Result")


def thread_count(threads: int | None) -> int:
    """`threads`, or by default the number of CPUs that this process may keep busy."""
    if threads is not None:
        if isinstance(threads, int) and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        return whole_number("threads", threads, 1)
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cpus or 1, cpu_quota()))


@cache
def cpu_quota(root: str = "/") -> float:
    """How many CPUs' worth of time Linux's control groups allow. A container's limit sets it."""
    quota = math.inf
    for line in _read(f"{root}proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        # Version 1 names its controllers, and keeps the time and its period in two files.
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        steps = group.split("/")
        for depth in range(len(steps)):  # The limit of every enclosing group applies too.
            folder = "/".join([f"{root}sys/fs/cgroup", controllers, *steps[: depth + 1]])
            limit = " ".join(_read(f"{folder}/{name}") for name in files).split()
            if len(limit) == 2 and limit[0].isdigit():  # Without one it reads "max" or -1.
                quota = min(quota, int(limit[0]) / int(limit[1]))
    return quota


def _read(path: str) -> str:
    from pathlib import Path

    try:
        return Path(path).read_text(encoding="utf-8", errors="surrogateescape")
    except OSError:
        return ""


def ordered_map(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int | None
) -> Iterator[Result]:
    """`map(work, tasks)` on threads, a few tasks ahead of the consumer. One task starts no thread.

    Tasks without a length may come from a pipe, so finished results never wait for the next one.
    """
    workers = thread_count(threads)
    if isinstance(tasks, Sized):
        workers = min(workers, len(tasks))
    if not isinstance(tasks, Sized) or len(tasks) > 1:
        let_malloc_reuse_memory()
    if workers <= 1:
        yield from map(work, tasks)
    elif isinstance(tasks, Sized):
        yield from _in_pool(work, tasks, workers, _submit_ahead)
    else:
        stream = iter(tasks)
        yield from map(work, islice(stream, 1))
        for second in stream:
            yield from _in_pool(work, chain([second], stream), workers, _submit_from_thread)


def _in_pool(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    workers: int,
    ahead: "Callable[[Iterator[Future[Result]], int], Iterator[Future[Result]]]",
) -> Iterator[Result]:
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    try:
        for future in ahead((pool.submit(work, task) for task in tasks), workers):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _submit_ahead(futures: Iterator[Task], workers: int) -> Iterator[Task]:
    pending = deque(islice(futures, 2 * workers))
    while pending:
        pending.extend(islice(futures, 1))
        yield pending.popleft()


def _submit_from_thread(futures: Iterator[Task], workers: int) -> Iterator[Task]:
    from queue import Queue
    from threading import Thread

    pending: Queue[Task | BaseException | None] = Queue(workers + 1)
    wanted = True

    def submit() -> None:
        try:
            for future in futures:
                pending.put(future)
                if not wanted:
                    return
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    Thread(target=submit, daemon=True).start()
    try:
        while (entry := pending.get()) is not None:
            if isinstance(entry, BaseException):
                raise entry
            yield entry
    finally:  # Make room, so that the thread is not left waiting for a consumer who has gone.
        wanted = False
        while not pending.empty():
            pending.get()
