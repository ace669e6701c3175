"""Ranks of draws, as normal scores. Each row of an array belongs to one variable.

`ordered` holds sorted values, and `order` the places that they came from.
"""

from variate._kernels.libm import bits_of, double_of
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.autocorrelation import split_rhat
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array, Bytes, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def tag_with_places(values: Array, last_bits: int, keys: Array) -> None:
    """Keys that sort nearly as the values do, and carry each one's place in their last bits."""
    require_shapes(keys.shape[0] == values.shape[0] and keys.shape[1] == values.shape[1])
    with cython.nogil:
        for row in range(values.shape[0]):
            origin = values[row, 0]  # Without an offset, the leading bits tell values apart.
            for i in range(values.shape[1]):
                keys[row, i] = double_of(bits_of(values[row, i] - origin) & ~last_bits | i)


def finish_sort(values: Array, last_bits: int, order: Indices, ordered: Array) -> bool:
    """Turn the sorted keys in `order` into places, and fetch the values from there.

    Insertion puts right what the keys left out of order. Past eight moves a value this gives up,
    and returns False.
    """
    rows, size = values.shape[0], values.shape[1]
    require_shapes(order.shape[0] == rows and order.shape[1] == size)
    require_shapes(ordered.shape[0] == rows and ordered.shape[1] == size)
    moves: int = 8 * rows * size
    with cython.nogil:
        for row in range(rows):
            for i in range(size):
                place = order[row, i] = min(order[row, i] & last_bits, size - 1)
                ordered[row, i] = values[row, max(place, 0)]
            for i in range(1, size):
                j = i
                while j > 0 and ordered[row, j - 1] > ordered[row, j] and moves > 0:
                    ordered[row, j - 1], ordered[row, j] = ordered[row, j], ordered[row, j - 1]
                    order[row, j - 1], order[row, j] = order[row, j], order[row, j - 1]
                    j -= 1
                    moves -= 1
    return moves > 0


def drop_middle_draws(ordered: Array, order: Indices, n: int) -> None:
    """Close up both arrays over the middle draw of each chain, whose length n is odd."""
    require_shapes(order.shape[0] == ordered.shape[0] and order.shape[1] == ordered.shape[1])
    require_shapes(n > 0)
    with cython.nogil:
        for row in range(order.shape[0]):
            kept = 0
            for i in range(order.shape[1]):
                ordered[row, kept], order[row, kept] = ordered[row, i], order[row, i]
                kept += order[row, i] % n != n // 2


def tabulate_scores(table: Array, size: int) -> None:
    """The scores of the lowest ranks among `size`. Those of the highest are their negatives."""
    with cython.nogil:
        for i in range(table.shape[0]):
            table[i] = _rank_score(i + 1.0, size)


def assign_scores(order: Indices, tied: Bytes, table: Array, scores: Array) -> None:
    """Put each value's score in its place. `tied` marks each value that equals the next."""
    size, last = tied.shape[1] + 1, scores.shape[1] - 1
    require_shapes(order.shape[0] == tied.shape[0] == scores.shape[0])
    require_shapes(size <= order.shape[1] == scores.shape[1])
    with cython.nogil:
        for row in range(order.shape[0]):
            first = 0
            while first < size:
                end = first + 1
                while end < size and tied[row, end - 1]:
                    end += 1
                score = _shared_score(table, size, first, end)
                scores[row, max(min(order[row, first], last), 0)] = score
                for i in range(first + 1, end):
                    scores[row, max(min(order[row, i], last), 0)] = score
                first = end


def fold_rhats(
    distances: Indices, order: Indices, table: Array, n: int, sums: Array, rhats: Array
) -> None:
    """The split R-hat of the scores of |value - median|, for chains of length n.

    `distances` are those of the sorted values. They come as integers, which order like the doubles
    with those bits and compare sooner. `sums` has room for each half chain.
    """
    length = n // 2
    require_shapes(distances.shape[0] == order.shape[0] == rhats.shape[0])
    require_shapes(0 < length * sums.shape[0] <= order.shape[1] == distances.shape[1])
    with cython.nogil:
        for row in range(order.shape[0]):
            for half in range(sums.shape[0]):
                sums[half] = 0.0
            squares = _add_folded_scores(distances[row], order[row], table, n, sums)
            for half in range(sums.shape[0]):
                squares -= sums[half] * sums[half] / length
                sums[half] /= length
            rhats[row] = split_rhat(sums, squares, length)


def _add_folded_scores(
    distances: Indices, order: Indices, table: Array, n: int, sums: Array
) -> float:
    """Add each score to its half chain's sum, and return the sum of their squares.

    The distances fall and then rise, so merging inwards from the two ends ranks them.
    """
    size = n // 2 * sums.shape[0]
    low, high, squares = 0, size - 1, 0.0
    while low <= high:
        below, above = distances[low], distances[high]
        farthest = max(below, above)
        if below != above and distances[low + 1] != farthest and distances[high - 1] != farthest:
            # Arithmetic instead of a branch, which would be mispredicted half the time.
            from_low = below > above
            score = _shared_score(table, size, high - low, high - low + 1)
            _add_to_half(sums, order[high + from_low * (low - high)], n, score)
            squares += score * score
            low += from_low
            high -= 1 - from_low
            continue
        first, last = low, high
        while low <= high and distances[low] == farthest:
            low += 1
        while low <= high and distances[high] == farthest:
            high -= 1
        score = _shared_score(table, size, high + 1 - low, last + 1 - first)
        squares += (low - first + last - high) * score * score
        for i in range(first, low):
            _add_to_half(sums, order[i], n, score)
        for i in range(high + 1, last + 1):
            _add_to_half(sums, order[i], n, score)
    return squares


def _add_to_half(sums: Array, place: int, n: int, score: float) -> None:
    half = int((place + 0.5) * (2.0 / n))
    sums[max(min(half, sums.shape[0] - 1), 0)] += score


def _shared_score(table: Array, size: int, first: int, end: int) -> float:
    """The score of the ranks from `first` to before `end`, counted from 0: that of their mean."""
    score: float
    if end == first + 1 and first < table.shape[0]:
        score = table[first]
    elif end == first + 1 and size - end < table.shape[0]:
        score = -table[size - end]
    else:
        score = _rank_score(0.5 * (first + 1 + end), size)
    return score


def _rank_score(rank: float, size: int) -> float:
    """Blom's normal score: Vehtari et al. (2021), section 4.1."""
    return normal_quantile((rank - 0.375) / (size + 0.25))
