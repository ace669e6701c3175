"""A calculation over arrays that broadcast together, on threads."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from variate._support.arrays import Array
from variate._support.broadcasting import common_shape, flattened
from variate._support.parallel import ordered_map, thread_count
from variate._support.progress import tracked
from variate.errors import at_row
from variate.univariate._parameters import Values


def fill_rows(
    fill: Callable[[list[Array], Array], None],
    single: Callable[..., object],
    columns: Mapping[str, Values],
    least_task: int,
    threads: int | None,
) -> Array:
    """An array of the columns' common shape, written in parts by `fill(columns, out)`.

    That leaves NaN where it fails. `single(*row)` then raises the error that says why.
    """
    shape = common_shape({name: getattr(c, "shape", ()) for name, c in columns.items()})
    flat = flattened(list(columns.values()), shape)
    out = np.empty(len(flat[0]))
    workers = 1 if threads is None and len(out) <= least_task else thread_count(threads)
    # An interrupt is heard only between tasks, so they stay short.
    size = min(max(len(out) // (8 * workers), least_task), 4 * least_task)

    def work(start: int) -> None:
        part = slice(start, start + size)
        fill([column[part] for column in flat], out[part])
        row = start + int(out[part].argmax())  # A NaN counts as the largest.
        if math.isnan(out[row]):
            with at_row(row):
                single(*(float(column[row]) for column in flat))
            raise AssertionError(f"row {row + 1} failed among others, but not by itself")

    if 0 < len(out) <= size:
        work(0)
    else:
        with tracked("values", len(out)) as advance:
            for _ in ordered_map(work, range(0, len(out), size), workers):
                advance(size)
    return out.reshape(shape)
