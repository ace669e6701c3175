"""The power of two one-sided t tests (Owen 1965; Phillips 1990)."""

from variate._kernels.libm import cos, erfc, exp, fabs, log, sqrt
from variate._kernels.special.gamma import stirling_remainder, x_minus_log1p

_legendre_nodes = [0.0] * 48
_legendre_weights = [0.0] * 48


def _fill_legendre_rule() -> None:
    """The 48-point Gauss-Legendre rule on (0, 1), by Newton's method on the polynomial."""
    for k in range(24):
        x, slope = cos(3.141592653589793 * (k + 0.75) / 48.5), 1.0
        for _ in range(5):
            lower, value = 1.0, x
            for degree in range(2, 49):
                lower, value = value, ((2 * degree - 1) * x * value - (degree - 1) * lower) / degree
            slope = 48 * (x * value - lower) / (x * x - 1)
            x -= value / slope
        _legendre_nodes[k], _legendre_nodes[47 - k] = 0.5 - 0.5 * x, 0.5 + 0.5 * x
        _legendre_weights[k] = _legendre_weights[47 - k] = 1 / ((1 - x * x) * slope * slope)


def equivalence_power(low: float, high: float, df: float, critical: float) -> float:
    """`low` and `high` are the bounds less the true difference, in standard errors.

    With s the estimated standard error over the true one, both tests reject if the normal error
    lies between low + critical s and high - critical s. The power is the mean of that chance.
    """
    if _legendre_weights[23] == 0:
        _fill_legendre_rule()
    if high > -low:  # By symmetry, let `high` be the nearer bound.
        low, high = -high, -low
    # The density of s is below 1e-17 outside 1 ± spread, and so is a normal tail beyond 8.5.
    spread = 6.3 / sqrt(df) + 1.5 / df
    last = min(1 + spread, min(0.5 * (high - low), max(high, 0.0) + 8.5) / critical)
    first = max(min(last, 1.0) - spread, 0.0)
    # Up to `edge` both tests are sure to reject. The fall after it may be steep.
    edge = min(max((high - 8.5) / critical, first), last)
    area = _equivalence_panel(low, high, df, critical, first, edge)
    area += _equivalence_panel(low, high, df, critical, edge, last)
    return min(area * sqrt(df / 3.141592653589793) * exp(-stirling_remainder(0.5 * df)), 1.0)


def _equivalence_panel(
    low: float, high: float, df: float, critical: float, start: float, end: float
) -> float:
    width, total = end - start, 0.0
    if width <= 0:
        return 0.0
    for k in range(48):
        s, excess = start + width * _legendre_nodes[k], (start - 1) + width * _legendre_nodes[k]
        density = exp(-df * (0.5 * excess * excess + log_shortfall(s, excess))) / s
        below_high = erfc((critical * s - high) * 0.7071067811865476)
        below_low = erfc((-critical * s - low) * 0.7071067811865476)
        total += _legendre_weights[k] * density * (below_high - below_low)
    return 0.5 * width * total


def log_shortfall(ratio: float, excess: float) -> float:
    """ratio - 1 - log(ratio). `excess` is ratio - 1, given apart so that both keep their digits."""
    return x_minus_log1p(excess) if fabs(excess) < 0.1 else excess - log(ratio)
