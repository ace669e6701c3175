"""The law of the correlation r of normal pairs.

Let u = atanh r - atanh ρ. Hotelling's (1953) density of u, for n pairs, is

    (n - 2)/π cosh(u)^(2 - n) √(1 + ρ tanh u) K(ρr),

where K(p) is (1 - p)^(n - 3/2) times Fisher's integral of (cosh w - p)^(1 - n) over w > 0. The
factors after the power of cosh u vary slowly, so Gauss's rule integrates the tail in few nodes.
"""

from variate._kernels.libm import atan2, cos, exp, expm1, fabs, log, log1p, sinh, sqrt
from variate._kernels.random.variates import Bits, chi_square, normal
from variate._kernels.roots.ensemble import PI, half_step_ratio
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if not cython.compiled:
    PANEL_SIZE = 24
    PANEL_NODES, PANEL_WEIGHTS = [0.0] * PANEL_SIZE, [0.0] * PANEL_SIZE


def _build_panel() -> None:
    """The Gauss-Legendre rule on (0, 1), by Newton's method."""
    for i in range(PANEL_SIZE):
        x = cos(PI * (i + 0.75) / (PANEL_SIZE + 0.5))
        for _ in range(5):
            value, older = 1.0, 0.0
            for k in range(PANEL_SIZE):
                value, older = ((2 * k + 1) * x * value - k * older) / (k + 1), value
            slope = PANEL_SIZE * (older - x * value) / ((1 - x) * (1 + x))
            x -= value / slope
        PANEL_NODES[i], PANEL_WEIGHTS[i] = 0.5 * (1 - x), 1 / ((1 - x) * (1 + x) * slope * slope)


_build_panel()


def correlation_tail(r: float, total: float, rho: float) -> tuple[float, float]:
    """The logarithms of the tail on the side away from rho, and of the density, for |r| < 1."""
    if r < rho:
        r, rho = -r, -rho
    power, narrowing = total - 2, (1 - r) * (1 + r)
    sine = (r - rho) / sqrt(narrowing * (1 - rho) * (1 + rho))  # sinh u
    cosine = sqrt(1 + sine * sine)
    tangent, start = sine / cosine, sine + cosine
    # The reach is where the power of cosh u has fallen by exp(-36). The poles at a distance of
    # π/2 from the real line limit the width of a panel.
    rise = expm1(36 / power)
    spread = rise * (2 + rise)
    reach = log1p((rise + spread / (sqrt(spread + tangent * tangent) + tangent)) / (1 + tangent))
    panels = 1
    while 3 * panels < reach:
        panels += 1
    width, area = reach / panels, 0.0
    leading = _leading_factor(total)
    for panel in range(panels):
        for i in range(PANEL_SIZE):
            growth = expm1(width * (panel + PANEL_NODES[i]))
            swell = growth * (growth + tangent * (2 + growth)) / (2 + 2 * growth)
            slow = _slow_factors(start * (1 + growth), total, rho, leading)
            area += PANEL_WEIGHTS[i] * slow * exp(-power * log1p(swell))
    log_power, constant = -0.5 * power * log1p(sine * sine), power / PI
    tail = 0.5 if r == rho == 0 else constant * area * width
    density = constant * _slow_factors(start, total, rho, leading) / narrowing
    return log(tail) + log_power, log(density) + log_power


def fisher_shift_density(u: float, total: float, rho: float) -> float:
    """The density of u, which keeps its digits where doubles are too coarse for r itself."""
    sine = sinh(u)
    power = exp(-0.5 * (total - 2) * log1p(sine * sine))
    return (total - 2) / PI * power * _slow_factors(exp(u), total, rho, _leading_factor(total))


def _leading_factor(total: float) -> float:
    """√(π/2) Γ(n - 1) / Γ(n - 1/2)"""
    return sqrt(0.5 * PI) / half_step_ratio(total - 1)


def _slow_factors(exp_u: float, total: float, rho: float, leading: float) -> float:
    """√(1 + ρ tanh u) K(ρr)"""
    square = exp_u * exp_u
    lean = ((1 + rho) * square + (1 - rho)) / (square + 1)
    gap = (1 - rho) * (1 + rho) / lean  # 1 - ρr
    if gap < 1 and total < 25:
        return sqrt(lean) * _fisher_integral(gap, total)
    # K is `leading` times the hypergeometric function F(1/2, 1/2; n - 1/2; (1 + ρr)/2).
    argument, k, term, series = 1 - 0.5 * gap, 0.5, 1.0, 1.0
    while fabs(term) > 3e-17:
        term *= argument * k * k / ((k + 0.5) * (k + total - 1))
        series += term
        k += 1
    return sqrt(lean) * leading * series


def _fisher_integral(gap: float, total: float) -> float:
    """K(1 - gap) by its recurrence in n, for few pairs and ρr > 0, where the series is slow."""
    inverse = 1 / (2 - gap)
    older = 2 * atan2(sqrt(2 - gap), sqrt(gap)) * sqrt(inverse)
    value = (sqrt(gap) + (1 - gap) * older) * inverse
    m = 1.0
    while m < total - 2:
        m += 1
        raised = (2 * m - 1) * (1 - gap) * value + (m - 1) * gap * older
        value, older = raised * (inverse / m), value
    return value


def correlation_tails(r: Array, total: Array, rho: Array, tails: Array, densities: Array) -> None:
    if not len(r) == len(total) == len(rho) == len(tails) == len(densities):
        raise ValueError("the columns differ in length")
    with cython.nogil:
        for i in range(tails.shape[0]):
            tails[i], densities[i] = correlation_tail(float(r[i]), float(total[i]), float(rho[i]))


def draw_correlation(bits: Bits, rows: Array, out: Array) -> None:
    """From Bartlett's factor of the 2 x 2 matrix of sums of products."""
    with cython.nogil:
        for i in range(out.shape[0]):
            row = i % rows.shape[0]
            total, rho = rows[row, 0], rows[row, 1]
            along = rho * sqrt(chi_square(bits, total - 1) / ((1 - rho) * (1 + rho)))
            along += normal(bits)
            out[i] = along / sqrt(along * along + chi_square(bits, total - 2))
