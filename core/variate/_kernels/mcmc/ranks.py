"""Ranks of draws, as normal scores. `ordered` holds sorted values and `order` their places."""

from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def finish_sort(ordered: Array, order: Indices) -> bool:
    """Sort nearly sorted values by insertion. Gives up, with False, past one move a value."""
    size: int = ordered.shape[0]
    moves = size
    with cython.nogil:
        for i in range(1, size):
            j = i
            while j > 0 and ordered[j - 1] > ordered[j] and moves > 0:
                ordered[j - 1], ordered[j] = ordered[j], ordered[j - 1]
                order[j - 1], order[j] = order[j], order[j - 1]
                j -= 1
                moves -= 1
    return moves > 0


def fold(
    ordered: Array, order: Indices, median: float, distances: Array, distance_order: Indices
) -> None:
    """Sort |value - median| by merging inwards from the two ends, which saves a second sort."""
    size = ordered.shape[0]
    low, high = 0, size - 1
    with cython.nogil:
        for i in range(size - 1, -1, -1):
            below, above = median - ordered[low], ordered[high] - median
            # Arithmetic instead of a branch, which would be mispredicted half the time.
            from_low = below > above
            distances[i] = max(below, above)
            distance_order[i] = order[high + from_low * (low - high)]
            low += from_low
            high -= 1 - from_low


def tabulate_scores(table: Array) -> None:
    """The score of each whole rank."""
    size = table.shape[0]
    with cython.nogil:
        for i in range((size + 1) // 2):
            table[i] = _rank_score(i + 1.0, size)
            table[size - 1 - i] = -table[i]


def assign_scores(ordered: Array, order: Indices, table: Array, scores: Array) -> None:
    """Put each value's score in its place. Ties share the score of their average rank."""
    size = ordered.shape[0]
    first = 0
    with cython.nogil:
        while first < size:
            end = first + 1
            while end < size and ordered[end] == ordered[first]:
                end += 1
            if end == first + 1:
                scores[order[first]] = table[first]
            else:
                shared = _rank_score(0.5 * (first + 1 + end), size)
                for i in range(first, end):
                    scores[order[i]] = shared
            first = end


def _rank_score(rank: float, size: int) -> float:
    """Blom's normal score: Vehtari et al. (2021), section 4.1."""
    return normal_quantile((rank - 0.375) / (size + 0.25))
