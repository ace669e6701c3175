"""Work on batches in threads, without holding back answers while input is awaited."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from variate._support.parallel import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> Iterator[Result]:
    """`map(work, items)`. Short inputs start no thread."""
    items = iter(items)
    workers = thread_count(threads)
    yield from map(work, items if workers == 1 else islice(items, 1))
    for second in items:
        yield from _map_in_threads(work, chain([second], items), workers)


def _map_in_threads(
    work: Callable[[Item], Result], items: Iterator[Item], workers: int
) -> Iterator[Result]:
    """One more thread reads, because a read may block while finished results are waiting."""
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import Queue
    from threading import Thread

    # Once glibc has freed a block this large it reuses smaller ones, instead of faulting in fresh
    # pages for every batch: see M_MMAP_THRESHOLD in mallopt(3). The block is never touched.
    bytes(2**24)
    pool = ThreadPoolExecutor(workers)
    pending: Queue[Future[Result] | BaseException | None] = Queue(workers + 1)

    def read() -> None:
        try:
            for item in items:
                pending.put(pool.submit(work, item))
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    Thread(target=read, daemon=True).start()
    try:
        while (entry := pending.get()) is not None:
            if isinstance(entry, BaseException):
                raise entry
            yield entry.result()
    finally:
        pool.shutdown(cancel_futures=True)
