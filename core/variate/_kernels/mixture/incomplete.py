"""A tail of the incomplete beta function, as a multiple of the step d(p), which carries its scale.

The continued fraction gives the near tail, the one on x's side of the bulk. The far tail is its
complement.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, expm1, fabs, inf, log, log1p
from variate._kernels.mixture.fraction import Fractions, solve_fractions, start_fraction
from variate._kernels.mixture.large_shapes import LARGE_SHAPE, LargeShapes, expand_large_shapes
from variate._kernels.mixture.terms import Betas, Terms, copy_beta, find_steps, shortfall
from variate._kernels.special.elementary import times_exp
from variate._kernels.special.gamma import log_rising_excess

# A shape below 1 piles the law up at its end, where the mean no longer tells which fraction is
# short. The one from that end serves until x (b + 2) is this; the other then takes 120 levels.
END_OF_PILE: Final = 0.75
# Within the pile, the far tail is over 0.2 for a shape from this up. Below, it needs a series.
LEAST_SUBTRACTED_SHAPE: Final = 0.49


@struct
class TailRatios(Chunk):
    rest: list[float]  # Given: what the ratio will be added to, which excuses it some digits.
    ratio: list[float]  # Found: I(p)/d(p), or (1 - I(p))/d(p).
    gap: list[float]  # The shortfall.
    offset: list[float]  # The near ratio is offset + scale times the fraction.
    scale: list[float]
    is_far: list[float]  # These two are 0 or 1.
    needs_expansion: list[float]
    far_rows: list[int]


def find_tail_ratios(ratios: TailRatios, betas: Betas, count: int) -> None:
    fractions = Fractions()
    fractions.all_gamma = betas.all_gamma
    for i in range(count):
        _start_near_tail(ratios, betas, fractions, i)
    solve_fractions(fractions, count, ratios.ratio)
    for i in range(count):
        ratios.ratio[i] = ratios.offset[i] + ratios.scale[i] / max(ratios.ratio[i], 1e-300)

    large = LargeShapes()
    far = Betas()
    large_count = far_count = 0
    for i in range(count):  # With no branch, because it could not be predicted.
        large.row[large_count], ratios.far_rows[far_count] = i, i
        large_count += ratios.needs_expansion[i] > 0
        far_count += ratios.is_far[i] > 0
    if large_count:
        for k in range(large_count):
            i = large.row[k]
            large.p[k], large.b[k], large.gap[k] = betas.p[i], betas.b[i], ratios.gap[i]
        expand_large_shapes(large, large_count)
        for k in range(large_count):
            ratios.ratio[large.row[k]] = large.ratio[k]
    if far_count:
        for k in range(far_count):
            copy_beta(betas, ratios.far_rows[k], far, k)
        _complement(ratios, far, far_count)


def _start_near_tail(ratios: TailRatios, betas: Betas, fractions: Fractions, i: int) -> None:
    p, b, x, y, rest = betas.p[i], betas.b[i], betas.x[i], betas.y[i], ratios.rest[i]
    gap = shortfall(betas, i)
    lean = END_OF_PILE - (p + 2) * y if b <= p else (b + 2) * x - END_OF_PILE
    lean = -gap if min(p, b) >= 1 else lean
    upper_is_near = 1.0 if lean > 0 else 0.0
    is_far = fabs(upper_is_near - betas.upper[i]) * (1.0 if rest < inf else 0.0)

    is_central = 1.0 if gap * gap * (p + b) < 9 * p * b else 0.0
    needs_expansion = is_central if min(p, b) > LARGE_SHAPE else 0.0
    needs_series = is_far if (b if lean > 0 else p) < LEAST_SUBTRACTED_SHAPE else 0.0
    offset = (1 - upper_is_near) * (1.0 if fractions.all_gamma else 0.0)  # 1 for Perron's fraction.
    scale = b * x if offset else p
    ratios.offset[i], ratios.scale[i] = offset, scale
    dilution = inf if needs_expansion + needs_series > 0 else (rest + offset) / max(scale, 1e-300)
    start_fraction(
        fractions,
        i,
        b if lean > 0 else p,  # 1 - I_x(p, b) is I_y(b, p).
        p * y if lean > 0 else b * x,
        y if lean > 0 else x,
        -gap if lean > 0 else gap,
        dilution,
    )
    ratios.gap[i], ratios.is_far[i], ratios.needs_expansion[i] = gap, is_far, needs_expansion


def _complement(ratios: TailRatios, far: Betas, count: int) -> None:
    """Turn the near tails of these rows into the far ones."""
    steps = Terms()
    find_steps(steps, far, count)
    for k in range(count):
        steps.factor[k] = times_exp(steps.factor[k], steps.exponent[k], 0.0)
    for k in range(count):
        i, p, b, step = ratios.far_rows[k], far.p[k], far.b[k], steps.factor[k]
        if far.upper[k] and p < LEAST_SUBTRACTED_SHAPE:
            tail = _small_shape_complement(p, b, far.x[k])
        elif not far.upper[k] and b < LEAST_SUBTRACTED_SHAPE:
            tail = _small_shape_complement(b, p, far.y[k])
        else:
            tail = 1 - step * ratios.ratio[i]
        ratios.ratio[i] = tail / step


def _small_shape_complement(p: float, b: float, x: float) -> float:
    """1 - I(p) for p < 1 and small b x, where I(p) may be next to 1 (DLMF 8.17.7)."""
    bx = b * x
    log_factorial = log_rising_excess(1.0, p) + p * log1p(p)
    log_leading = p * log((b + p) * x) + (log_rising_excess(b, p) - log_factorial)
    n, term, series = 0.0, 1.0, 0.0
    while fabs(term) > 1e-17:
        n += 1
        term *= x - bx / n
        series += term / (p + n)
    return -expm1(log_leading) - exp(log_leading) * p * series
