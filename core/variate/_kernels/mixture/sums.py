"""A chunk of mixtures, summed: one term directly, the rest of its window by recurrence, and what
lies past the window's edge by one incomplete beta function.
"""

from variate._kernels.libm import ceil, fabs, floor, inf, nan, sqrt
from variate._kernels.mixture.bells import Bells, place_bell
from variate._kernels.mixture.incomplete import TailRatios, find_tail_ratios
from variate._kernels.mixture.mixtures import Mixtures, SumColumns, Sums, store_sums
from variate._kernels.mixture.recurrence import (
    MOST_PASSES,
    TERMS_PER_PASS,
    Windows,
    WindowSums,
    sum_windows,
)
from variate._kernels.mixture.strides import sum_with_stride
from variate._kernels.mixture.terms import (
    Poissons,
    Terms,
    find_steps,
    find_terms,
    set_poisson,
    shortfall,
)
from variate._kernels.special.elementary import times_exp
from variate._kernels.special.pairs import Pair, exact_sum


def sum_mixtures(
    out: SumColumns, mixtures: Mixtures, count: int, offset: float, with_tail: bool
) -> None:
    """The sums over j = offset, offset + 1, ..., for an offset of 0 or 1/2.

    Where no tail is wanted, `upper` must be false for every noncentral row.
    """
    if any_positive(mixtures.mu, count):
        _sum_noncentral(out, mixtures, count, offset, with_tail)
    else:
        _sum_central(out, mixtures, count, with_tail)


def any_positive(values: list[float], count: int) -> bool:
    i = 0
    while i < count and values[i] <= 0:
        i += 1
    return i < count


def _sum_central(out: SumColumns, mixtures: Mixtures, count: int, with_tail: bool) -> None:
    """A short cut to the same bits, for a chunk whose every sum has one term."""
    steps = Terms()
    ratios = TailRatios()
    for i in range(count):
        _move_to(mixtures, i, 0.0)
        ratios.rest[i] = ratios.ratio[i] = 0.0
    find_steps(steps, mixtures.betas, count)
    if with_tail:
        find_tail_ratios(ratios, mixtures.betas, count)
    for i in range(count):
        step = steps.factor[i]
        store_sums(out, i, Sums(step * ratios.ratio[i], step * mixtures.a[i], steps.exponent[i]))


def _sum_noncentral(
    out: SumColumns, mixtures: Mixtures, count: int, offset: float, with_tail: bool
) -> None:
    bells = Bells()
    windows = Windows()
    weights = Poissons()
    anchors = Terms()
    sums = WindowSums()
    for i in range(count):
        place_bell(bells, mixtures, i, 1.0 if with_tail else 0.0)
    for i in range(count):
        _plan_window(windows, bells, mixtures, i, offset)
    for i in range(count):
        mu = Pair(mixtures.mu[i], mixtures.mu_low[i])
        set_poisson(weights, i, Pair(windows.origin[i], 0.0), mu)
    find_terms(anchors, mixtures.betas, weights, count)
    sum_windows(sums, windows, count, with_tail)
    for i in range(count):
        scale = anchors.factor[i] / sums.anchor[i]
        store_sums(out, i, Sums(scale * sums.tail[i], scale * sums.density[i], anchors.exponent[i]))
        sums.edge[i] *= scale
    if with_tail:
        _add_edges(out, sums.edge, windows, bells, mixtures, count)
    for i in range(count):
        if bells.stride[i]:
            store_sums(out, i, sum_with_stride(mixtures, bells, i, with_tail))


def _plan_window(windows: Windows, bells: Bells, mixtures: Mixtures, i: int, offset: float) -> None:
    """The origin is next to the peak, because rounding errors grow with the distance from it."""
    a, b, mu = mixtures.a[i], mixtures.betas.b[i], mixtures.mu[i]
    x, y = mixtures.betas.x[i], mixtures.betas.y[i]
    first, peak, stride = bells.first[i], bells.peak[i], bells.stride[i]
    passes = min(ceil((bells.last[i] - first) / TERMS_PER_PASS), MOST_PASSES)
    passes = passes if mu > 0 else 0.0
    origin = first + offset + TERMS_PER_PASS * floor((peak - first) / TERMS_PER_PASS + 0.4)
    windows.a[i], windows.mu[i], windows.upper[i] = a, mu, mixtures.betas.upper[i]
    windows.start[i], windows.origin[i] = first + offset, origin
    windows.passes[i] = 0.0 if stride else passes

    # d(p + 1)/d(p) is x (p + b)/(p + 1). Near 1, that would round alike at every step, and the
    # errors would add up; its change from 1 does not.
    _move_to(mixtures, i, origin)
    change = -1 - shortfall(mixtures.betas, i)
    is_near_one = x * (a + b + peak) > 0.5 * (a + peak + 1)
    windows.keep[i] = 1.0 if is_near_one else 0.0
    windows.top[i] = change if is_near_one else x * (a + b)
    windows.rate[i] = -y if is_near_one else x
    windows.first_ratio[i] = x * (a + b) / (a + 1)


def _move_to(mixtures: Mixtures, i: int, j: float) -> None:
    p = exact_sum(mixtures.a[i], j)
    mixtures.betas.p[i], mixtures.betas.p_low[i] = p.high, p.low


def _add_edges(
    out: SumColumns,
    edges: list[float],
    windows: Windows,
    bells: Bells,
    mixtures: Mixtures,
    count: int,
) -> None:
    """Add the steps outside the window: those before it to an upper tail, after it to a lower."""
    ratios = TailRatios()
    for i in range(count):
        length = TERMS_PER_PASS * windows.passes[i]
        _move_to(mixtures, i, windows.start[i] + (0.0 if windows.upper[i] else length))
        rest = out.tail[i] / max(edges[i], 1e-300)
        ratios.rest[i] = inf if bells.stride[i] else rest
    if any_positive(bells.first, count):
        _renew_edges(out, edges, bells, mixtures, count)
    find_tail_ratios(ratios, mixtures.betas, count)
    for i in range(count):
        tail = out.tail[i] + edges[i] * ratios.ratio[i]
        out.tail[i] = tail if windows.passes[i] < MOST_PASSES else nan


def _renew_edges(
    out: SumColumns, edges: list[float], bells: Bells, mixtures: Mixtures, count: int
) -> None:
    """An edge is the step there times the window's weights, and a long recurrence blurs it.

    With μ within three widths of the peak, the weights count as 1, and the step is found directly.
    Further off, the edge is under 1e-9 of the tail.
    """
    steps = Terms()
    find_steps(steps, mixtures.betas, count)
    for i in range(count):
        mu, edge = mixtures.mu[i], edges[i]
        fall = exact_sum(steps.exponent[i], -out.exponent[i])
        step = times_exp(steps.factor[i], fall.high, fall.low)
        step = step if fabs(bells.peak[i] - mu) < 3 * sqrt(mu) else edge
        edges[i] = step if bells.first[i] > 0 else edge
