"""The conditional law of each row's missing values, given the values that the row has."""

from variate._support.arrays import Array, Bytes, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def fill_gaps(
    precision: Array,
    gaps: Bytes,
    scores: Array,
    rows: Array,
    total: Array,
    places: Indices,
    work: Array,
) -> None:
    """Subtract C scores from each row's gaps, and add C to the lower triangle of `total`.

    C, the covariance of the missing values given the others, is the inverse of their block of
    `precision`. If `scores` is `rows` times `precision`, the gaps become their conditional means.
    Neighbouring rows with the same gaps share one inversion. `places` and `work` are scratch
    space, for m + 1 indices and (m + 1) x m numbers if a row has up to m gaps.
    """
    count, width = rows.shape[0], rows.shape[1]
    if not (
        gaps.shape[0] == scores.shape[0] == count and gaps.shape[1] == scores.shape[1] == width
    ):
        raise ValueError("the rows, their gaps and their scores differ in shape")
    if min(precision.shape[0], precision.shape[1], total.shape[0], total.shape[1]) < width:
        raise ValueError("the matrices are narrower than the rows")
    room = min(places.shape[0] - 1, work.shape[0] - 1, work.shape[1])
    first, size = 0, 0
    with cython.nogil:
        while first < count:
            size = _list_gaps(gaps, first, places, room)
            if size > room:
                break
            for i in range(size):
                for j in range(i + 1):
                    work[i, j] = precision[places[i], places[j]]
            _invert_by_sweeps(work, size)
            stop = _end_of_pattern(gaps, first)
            for i in range(size):
                for j in range(i + 1):
                    total[places[i], places[j]] += (stop - first) * work[i, j]
            for row in range(first, stop):
                for i in range(size):
                    work[size, i] = 0.0
                for j in range(size):
                    score = scores[row, places[j]]
                    for i in range(size):
                        work[size, i] += score * work[j, i]
                for i in range(size):
                    rows[row, places[i]] -= work[size, i]
            first = stop
    if size > room:
        raise ValueError("a row has more gaps than the scratch space holds")


def _list_gaps(gaps: Bytes, row: int, places: Indices, room: int) -> int:
    """Write the row's missing columns to `places`, and count them, up to one past `room`."""
    size = 0
    for column in range(gaps.shape[1]):
        if size <= room:
            places[size] = column
            size += gaps[row, column] != 0
    return size


def _end_of_pattern(gaps: Bytes, first: int) -> int:
    """The next row whose gaps differ from those of row `first`."""
    count: int = gaps.shape[0]
    for row in range(first + 1, count):
        for column in range(gaps.shape[1]):
            if gaps[row, column] != gaps[first, column]:
                return row
    return count


def _invert_by_sweeps(work: Array, size: int) -> None:
    """Replace a lower triangle by the whole inverse, with the sweep operator (Goodnight 1979).

    Row `size` holds a copy of the pivot's column, so that the inner loop runs along rows.
    """
    for k in range(size):
        for j in range(k):
            work[size, j] = work[k, j]
        for i in range(k, size):
            work[size, i] = work[i, k]
        reciprocal = 1 / work[k, k]
        for i in range(size):
            multiple = work[size, i] * reciprocal
            for j in range(i + 1):
                work[i, j] -= multiple * work[size, j]
        for j in range(k):
            work[k, j] = work[size, j] * reciprocal
        for i in range(k, size):
            work[i, k] = work[size, i] * reciprocal
        work[k, k] = -reciprocal
    # Sweeping every pivot leaves the negative of the inverse.
    for i in range(size):
        for j in range(i + 1):
            work[i, j] = -work[i, j]
            work[j, i] = work[i, j]
