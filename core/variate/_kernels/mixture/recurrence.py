"""The sums over a window of consecutive terms t(j) = w(j) d(a + j), by recurrences that only add.

Within the window, the upper tail is the sum of w(j) times the steps before j. The lower tail, by
parts, is the sum of d(a + j) times the weights up to j. So each follows s ← r (s + t), where r
is the ratio of successive weights for the one, and of successive steps for the other. Each lacks
the window's weights times the incomplete beta function at one edge, which the caller adds.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

TERMS_PER_PASS: Final = 4
MOST_PASSES: Final = 500  # The widest window takes 450.
WIDEST_VECTOR: Final = 8  # Doubles in an AVX-512 register.


@struct
class Windows(Chunk):
    """With p = a + j, d(p + 1)/d(p) is keep + (top + rate (j - keep origin))/(p + 1)."""

    a: list[float]
    mu: list[float]
    upper: list[bool]
    start: list[float]
    origin: list[float]  # The j, at the start of a pass, whose term is known.
    passes: list[float]
    keep: list[float]  # 0 or 1.
    top: list[float]
    rate: list[float]
    first_ratio: list[float]  # d(a + 1)/d(a), for which that form may cancel.


@struct
class WindowSums(Chunk):
    """As multiples of the first term."""

    tail: list[float]
    density: list[float]
    edge: list[float]  # The weights times the step at the edge.
    anchor: list[float]  # The term at the origin.


@struct
class Recurrences(Chunk):
    """The rows in order of falling length, so that those still running are always the first."""

    row: list[int]
    windows: Windows
    sums: WindowSums
    term: list[float]
    partial: list[float]  # s
    weight: list[float]


@struct
class Lengths(Chunk):
    """Some of the rows, and their numbers of passes."""

    count: int
    row: list[int]
    passes: list[int]


def sum_windows(sums: WindowSums, windows: Windows, count: int, with_tail: bool) -> None:
    """Each kind of sum has a loop of its own, which is a third quicker than one for all."""
    lengths = Lengths()
    for i in range(count):
        sums.tail[i], sums.density[i], sums.edge[i], sums.anchor[i] = 0.0, windows.a[i], 1.0, 1.0
    for upper in range(2 if with_tail else 1):
        chosen = 0
        for i in range(count):  # With no branch, because it could not be predicted.
            lengths.row[chosen], lengths.passes[chosen] = i, int(windows.passes[i])
            chosen += (windows.passes[i] > 0) & (windows.upper[i] == upper)
        lengths.count = chosen
        if chosen:
            _run_windows(sums, windows, lengths, with_tail, upper == 1)


def _run_windows(
    sums: WindowSums, windows: Windows, lengths: Lengths, with_tail: bool, upper: bool
) -> None:
    if not cython.compiled:
        longer = [0] * (MOST_PASSES + 1)
    state = Recurrences()
    most = _sort_by_length(state, windows, lengths, longer)
    for k in range(lengths.count):
        state.term[k], state.partial[k], state.weight[k] = 1.0, 0.0, 1.0
        state.sums.tail[k], state.sums.density[k] = 0.0, 0.0
        state.sums.edge[k], state.sums.anchor[k] = 1.0, 1.0
    for done in range(most):
        # Rows that have been handed over run on, where that fills the last vector.
        running = min((longer[done] + WIDEST_VECTOR - 1) & -WIDEST_VECTOR, lengths.count)
        if not with_tail:
            for k in range(running):
                _advance(state, k, False, False)
        elif upper:
            for k in range(running):
                _advance(state, k, True, True)
        else:
            for k in range(running):
                _advance(state, k, True, False)
        for k in range(longer[done + 1], longer[done]):
            i = state.row[k]
            sums.tail[i], sums.density[i] = state.sums.tail[k], state.sums.density[k]
            sums.anchor[i] = state.sums.anchor[k]
            sums.edge[i] = state.sums.edge[k] if upper else state.partial[k] + state.term[k]


def _sort_by_length(
    state: Recurrences, windows: Windows, lengths: Lengths, longer: list[int]
) -> int:
    """Return the most passes of any row. `longer[n]` becomes the number of rows with over n."""
    most = 0
    for m in range(lengths.count):
        most = max(most, lengths.passes[m])
    for n in range(most + 1):
        longer[n] = 0
    for m in range(lengths.count):
        longer[lengths.passes[m]] += 1
    for n in range(most, 0, -1):
        longer[n - 1] += longer[n]
    for m in range(lengths.count):  # Each row takes the last free place of its length.
        longer[lengths.passes[m]] -= 1
        i, k = lengths.row[m], longer[lengths.passes[m]]
        state.row[k] = i
        state.windows.a[k], state.windows.mu[k] = windows.a[i], windows.mu[i]
        state.windows.start[k], state.windows.origin[k] = windows.start[i], windows.origin[i]
        state.windows.keep[k], state.windows.top[k] = windows.keep[i], windows.top[i]
        state.windows.rate[k] = windows.rate[i]
        state.windows.first_ratio[k] = windows.first_ratio[i]
    return most


def _advance(state: Recurrences, k: int, with_tail: bool, upper: bool) -> None:
    """One pass. It is summed by itself, so the long sums round a quarter as often."""
    a, mu = state.windows.a[k], state.windows.mu[k]
    start, origin = state.windows.start[k], state.windows.origin[k]
    keep, rate = state.windows.keep[k], state.windows.rate[k]
    first_ratio, anchor = state.windows.first_ratio[k], state.sums.anchor[k]
    term, partial, weight = state.term[k], state.partial[k], state.weight[k]
    state.sums.anchor[k] = term if start == origin else anchor

    numerator = state.windows.top[k] + rate * (start - keep * origin)
    p = a + start
    tail = density = weights = -0.0  # Adding to -0 changes nothing, so the compiler drops that.
    for n in range(TERMS_PER_PASS):
        density += term * p
        j = start + (n + 1)
        p = a + j
        inverse = 1 / (p * j)  # One division serves both ratios.
        weight_ratio = mu * (p * inverse)
        step_ratio = keep + (numerator * j) * inverse
        if n == 0:
            step_ratio = first_ratio if start == 0 else step_ratio
        numerator += rate
        if upper:
            partial = (partial + term) * weight_ratio
            tail += partial
            weight *= weight_ratio
            weights += weight
        else:
            tail += partial + term
            partial = (partial + term) * step_ratio
        term *= weight_ratio * step_ratio

    state.windows.start[k], state.term[k] = start + TERMS_PER_PASS, term
    state.sums.density[k] += density
    if with_tail:
        state.partial[k] = partial
        state.sums.tail[k] += tail
    if upper:
        state.weight[k] = weight
        state.sums.edge[k] += weights
