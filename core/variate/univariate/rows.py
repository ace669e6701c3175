"""A verb over arrays that broadcast together, on threads."""

from typing import Any

import numpy as np

from variate._kernels.mixture.family import Family
from variate._kernels.mixture.verbs import evaluate_all
from variate._support.arguments import real_array
from variate._support.arrays import ArrayLike
from variate._support.parallel import ordered_map, thread_count
from variate.errors import InputError

LEAST_TASK = 2048  # Rows that repay a handover to another thread.
LARGEST_TASK = 1 << 15  # Rows after which an interrupt is heard.


def evaluate(
    family: Family, verb: int, columns: tuple[ArrayLike, ...], log: bool, threads: int | None
) -> Any:
    """An array of the columns' common shape, or a float if none has a dimension."""
    arrays = [real_array(column, contiguous=False) for column in columns]
    try:
        shape = np.broadcast(*arrays).shape
    except ValueError:
        shapes = ", ".join(dict.fromkeys(str(array.shape) for array in arrays))
        raise InputError(f"the shapes {shapes} do not broadcast together") from None
    x, first, second, last = (
        (array if array.shape == shape else np.broadcast_to(array, shape)).reshape(-1)
        for array in arrays
    )
    out = np.empty(len(x))
    workers = thread_count(threads)
    size = min(max(len(out) // (8 * workers), LEAST_TASK), LARGEST_TASK)

    def work(start: int) -> None:
        part = slice(start, start + size)
        evaluate_all(family, verb, x[part], first[part], second[part], last[part], log, out[part])

    for _ in ordered_map(work, range(0, len(out), size), workers):
        pass
    return out.reshape(shape) if shape else float(out[0])


def first_where(
    flags: Any, columns: tuple[ArrayLike, ...]
) -> tuple[tuple[float, ...], int | None] | None:
    """The columns' values where a flag is first set, and the index of that row."""
    if not np.any(flags):
        return None
    flags, *arrays = np.broadcast_arrays(flags, *columns)
    index = int(flags.argmax())
    row = tuple(float(array.flat[index]) for array in arrays)
    return row, index if flags.ndim else None
