"""Ranks of draws, as normal scores. `ordered` holds sorted values and `order` their places."""

from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.autocorrelation import split_rhat
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array, Bytes, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def tag_with_places(keys: Indices, last_bits: int) -> None:
    """Replace the last bits of each key by its place."""
    with cython.nogil:
        for i in range(keys.shape[0]):
            keys[i] = keys[i] & ~last_bits | i


def finish_sort(ordered: Array, order: Indices) -> bool:
    """Sort nearly sorted values by insertion. Gives up, with False, past eight moves a value."""
    size: int = ordered.shape[0]
    require_shapes(order.shape[0] == size)
    moves = 8 * size
    with cython.nogil:
        for i in range(1, size):
            j = i
            while j > 0 and ordered[j - 1] > ordered[j] and moves > 0:
                ordered[j - 1], ordered[j] = ordered[j], ordered[j - 1]
                order[j - 1], order[j] = order[j], order[j - 1]
                j -= 1
                moves -= 1
    return moves > 0


def drop_middle_draws(ordered: Array, order: Indices, n: int) -> None:
    """Close up both arrays over the middle draw of each chain, whose length n is odd."""
    require_shapes(order.shape[0] == ordered.shape[0] and n > 0)
    kept = 0
    with cython.nogil:
        for i in range(order.shape[0]):
            ordered[kept], order[kept] = ordered[i], order[i]
            kept += order[i] % n != n // 2


def tabulate_scores(table: Array) -> None:
    """The scores of the lower half of the ranks. Those of the upper half are their negatives."""
    with cython.nogil:
        for i in range(table.shape[0]):
            table[i] = _rank_score(i + 1.0, 2 * table.shape[0])


def assign_scores(order: Indices, tied: Bytes, table: Array, scores: Array) -> None:
    """Put each value's score in its place. `tied` marks the values that equal the next."""
    size = order.shape[0]
    require_shapes(tied.shape[0] == size - 1 and 2 * table.shape[0] == size)
    first = 0
    inside = True
    with cython.nogil:
        while first < size:
            end = first + 1
            while end < size and tied[end - 1]:
                end += 1
            score = _shared_score(table, first, end)
            for i in range(first, end):
                if 0 <= order[i] < scores.shape[0]:
                    scores[order[i]] = score
                else:
                    inside = False
            first = end
    require_shapes(inside)


def folded_rhat(distances: Indices, order: Indices, table: Array, n: int, sums: Array) -> float:
    """The split R-hat of the scores of |value - median|, for chains of length n.

    `distances` are those of the sorted values, so they fall and then rise, and merging inwards
    from the two ends ranks them. They come as integers, which order like the doubles with those
    bits and compare sooner. `sums` starts at zero, with room for each half chain.
    """
    size = order.shape[0]
    require_shapes(distances.shape[0] == size and 2 * table.shape[0] == size)
    require_shapes(n // 2 * sums.shape[0] == size)
    low, high = 0, size - 1
    last_half, halves_per_draw = sums.shape[0] - 1, 2.0 / n
    squares = 0.0
    with cython.nogil:
        while low <= high:
            first_low, first_high = low, high
            farthest = max(distances[low], distances[high])
            while low <= high and max(distances[low], distances[high]) == farthest:
                # Arithmetic instead of a branch, which would be mispredicted half the time.
                from_low = distances[low] > distances[high]
                low += from_low
                high -= 1 - from_low
            count = low - first_low + first_high - high
            score = _shared_score(table, high + 1 - low, high + 1 - low + count)
            squares += count * score * score
            for i in range(count):
                place = order[first_low + i if first_low + i < low else high + count - i]
                half = int((place + 0.5) * halves_per_draw)
                sums[max(min(half, last_half), 0)] += score
        for half in range(last_half + 1):
            squares -= sums[half] * sums[half] / (n // 2)
            sums[half] /= n // 2
    return split_rhat(sums, squares, n // 2)


def _shared_score(table: Array, first: int, end: int) -> float:
    """The score of the ranks from `first` to before `end`, counted from 0: that of their mean."""
    middle = table.shape[0]
    if end > first + 1:
        return _rank_score(0.5 * (first + 1 + end), 2 * middle)
    score: float = table[first] if first < middle else -table[2 * middle - 1 - first]
    return score


def _rank_score(rank: float, size: int) -> float:
    """Blom's normal score: Vehtari et al. (2021), section 4.1."""
    return normal_quantile((rank - 0.375) / (size + 0.25))
