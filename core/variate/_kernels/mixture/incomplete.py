"""The incomplete beta function I(p) = I_x(p, b), and its limit the incomplete gamma P(p, x).

y is 1 - x, held apart so that both keep their digits. An infinite b, with y = 1, means P(p, x).
Both tails are given as multiples of the step d(p) = I(p) - I(p + 1), which carries their scale.
"""

from variate._kernels.libm import exp, expm1, fabs, isinf, log, log1p, nan, sqrt
from variate._kernels.special.gamma import factorial_remainder, log_rising_excess, x_minus_log1p
from variate._kernels.special.normal import mills_ratio
from variate._kernels.special.pairs import Pair, Scaled, binomial_deviance, cross, deviance, scaled

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def poisson_term(count: Pair, mean: Pair) -> Scaled:
    """m^k exp(-m) / k!"""
    factor = 0.3989422804014327 / sqrt(_lifted(count[0]))
    return _scale(factor, -factorial_remainder(count[0]), deviance(count, mean))


def step(p: Pair, b: float, x: Pair, y: Pair) -> Scaled:
    """d(p) = x^p y^b / (p B(p, b)), as a quotient of Poisson terms (Loader 2000)."""
    if isinf(b):
        return poisson_term(p, x)
    n = p[0] + b
    factor = 0.3989422804014327 * sqrt(_lifted(n) / (_lifted(p[0]) * _lifted(b))) * b / n
    remainder = factorial_remainder(n) - factorial_remainder(p[0]) - factorial_remainder(b)
    return _scale(factor, remainder, binomial_deviance(p, b, x, y))


def _lifted(x: float) -> float:
    """The k of `factorial_remainder`."""
    return x if x >= 1 else x + 1


def _scale(factor: float, remainder: float, fall: Pair) -> Scaled:
    """factor exp(remainder - fall), for a small remainder."""
    exponent = remainder - fall[0]
    return scaled(factor, (exponent, (remainder - (exponent + fall[0])) - fall[1]))


def shortfall(p: Pair, b: float, x: Pair, y: Pair) -> float:
    """p y - b x, which is positive when x lies below the mean."""
    return (p[0] - x[0]) + p[1] if isinf(b) else cross(p, b, x, y)


def tail_ratio(p: Pair, b: float, x: Pair, y: Pair, gap: float, upper: bool, rest: float) -> float:
    """I(p)/d(p), or (1 - I(p))/d(p), as accurately as its sum with `rest` needs.

    `gap` is the shortfall at p.
    """
    if upper == _upper_is_near(p[0], b, x[0], y[0], gap):
        return _near_ratio(p[0], b, x[0], y[0], gap, upper, rest)
    factor, exponent = step(p, b, x, y)
    size = factor * exp(exponent)
    if upper and p[0] < 1:
        if isinf(b):
            return _small_shape_complement(p[0], b, x[0], 0.0) / size
        return _small_shape_complement(p[0], b, b * x[0], x[0]) / size
    if not upper and b < 1:
        return _small_shape_complement(b, p[0], p[0] * y[0], y[0]) / size
    return 1 / size - _near_ratio(p[0], b, x[0], y[0], gap, not upper, rest)


def _upper_is_near(p: float, b: float, x: float, y: float, gap: float) -> bool:
    """Which tail the continued fraction reaches in fewer than about a hundred terms."""
    if min(p, b) >= 1:
        return gap < 0
    if b <= p:
        return (p + 2) * y < 1
    return x > 1 if isinf(b) else (b + 2) * x > 1


def _near_ratio(
    p: float, b: float, x: float, y: float, gap: float, upper: bool, rest: float
) -> float:
    # Within three standard deviations of the mean, the fraction's length grows with the shapes.
    if min(p, b) > (1000 if upper and isinf(b) else 100) and gap * gap * (1 + p / b) < 9 * p:
        share = 1 / (1 + p / b)
        spread = sqrt(p * share)
        half_square = p * x_minus_log1p(-gap / p)
        if not isinf(b):
            half_square += b * x_minus_log1p(gap / b)
        skew = (2 * share - 1 if upper else 1 - 2 * share) / spread
        return p / spread * _uniform_expansion(sqrt(2 * half_square), skew, 1 / (p + b))
    if upper:
        return p * _fraction(b, p * y, y, -gap, rest, p)
    if isinf(b):
        return p * _fraction(p, x, 0.0, gap, rest, p)
    return p * _fraction(p, b * x, x, gap, rest, p)


def _fraction(p: float, bx: float, x: float, gap: float, rest: float, scale: float) -> float:
    """I(p) / (p d(p)), by DiDonato and Morris's (1992) BFRAC and Wallis's recurrence.

    Written in the shortfall, its terms do not cancel when p is large and x is near 1. For an
    infinite p it is Legendre's fraction. It needs the digits that its product with `scale` adds
    to `rest`.
    """
    legendre = isinf(p)
    inverse = 1 / (p + 1)
    first = gap + 1 if legendre else p * (gap + 1) * inverse
    tolerance = 7e-17 * first * (1 + rest / scale * first)
    old_top, top, old_bottom, bottom, determinant = 1.0, 0.0, 0.0, 1.0, 1.0
    m, raised, share = 0.0, p, p * inverse
    while m < 1000:
        m += 1
        if legendre:
            alpha, beta = m * (bx - m), gap + 1 + 2 * m
        else:
            part = m * (bx - m * x) * inverse
            alpha = share * (bx + raised * x) * part
            raised = p + m
            inverse = 1 / (raised + (m + 1))
            share = raised * inverse
            beta = m + part + share * (gap + 1 + m * (2 - x))
        old_top, top = top, beta * top + alpha * old_top
        old_bottom, bottom = bottom, beta * bottom + alpha * old_bottom
        determinant *= alpha
        if fabs(determinant) <= tolerance * bottom * old_bottom:
            return bottom / (first * bottom + top)
        if bottom > 1e80:
            shrink = 2.0**-256
            old_top, top = shrink * old_top, shrink * top
            old_bottom, bottom = shrink * old_bottom, shrink * bottom
            determinant *= shrink * shrink
    return nan


def _uniform_expansion(z: float, skew: float, inverse_sum: float) -> float:
    """The integral of exp((z² - s²)/2) s/u(s) over s > z, for two large shapes (Temme 1987).

    u is the standardised variate and s its signed root deviance, so u u' = s (1 + skew u -
    inverse_sum u²). That gives the series g of u/s, term by term, and f is its reciprocal.
    """
    if not cython.compiled:
        g, f = [0.0] * 40, [0.0] * 40
    g[0] = f[0] = 1.0
    older_square, old_square = 0.0, 1.0  # The last two coefficients of g².
    old_moment, moment, power = mills_ratio(z), 1.0, 1.0
    total, old_term = old_moment, 1.0
    for n in range(1, 40):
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


def _small_shape_complement(p: float, b: float, bx: float, x: float) -> float:
    """1 - I(p) for p < 1 and small b x, where I(p) may be next to 1 (DLMF 8.17.7)."""
    log_factorial = log_rising_excess(1.0, p) + p * log1p(p)
    log_leading = p * log(bx + p * x) + (log_rising_excess(b, p) - log_factorial)
    n, term, series = 0.0, 1.0, 0.0
    while fabs(term) > 1e-17:
        n += 1
        term *= x - bx / n
        series += term / (p + n)
    return -expm1(log_leading) - exp(log_leading) * p * series
