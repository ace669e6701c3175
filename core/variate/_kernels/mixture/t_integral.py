"""The noncentral t as integrals over S, where df S² is chi-square, for t > 0.

The upper tail is the mean of Φ(ncp - t S), and the density of log t is the mean of
t S φ(ncp - t S). Both integrands are taken relative to s, the peak of the second, whose scale is
found precisely. The rule is the trapezoidal one in w, where v = log(S/s) = w + (1 - exp(-w))/8.
That turns the slow fall to the left, exp(df v), into a double exponential.
"""

from typing import Final, NamedTuple

from variate._kernels.layout import CHUNK, Columns, struct
from variate._kernels.libm import bits_of, fabs, nan, pow, sqrt
from variate._kernels.mixture.family import Points
from variate._kernels.mixture.sums import Sums, store_sums
from variate._kernels.mixture.terms import (
    TWO_PI,
    Poissons,
    Terms,
    finish_terms,
    multiply_by_poissons,
    set_poisson,
    start_term,
)
from variate._kernels.special.elementary import (
    EXP_SERIES_REACH,
    exp_excess,
    exp_minus_one,
    times_exp,
)
from variate._kernels.special.normal import fitted_mills_ratio
from variate._kernels.special.pairs import Pair, add, exact_product, half_square, multiply, subtract

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# Nodes are tabled for a ladder of spacings, 2^(-rung/4) for these rungs.
FIRST_RUNG: Final = 14
RUNGS: Final = 24
PEAK_NODE: Final = 132  # The place of w = 0 in a table. The right side never needs over 64 nodes.
NEGLIGIBLE_LOG: Final = -40.0


@struct
class Nodes(Columns):
    rise: list[float]  # S/s - 1
    lag: list[float]  # rise - v
    weight: list[float]  # dv
    density_weight: list[float]  # S/s dv


@struct
class Integrand(NamedTuple):
    """The chi density times φ(z + reach rise) is exp(rise (slope - bend rise/2) - df lag)."""

    df: float
    z: float
    reach: float
    slope: float
    bend: float


@struct
class Integrands(Columns):
    z: list[float]
    reach: list[float]
    slope: list[float]
    bend: list[float]


if not cython.compiled:  # Compiled, the tables are a C declaration in the .pxd.
    LADDER = [Nodes() for _ in range(RUNGS)]


def integrate_t(points: Points, with_tail: bool) -> None:
    """Fill in the sums. The tail is the upper one, and only for a negative ncp."""
    integrands = Integrands()
    chi = Poissons()
    scales = Terms()
    for i in range(points.count):
        t, df, ncp = points.x[i], points.first[i], points.ncp[i]
        # s is the root of (df + t²) s² - t ncp s = df + 1.
        root = fabs(t * ncp) + sqrt(t * ncp * t * ncp + 4 * (df + t * t) * (df + 1))
        s = (root if ncp > 0 else 4 * (df + 1)) / (2 * (df + t * t if ncp > 0 else root))
        reach = exact_product(t, s)
        z = add(Pair(-ncp, 0.0), reach)
        chi_square = multiply(Pair(df, 0.0), exact_product(s, s))
        slope = subtract(subtract(Pair(df, 0.0), chi_square), multiply(z, reach)).high
        integrands.z[i], integrands.reach[i], integrands.slope[i] = z.high, reach.high, slope
        integrands.bend[i] = chi_square.high + reach.high * reach.high
        fall = half_square(z)
        start_term(scales, i, Pair(-fall.high, -fall.low), TWO_PI)
        set_poisson(chi, i, Pair(0.5 * df, 0.0), Pair(0.5 * chi_square.high, 0.5 * chi_square.low))
    multiply_by_poissons(scales, chi, points.count)
    finish_terms(scales, points.count)
    for i in range(points.count):
        df, slope, bend = points.first[i], integrands.slope[i], integrands.bend[i]
        integrand = Integrand(df, integrands.z[i], integrands.reach[i], slope, bend)
        sums = _trapezoid(integrand, with_tail)
        scale = df * scales.factor[i]
        density = scale * sums.density * integrand.reach
        store_sums(points.sums, i, Sums(scale * sums.tail, density, scales.exponent[i]))


