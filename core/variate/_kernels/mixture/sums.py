"""The Poisson mixture behind every noncentral law, as a sum of positive terms.

With weights w(j) = μ^j exp(-μ)/j! and p = a + j, a tail is the sum of w(j) I(p) or of
w(j) (1 - I(p)). The density of log(x/(1 - x)) is the sum of w(j) d(p) p.
"""

from typing import Final, NamedTuple

from variate._kernels.layout import CHUNK, Columns, struct
from variate._kernels.libm import ceil, fabs, floor, inf, nan, sqrt
from variate._kernels.mixture.incomplete import TailRatios, find_tail_ratios
from variate._kernels.mixture.recurrence import (
    MOST_PASSES,
    TERMS_PER_PASS,
    Windows,
    WindowSums,
    sum_windows,
)
from variate._kernels.mixture.terms import (
    Betas,
    Poissons,
    Terms,
    copy_beta,
    find_steps,
    find_terms,
    set_poisson,
    shortfall,
)
from variate._kernels.special.elementary import times_exp
from variate._kernels.special.pairs import Pair, add, exact_sum

# The terms form a bell, and a normal one has 2e-17 beyond this many standard deviations. The bell
# leans right as a Poisson law does, which moves both ends by up to (8.4² - 1)/6 terms.
REACH: Final = 8.4
# The recurrences' rounding errors grow with the bell's width, and reach 4e-15 at this peak.
WIDEST_PEAK: Final = 10_000.0
# They reach it sooner if b is 1, when the steps' ratio is constant and so always rounds alike.
WIDEST_STEADY_PEAK: Final = 2000.0
# Every stride-th term of a smooth bell of width σ gives its sum within 2 exp(-2π²σ²/stride²), by
# Poisson's summation formula. For this stride/σ, that is 2e-18.
STRIDE: Final = 0.69
# Below this exponent, no other term can move the last digit of the logarithm.
FAINTEST: Final = -1e17


@struct
class Sums(NamedTuple):
    """A tail and a density, and the exponent of e that multiplies both."""

    tail: float
    density: float
    exponent: float


@struct
class SumColumns(Columns):
    tail: list[float]
    density: list[float]
    exponent: list[float]


@struct
class Mixtures(Columns):
    """A family gives a, μ, and all of `betas` but p. The wanted tail is not far above one half."""

    a: list[float]
    mu: list[float]
    mu_low: list[float]
    betas: Betas


@struct
class Bells(Columns):
    """Where the terms that matter lie."""

    first: list[float]
    peak: list[float]
    last: list[float]
    stride: list[float]  # 0 where every term is summed.


def sums_at(columns: SumColumns, i: int) -> Sums:
    return Sums(columns.tail[i], columns.density[i], columns.exponent[i])


def store_sums(columns: SumColumns, i: int, sums: Sums) -> None:
    columns.tail[i], columns.density[i] = sums.tail, sums.density
    columns.exponent[i] = sums.exponent


def sum_mixtures(
    out: SumColumns, mixtures: Mixtures, count: int, offset: float, with_tail: bool
) -> None:
    """The sums over j = offset, offset + 1, ..., for an offset of 0 or 1/2.

    Where no tail is wanted, every `upper` is false.
    """
    for i in range(count):
        if mixtures.mu[i] > 0:
            _sum_noncentral(out, mixtures, count, offset, with_tail)
            return
    _sum_central(out, mixtures, count, with_tail)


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
        _place_bell(bells, mixtures, i, 1.0 if with_tail else 0.0)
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
            store_sums(out, i, _sum_with_stride(mixtures, bells, i, with_tail))


def _place_bell(bells: Bells, mixtures: Mixtures, i: int, with_tail: float) -> None:
    a, b, mu = mixtures.a[i], mixtures.betas.b[i], mixtures.mu[i]
    upper = mixtures.betas.upper[i]
    # The terms are largest at the root of j (a + j) = μ x (a + b + j).
    mu_x = mu * mixtures.betas.x[i]
    half, constant = 0.5 * (a - mu_x), mu_x * (a + b)
    root = sqrt(half * half + constant) + fabs(half)
    peak = constant / root if half > 0 else root
    # The variance is the reciprocal of the curvature of the terms' logarithms.
    product = (a + peak + 1) * (a + peak + 1 + b)
    variance = peak * product / (product + peak * b)
    width = sqrt(variance)
    # On the side where I(p) levels off at 1, a tail's terms are as wide as the weights.
    centre = max(peak, upper * mu)
    weights_width = sqrt(centre)
    below = REACH * weights_width - 9 if with_tail > upper else REACH * width - 4
    above = REACH * (weights_width if upper else width) + 10
    # Two tiny shapes put a spike at j = 0, which a bell beyond 300 outweighs even at 1e-100.
    from_zero_until = 300.0 if a + b < 1e-6 else 60.0
    widest = WIDEST_STEADY_PEAK if fabs(b - 1) < 1e-4 else WIDEST_PEAK
    bells.first[i] = 0.0 if peak < from_zero_until else max(floor(peak - below), 0.0)
    bells.peak[i], bells.last[i] = peak, centre + above
    bells.stride[i] = floor(STRIDE * width) if peak > widest else 0.0


def _plan_window(windows: Windows, bells: Bells, mixtures: Mixtures, i: int, offset: float) -> None:
    """Rounding errors grow with the distance from the one term that is found directly."""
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
    for i in range(count):
        if bells.first[i] > 0:
            _renew_edges(out, edges, bells, mixtures, count)
            break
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


def _sum_with_stride(mixtures: Mixtures, bells: Bells, i: int, with_tail: bool) -> Sums:
    """From about 26 terms, which fill the lanes, and each of which stands for `stride` of them."""
    peak, stride = floor(bells.peak[i]), bells.stride[i]
    before = floor((peak - max(bells.first[i], 1.0)) / stride)
    length = before + 1 + floor((bells.last[i] - peak) / stride)
    if not length <= CHUNK:
        return Sums(nan, nan, nan)
    middle, count = int(before), int(length)
    betas = Betas()
    weights = Poissons()
    terms = Terms()
    ratios = TailRatios()
    for k in range(count):
        copy_beta(mixtures.betas, i, betas, k)
        j = exact_sum(peak, (k - before) * stride)
        p = add(Pair(mixtures.a[i], 0.0), j)
        betas.p[k], betas.p_low[k] = p.high, p.low
        set_poisson(weights, k, j, Pair(mixtures.mu[i], mixtures.mu_low[i]))
    find_terms(terms, betas, weights, count)

    factor, exponent = terms.factor[middle], terms.exponent[middle]
    gap = fabs(shortfall(betas, middle))
    if exponent < FAINTEST:
        return Sums(factor, factor * gap, exponent)
    # Both tail ratios at the peak are about this or more, so the smaller terms need fewer digits.
    least_ratio = betas.p[middle] / (1 + gap + sqrt(min(betas.p[middle], betas.b[middle])))
    for k in range(count):
        fall = exact_sum(terms.exponent[k], -exponent)
        terms.factor[k] = times_exp(terms.factor[k], fall.high, fall.low)
        ratios.rest[k] = 0.3 * least_ratio * factor / max(terms.factor[k], 1e-300)
        ratios.ratio[k] = 0.0
    if with_tail:
        find_tail_ratios(ratios, betas, count)
    tail, density = 0.0, 0.0
    for k in range(count):
        tail += terms.factor[k] * ratios.ratio[k]
        density += terms.factor[k] * betas.p[k]
    return Sums(stride * tail, stride * density, exponent)
