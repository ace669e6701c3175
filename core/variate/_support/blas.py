"""BLAS on one thread, so that its results do not depend on the number of processors."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
_users = 0
_original_limits: list[int] = []


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_limits(limits: list[int]) -> None:
    from threadpoolctl import OpenBLASController

    # threadpoolctl ignores every thread but the first to set a limit, until that one is cleared.
    OpenBLASController.clear_controlling_thread(force=True)
    for library, limit in zip(_libraries(), limits, strict=True):
        library.set_num_threads(limit)
    OpenBLASController.clear_controlling_thread()


@contextmanager
def single_threaded() -> Iterator[None]:
    """Each thread sets the limit, as MKL needs. The last one out lifts it, as OpenBLAS needs."""
    global _users, _original_limits
    with _lock:
        if _users == 0:
            _original_limits = [library.num_threads for library in _libraries()]
        _set_limits([1] * len(_original_limits))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _set_limits(_original_limits)