def _trapezoid(integrand: Integrand, with_tail: bool) -> Sums:
    """The spacing is at most 1/√stiffness, which leaves an error of 1e-17.

    For a normal bell that takes 2.5 times its curvature. The constant allows for the shape of a
    wide bell, and is larger where the normal factor rather than the chi density sets that shape.
    """
    df, bend = integrand.df, integrand.bend
    stiffness = 2.5 * (df + 1 + bend) + 105 + min(6 * max(bend - df - 1, 0.0), 200.0)
    rung = (bits_of(stiffness * stiffness) >> 52) - 1022  # The base 2 logarithm, rounded up.
    nodes = Nodes()
    if rung >= FIRST_RUNG + RUNGS:  # So narrow a bell is normal, and ends within 20 nodes.
        _place_nodes(nodes, rung, -20, 40)
        return _sum_nodes(nodes, integrand, 0, 40, with_tail)

    table = rung - FIRST_RUNG
    first, end = PEAK_NODE - 12, PEAK_NODE + 12
    while first > 0 and _node_matters(LADDER[table], integrand, first - 1, with_tail):
        first -= 4
    while _node_matters(LADDER[table], integrand, end, False):
        end += 4
        if end == CHUNK:
            return Sums(nan, nan, nan)
    sums = _sum_nodes(LADDER[table], integrand, first, end, with_tail)

    # Below 0.04 degrees of freedom, the tail reaches left of the table: 2,700 nodes at 1e-100.
    leftmost = -PEAK_NODE
    goes_on = first == 0
    while goes_on:
        leftmost -= CHUNK
        _place_nodes(nodes, rung, leftmost, CHUNK)
        more = _sum_nodes(nodes, integrand, 0, CHUNK, with_tail)
        sums = Sums(sums.tail + more.tail, sums.density + more.density, 0.0)
        goes_on = _node_matters(nodes, integrand, 0, with_tail)
    return sums


def _log_height(nodes: Nodes, integrand: Integrand, k: int) -> float:
    rise = nodes.rise[k]
    return rise * (integrand.slope - 0.5 * integrand.bend * rise) - integrand.df * nodes.lag[k]


def _node_matters(nodes: Nodes, integrand: Integrand, k: int, to_tail: bool) -> bool:
    v = 0.0 if to_tail else nodes.rise[k] - nodes.lag[k]
    return _log_height(nodes, integrand, k) + v > NEGLIGIBLE_LOG


def _sum_nodes(nodes: Nodes, integrand: Integrand, first: int, end: int, with_tail: bool) -> Sums:
    parts = Nodes()
    for k in range(first, end):
        height = times_exp(1.0, _log_height(nodes, integrand, k), 0.0)
        parts.weight[k] = height * nodes.weight[k]
        parts.density_weight[k] = height * nodes.density_weight[k]
    density = _sum_in_fours(parts.density_weight, first, end)
    if not with_tail:
        return Sums(0.0, density, 0.0)
    for k in range(first, end):
        z = integrand.z + integrand.reach * nodes.rise[k]
        parts.weight[k] *= fitted_mills_ratio(max(z, 0.0))
    return Sums(_sum_in_fours(parts.weight, first, end), density, 0.0)


def _sum_in_fours(values: list[float], first: int, end: int) -> float:
    total = 0.0
    for k in range(first, end, 4):
        total += (values[k] + values[k + 1]) + (values[k + 2] + values[k + 3])
    return total


def _place_nodes(nodes: Nodes, rung: int, leftmost: int, count: int) -> None:
    """From w = leftmost spacings on. The spacing is rounded so that its multiples are exact."""
    spacing = pow(2.0, -0.25 * rung)
    spacing = (spacing + 2.0**30 * spacing) - 2.0**30 * spacing
    for k in range(count):
        w = (leftmost + k) * spacing
        decay = exp_minus_one(-w)
        v = w - 0.125 * decay
        rise = exp_minus_one(v)
        weight = spacing * (1.125 + 0.125 * decay)
        nodes.rise[k], nodes.weight[k] = rise, weight
        nodes.lag[k] = exp_excess(v) if fabs(v) < EXP_SERIES_REACH else rise - v
        nodes.density_weight[k] = times_exp(weight, v, 0.0)


def _build_ladder() -> None:
    for table in range(RUNGS):
        _place_nodes(LADDER[table], FIRST_RUNG + table, -PEAK_NODE, CHUNK)


_build_ladder()
