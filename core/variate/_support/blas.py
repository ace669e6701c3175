"""BLAS on one thread, so that its results do not depend on the number of processors."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

Limits = list[tuple[Any, int]]  # Libraries, each with its number of threads.

_lock = threading.RLock()
_users: set[object] = set()  # The threads, and the streams, that need the limit now.
_shared_originals: Limits = []  # What the last thread to leave must put back.


def single_threaded() -> AbstractContextManager[None]:
    """Limit BLAS to one thread for a while. Any number of threads may do so at once."""
    thread = threading.get_ident()
    return nullcontext() if thread in _users else _limited(thread)


@contextmanager
def _limited(user: object) -> Iterator[None]:
    own_originals: Limits = []
    try:
        with _lock:
            _users.add(user)
            found = [(library, library.num_threads) for library in _controller().lib_controllers]
            found = [(library, count) for library, count in found if count != 1]
            for limit in found:
                (own_originals if _is_per_thread(limit[0]) else _shared_originals).append(limit)
            _set([(library, 1) for library, _ in found])
        yield
    finally:
        with _lock:
            _set(own_originals)
            _users.discard(user)
            _restore_if_unused()


def on_behalf_of_workers() -> AbstractContextManager[None]:
    """Set the limit from this thread if, and only if, other threads are not allowed to.

    While a program uses threadpoolctl itself, only the thread that does so can limit OpenBLAS.
    """
    from concurrent.futures import ThreadPoolExecutor

    def can_limit() -> bool:
        with single_threaded():
            return all(library.num_threads == 1 for library in _controller().lib_controllers)

    with ThreadPoolExecutor(1) as pool:
        return nullcontext() if pool.submit(can_limit).result() else _limited(object())


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _is_per_thread(library: Any) -> bool:
    """threadpoolctl limits these for the calling thread, and the others for the process."""
    kind = library.internal_api
    return bool(kind == "mkl" or (kind == "openblas" and library.threading_layer == "openmp"))


def _set(limits: Limits) -> None:
    for library, count in limits:
        library.set_num_threads(count)
    if limits:
        # A thread that sets a limit shuts the others out, until it leaves a block like this one.
        with _controller().limit(limits=None):
            pass


def _restore_if_unused() -> None:
    if not _users:
        _set(_shared_originals)
        _shared_originals.clear()


def _forget_other_threads() -> None:
    """A forked child has only the thread that forked, so the others will never leave."""
    _users.intersection_update([threading.get_ident()])
    _restore_if_unused()
    _lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_forget_other_threads
    )
