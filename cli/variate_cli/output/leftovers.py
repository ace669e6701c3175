"""What must not outlive the command if a signal ends it: temporary files and worker processes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

Thing = TypeVar("Thing")

_removers: list[Callable[[], object]] = []
_lock = threading.Lock()


@contextmanager
def temporary(make: Callable[[], Thing], remove: Callable[[Thing], object]) -> Iterator[Thing]:
    """Make something that is removed when the block ends, or when a signal ends the command."""

    def remover() -> None:
        remove(thing)

    with _lock:
        thing = make()
        _removers.append(remover)
    try:
        yield thing
    finally:
        with _lock:
            _removers.remove(remover)
            remover()


def remove_all() -> None:
    """For a process that is about to end. The lock is kept, so that nothing new can be made."""
    _lock.acquire(timeout=1)  # A second signal finds it taken, and must not wait for ever.
    for remover in _removers:
        with suppress(OSError):
            remover()
