"""The sums over a window of consecutive terms t(j) = w(j) d(a + j), by recurrences that only add.

Within the window, the upper tail is the sum of w(j) times the steps before j. The lower tail, by
parts, is the sum of d(a + j) times the weights up to j. So each follows s ← r (s + t), where r
is the ratio of successive weights for the one, and of successive steps for the other.
"""

from typing import Final

from variate._kernels.layout import Columns, struct

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

TERMS_PER_PASS: Final = 4
MOST_PASSES: Final = 500
WIDEST_VECTOR: Final = 8


@struct
class Windows(Columns):
    """Given: the window, and d(p + 1)/d(p) = keep + (top + rate (j - keep origin))/(p + 1)."""

    a: list[float]
    mu: list[float]
    upper: list[bool]
    start: list[float]
    origin: list[float]  # The j, at the start of a pass, whose term is known.
    passes: list[float]
    keep: list[float]
    top: list[float]
    rate: list[float]
    first_ratio: list[float]  # d(a + 1)/d(a), for which that form may cancel.


@struct
class WindowSums(Columns):
    """As multiples of the first term."""

    tail: list[float]
    density: list[float]
    edge: list[float]  # The multiple of the tail ratio at the window's edge that `tail` lacks.
    anchor: list[float]  # The term at the origin.


@struct
class Recurrences(Columns):
    """The rows in order of falling length, so that those still running are always the first."""

    passes: list[int]  # This alone is in the given order.
    row: list[int]
    windows: Windows
    sums: WindowSums
    term: list[float]
    partial: list[float]  # s
    weight: list[float]


def sum_windows(sums: WindowSums, windows: Windows, count: int) -> None:
    if not cython.compiled:
        longer = [0] * (MOST_PASSES + 1)
    for i in range(count):
        sums.tail[i], sums.density[i], sums.edge[i], sums.anchor[i] = 0.0, windows.a[i], 1.0, 1.0
    state = Recurrences()
    most = _sort_by_length(state, windows, count, longer)
    running = longer[0]
    for k in range(running):
        state.term[k], state.partial[k], state.weight[k] = 1.0, 0.0, 1.0
        state.sums.tail[k], state.sums.density[k] = 0.0, 0.0
        state.sums.edge[k], state.sums.anchor[k] = 1.0, 1.0
    for done in range(most):
        # Rows that have been handed over run on, where that fills the last vector.
        for k in range(min((longer[done] + WIDEST_VECTOR - 1) & -WIDEST_VECTOR, running)):
            _advance(state, k)
        for k in range(longer[done + 1], longer[done]):
            i = state.row[k]
            sums.tail[i], sums.density[i] = state.sums.tail[k], state.sums.density[k]
            sums.anchor[i] = state.sums.anchor[k]
            upper, weights = state.windows.upper[k], state.sums.edge[k]
            last = state.partial[k] + state.term[k]
            sums.edge[i] = weights if upper else last


def _sort_by_length(state: Recurrences, windows: Windows, count: int, longer: list[int]) -> int:
    """Return the most passes of any row. `longer[n]` becomes the number of rows with over n."""
    most = 0
    for i in range(count):
        state.passes[i] = int(windows.passes[i])
        most = max(most, state.passes[i])
    for n in range(most + 1):
        longer[n] = 0
    if most == 0:
        return 0
    for i in range(count):
        longer[state.passes[i]] += 1
    for n in range(most, 0, -1):
        longer[n - 1] += longer[n]
    for i in range(count):  # Each row takes the last free place of its length.
        n = state.passes[i]
        longer[n] -= 1
        k = longer[n]
        state.row[k] = i
        state.windows.a[k], state.windows.mu[k] = windows.a[i], windows.mu[i]
        state.windows.start[k], state.windows.origin[k] = windows.start[i], windows.origin[i]
        state.windows.keep[k], state.windows.top[k] = windows.keep[i], windows.top[i]
        state.windows.rate[k], state.windows.upper[k] = windows.rate[i], windows.upper[i]
        state.windows.first_ratio[k] = windows.first_ratio[i]
    return most


def _advance(state: Recurrences, k: int) -> None:
    """One pass. It is summed by itself, so the long sums round a quarter as often."""
    a, mu, upper = state.windows.a[k], state.windows.mu[k], state.windows.upper[k]
    j, origin = state.windows.start[k], state.windows.origin[k]
    keep, rate = state.windows.keep[k], state.windows.rate[k]
    first_ratio, anchor = state.windows.first_ratio[k], state.sums.anchor[k]
    term, partial, weight = state.term[k], state.partial[k], state.weight[k]
    state.sums.anchor[k] = term if j == origin else anchor

    numerator = state.windows.top[k] + rate * (j - keep * origin)
    p = a + j
    tail = density = weights = -0.0  # Adding to -0 changes nothing, so the compiler drops that.
    for n in range(TERMS_PER_PASS):
        density += term * p
        j += 1
        p = a + j
        inverse = 1 / (p * j)  # One division serves both ratios.
        weight_ratio = mu * (p * inverse)
        step_ratio = keep + numerator * (j * inverse)
        if n == 0:
            step_ratio = first_ratio if j == 1 else step_ratio
        numerator += rate
        included = partial + term
        partial = included * (weight_ratio if upper else step_ratio)
        tail += partial if upper else included
        term *= weight_ratio * step_ratio
        weight *= weight_ratio
        weights += weight
    state.windows.start[k] = j
    state.term[k], state.partial[k], state.weight[k] = term, partial, weight
    state.sums.tail[k] += tail
    state.sums.density[k] += density
    state.sums.edge[k] += weights
