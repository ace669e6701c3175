"""The sum over a wide bell, from about 26 terms, each of which stands for a stride of them."""

from typing import Final

from variate._kernels.layout import CHUNK
from variate._kernels.libm import fabs, floor, nan, sqrt
from variate._kernels.mixture.bells import Bells
from variate._kernels.mixture.incomplete import TailRatios, find_tail_ratios
from variate._kernels.mixture.mixtures import Mixtures, Sums
from variate._kernels.mixture.terms import (
    Betas,
    Poissons,
    Terms,
    copy_beta,
    find_terms,
    set_poisson,
    shortfall,
)
from variate._kernels.special.elementary import times_exp
from variate._kernels.special.pairs import Pair, add, exact_sum

# Below this exponent, no other term can move the last digit of the logarithm.
FAINTEST: Final = -1e17


def sum_with_stride(mixtures: Mixtures, bells: Bells, i: int, with_tail: bool) -> Sums:
    """Here it is the terms of one row that fill the lanes."""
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
