"""Which terms of a mixture matter. They form a bell, which in a far tail lies far from μ."""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import fabs, floor, sqrt
from variate._kernels.mixture.mixtures import Mixtures

REACH: Final = 8.4  # A normal bell has 2e-17 beyond this many standard deviations.
# A Poisson law leans right, which moves both its ends by about (REACH² - 1)/6 terms, or by this
# many from our peak, which is one past the mode. A narrower bell leans at least 0.4 as much.
LEAN: Final = 10.0
# Below this peak, the bell's lower end is within a few terms of 0.
LEAST_CLEAR_PEAK: Final = 60.0
# The recurrences' rounding errors grow with the bell's width, and reach 4e-15 at this peak.
WIDEST_PEAK: Final = 10_000.0
# They reach it sooner if b is 1, when the steps' ratio is constant and so always rounds alike.
WIDEST_STEADY_PEAK: Final = 2000.0
# Every stride-th term of a smooth bell of width σ gives its sum within 2 exp(-2π²σ²/stride²), by
# Poisson's summation formula. For this stride/σ, that is 2e-18.
STRIDE: Final = 0.69


@struct
class Bells(Chunk):
    first: list[float]
    peak: list[float]
    last: list[float]
    stride: list[float]  # 0 where every term is summed.


def place_bell(bells: Bells, mixtures: Mixtures, i: int, with_tail: float) -> None:
    """`with_tail` is 1 or 0."""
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
    is_lower = with_tail > upper
    below = REACH * weights_width - 0.9 * LEAN if is_lower else REACH * width - 0.4 * LEAN
    above = REACH * (weights_width if upper else width) + LEAN
    # Two tiny shapes put a spike at j = 0, which a bell beyond 300 outweighs even at 1e-100.
    from_zero_until = 300.0 if a + b < 1e-6 else LEAST_CLEAR_PEAK
    widest = WIDEST_STEADY_PEAK if fabs(b - 1) < 1e-4 else WIDEST_PEAK
    bells.first[i] = 0.0 if peak < from_zero_until else max(floor(peak - below), 0.0)
    bells.peak[i], bells.last[i] = peak, centre + above
    bells.stride[i] = floor(STRIDE * width) if peak > widest else 0.0
