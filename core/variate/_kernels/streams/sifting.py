"""One look at a block of draws: each column's moments, and its values within some windows.

Sums are kept in sixteen lanes, because the compiler may not regroup a single one.
"""

from typing import Final

from variate._kernels.libm import fabs, isfinite, nan, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

SIFTING_LANES: Final = 16  # Cython needs the literal for a list's length or a range's step.

# Where a window's two ends stand, and where the counts of the values that are not inside it do.
AT_LOW: Final = 0
AT_HIGH: Final = 1
BELOW_LOW: Final = 2


def sift_block(
    table: Array,
    places: Indices,
    ends: Array,
    moments: Array,
    counts: Array,
    kept: Array,
    sizes: Indices,
) -> None:
    """Look at the columns of `table` that are at `places`.

    For column c and window k, `ends[c, :, k]` is given, and `counts[c, :, k]` is added to. The
    `sizes[c]` values that are strictly inside any window go to `kept[c]`. `moments[:, c]` gets the
    mean, and the root mean square about it.
    """
    import numpy as np

    count, columns, windows = table.shape[0], places.shape[0], ends.shape[2]
    require_shapes(columns == ends.shape[0] == counts.shape[0] == kept.shape[0] == sizes.shape[0])
    require_shapes(ends.shape[1] == 2 and counts.shape[1] == 3 and counts.shape[2] == windows)
    require_shapes(moments.shape[0] == 2 and moments.shape[1] == columns)
    require_shapes(0 < count == kept.shape[1])
    for c in range(columns):
        require_shapes(0 <= places[c] < table.shape[1])
    values = np.empty((count + SIFTING_LANES - 1) // SIFTING_LANES * SIFTING_LANES)
    below = np.empty((windows, SIFTING_LANES))
    with cython.nogil:
        for c in range(columns):
            place = places[c]
            for i in range(count):
                values[i] = table[i, place]
            moments[0, c], moments[1, c] = _mean_and_spread(values, count)
            _pad_values(values, count, nan)
            near = _move_near_values_first(values, ends, c, below)
            for k in range(windows):
                for lane in range(SIFTING_LANES):
                    counts[c, BELOW_LOW, k] += below[k, lane]
            sizes[c] = _keep_inner_values(values, near, ends, c, counts, kept)


def _pad_values(values: Array, count: int, padding: float) -> None:
    for i in range(count, values.shape[0]):
        values[i] = padding


def _mean_and_spread(values: Array, count: int) -> tuple[float, float]:
    """Halves are subtracted, and gaps scaled before they are squared, so that none overflows."""
    origin = values[0] if isfinite(values[0]) else 0.0
    _pad_values(values, count, origin)
    sums, widest, share = [0.0] * 16, [1e-300] * 16, 1.0 / count
    for first in range(0, values.shape[0], 16):
        for lane in range(SIFTING_LANES):
            gap = 0.5 * values[first + lane] - 0.5 * origin
            sums[lane] += share * gap
            widest[lane] = max(widest[lane], fabs(gap))
    shift, unit = 0.0, 0.0
    for lane in range(SIFTING_LANES):
        shift, unit = shift + sums[lane], max(unit, widest[lane])
    mean, shrink = origin + shift + shift, 1 / unit
    _pad_values(values, count, mean)
    squares = [0.0] * 16
    for first in range(0, values.shape[0], 16):
        for lane in range(SIFTING_LANES):
            gap = (0.5 * values[first + lane] - 0.5 * mean) * shrink
            squares[lane] += gap * gap
    total = 0.0
    for lane in range(SIFTING_LANES):
        total += squares[lane]
    return mean, unit * (2 * sqrt(share * total))


def _move_near_values_first(values: Array, ends: Array, c: int, below: Array) -> int:
    """Those in a window or on its end. Returns how many, and counts the values `below` each."""
    for k in range(below.shape[0]):
        for lane in range(SIFTING_LANES):
            below[k, lane] = 0.0
    near = 0
    for first in range(0, values.shape[0], 16):
        own, hits = [0.0] * 16, [0.0] * 16
        for lane in range(SIFTING_LANES):
            own[lane] = values[first + lane]
        for k in range(below.shape[0]):
            low, high = ends[c, AT_LOW, k], ends[c, AT_HIGH, k]
            for lane in range(SIFTING_LANES):
                is_below = 1.0 if own[lane] < low else 0.0
                below[k, lane] += is_below
                hits[lane] += (1.0 if own[lane] <= high else 0.0) - is_below
        for lane in range(SIFTING_LANES):  # Always copying saves a branch that cannot be foreseen.
            values[near] = own[lane]
            near += hits[lane] > 0
    return near


def _keep_inner_values(
    values: Array, near: int, ends: Array, c: int, counts: Array, kept: Array
) -> int:
    """Values on an end are only counted, so that ties take no memory."""
    size = 0
    for i in range(near):
        value, inside = values[i], False
        for k in range(ends.shape[2]):
            low, high = ends[c, AT_LOW, k], ends[c, AT_HIGH, k]
            if value == low:
                counts[c, AT_LOW, k] += 1
            elif value == high:
                counts[c, AT_HIGH, k] += 1
            inside |= (low < value) & (value < high)
        kept[c, size] = value
        size += inside
    return size


def append_kept(kept: Array, sizes: Indices, held: Array, filled: Indices) -> None:
    """Add the first `sizes[c]` values of each row to the `filled[c]` that are `held`."""
    require_shapes(kept.shape[0] == sizes.shape[0] == held.shape[0] == filled.shape[0])
    for c in range(kept.shape[0]):
        require_shapes(
            0 <= sizes[c] <= kept.shape[1] and 0 <= filled[c] <= held.shape[1] - sizes[c]
        )
        for i in range(sizes[c]):
            held[c, filled[c] + i] = kept[c, i]
        filled[c] += sizes[c]
