"""A tail of the incomplete beta function, as a multiple of the step d(p), which carries its scale.

The continued fraction gives the near tail, the one on x's side of the bulk. The far tail is its
complement.
"""

from typing import Final

from variate._kernels.layout import Columns, struct
from variate._kernels.libm import exp, expm1, fabs, inf, log, log1p, nan, sqrt
from variate._kernels.mixture.fraction import Fractions, solve_fractions, start_fraction
from variate._kernels.mixture.terms import Betas, Terms, copy_beta, find_steps, shortfall
from variate._kernels.special.elementary import times_exp
from variate._kernels.special.gamma import log_rising_excess, x_minus_log1p
from variate._kernels.special.normal import mills_ratio

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# Near the mean, the fraction's length grows with the shapes. When both are above this, Temme's
# expansion is the quicker, within the three standard deviations where it converges fast.
LARGE_SHAPE: Final = 1000.0
MOST_UNIFORM_TERMS: Final = 40


@struct
class TailRatios(Columns):
    rest: list[float]  # Given: what the ratio will be added to, which excuses it some digits.
    ratio: list[float]  # Found: I(p)/d(p), or (1 - I(p))/d(p).
    gap: list[float]  # The shortfall.
    is_far: list[float]  # These two are 0 or 1.
    needs_expansion: list[float]
    far_rows: list[int]


def find_tail_ratios(ratios: TailRatios, betas: Betas, count: int) -> None:
    fractions = Fractions()
    for i in range(count):
        _start_near_tail(ratios, betas, fractions, i)
    solve_fractions(fractions, count, ratios.ratio)
    for i in range(count):
        ratios.ratio[i] = betas.p[i] / max(ratios.ratio[i], 1e-300)

    far = Betas()
    far_count = 0
    for i in range(count):
        if ratios.needs_expansion[i]:
            ratios.ratio[i] = _large_shape_ratio(betas.p[i], betas.b[i], ratios.gap[i])
        if ratios.is_far[i] and ratios.rest[i] < inf:
            copy_beta(betas, i, far, far_count)
            ratios.far_rows[far_count] = i
            far_count += 1
    if far_count:
        _complement(ratios, far, far_count)


def _start_near_tail(ratios: TailRatios, betas: Betas, fractions: Fractions, i: int) -> None:
    p, b, x, y, rest = betas.p[i], betas.b[i], betas.x[i], betas.y[i], ratios.rest[i]
    gap = shortfall(betas, i)
    # A shape below 1 piles the law up at its end, where the mean no longer tells which fraction
    # is short. The fraction from that end serves for as long as the power series there would.
    lean = 1 - (p + 2) * y if b <= p else (b + 2) * x - 1
    lean = -gap if min(p, b) >= 1 else lean
    upper_is_near = 1.0 if lean > 0 else 0.0
    is_far = fabs(upper_is_near - betas.upper[i])

    is_central = 1.0 if gap * gap * (p + b) < 9 * p * b else 0.0
    needs_expansion = is_central if min(p, b) > LARGE_SHAPE else 0.0
    needs_series = is_far if (b if lean > 0 else p) < 1 else 0.0
    dilution = inf if needs_expansion + needs_series > 0 else rest / max(p, 1e-300)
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
        if far.upper[k] and p < 1:
            tail = _small_shape_complement(p, b, far.x[k])
        elif not far.upper[k] and b < 1:
            tail = _small_shape_complement(b, p, far.y[k])
        else:
            tail = 1 - step * ratios.ratio[i]
        ratios.ratio[i] = tail / step


def _large_shape_ratio(p: float, b: float, gap: float) -> float:
    """The near tail over d(p)."""
    share = b / (p + b)
    spread = sqrt(p * share)
    deviance = p * x_minus_log1p(-gap / p) + b * x_minus_log1p(gap / b)
    skew = (2 * share - 1 if gap < 0 else 1 - 2 * share) / spread
    return p / spread * _uniform_expansion(sqrt(2 * deviance), skew, 1 / (p + b))


def _uniform_expansion(z: float, skew: float, inverse_sum: float) -> float:
    """The integral of exp((z² - s²)/2) s/u(s) over s > z, for two large shapes (Temme 1987).

    u is the standardised variate and s its signed root deviance, so u u' = s (1 + skew u -
    inverse_sum u²). That gives the series g of u/s, term by term, and f is its reciprocal.
    """
    if not cython.compiled:
        g, f = [0.0] * MOST_UNIFORM_TERMS, [0.0] * MOST_UNIFORM_TERMS
    g[0] = f[0] = 1.0
    older_square, old_square = 0.0, 1.0  # The last two coefficients of g².
    old_moment, moment, power = mills_ratio(z), 1.0, 1.0
    total, old_term = old_moment, 1.0
    for n in range(1, MOST_UNIFORM_TERMS):
        square = (skew * g[n - 1] - inverse_sum * older_square) * (2.0 / (n + 2))
        inner, mixed = 0.0, 0.0
        for i in range(1, n):
            inner += g[i] * g[n - i]
            mixed += g[i] * f[n - i]
        g[n] = 0.5 * (square - inner)
        f[n] = -g[n] - mixed
        term = f[n] * moment
        total += term
        if fabs(term) + fabs(old_term) < 1e-16 * total:
            return total
        power *= z
        old_moment, moment = moment, power + n * old_moment
        older_square, old_square, old_term = old_square, square, term
    return nan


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
