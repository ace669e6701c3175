"""The noncentral t as integrals over S, where df S² is chi-square, for t > 0.

The upper tail is the mean of Φ(ncp - t S), and the density of log t is the mean of
t S φ(ncp - t S). Both integrands are taken relative to s, the peak of the second, whose scale is
found precisely. The rule is the trapezoidal one in w, where v = log(S/s) = w + (1 - exp(-w))/8.
That turns the slow fall to the left, exp(df v), into a double exponential.
"""

from typing import Final

from variate._kernels.layout import CHUNK, Chunk, struct
from variate._kernels.libm import bits_of, fabs, pow, sqrt
from variate._kernels.mixture.family import LawPoints
from variate._kernels.mixture.mixtures import Sums, store_sums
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
    LOG2_E,
    exp_excess,
    exp_minus_one,
    times_exp,
    two_to_the,
)
from variate._kernels.special.normal import fitted_mills_ratio
from variate._kernels.special.pairs import Pair, add, exact_product, half_square, multiply, subtract

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# Nodes are tabled for a ladder of spacings, 2^(-rung/4). A wide rung has a table to itself, with
# w = 0 at PEAK_NODE; its right side never needs over 64 nodes. A narrower bell is normal and ends
# within 16 nodes, so six such rungs share a table. The last is that of ncp = 1e12.
FIRST_RUNG: Final = 14
WIDE_RUNGS: Final = 16
PEAK_NODE: Final = 132
NARROW_NODES: Final = 32
RUNGS_PER_TABLE: Final = 6
TABLES: Final = 39
NEGLIGIBLE_LOG2: Final = -55.0


@struct
class Nodes(Chunk):
    rise: list[float]  # S/s - 1
    lag: list[float]  # rise - v
    weight: list[float]  # dv
    density_weight: list[float]  # S/s dv


@struct
class Integrands(Chunk):
    """The chi density times φ(z + reach rise) is 2^(rise (slope - half_bend rise) - power lag)."""

    z: list[float]
    reach: list[float]
    slope: list[float]
    half_bend: list[float]
    power: list[float]
    rung: list[int]
    first: list[int]  # The nodes that matter.
    end: list[int]


if not cython.compiled:  # Compiled, the tables are a C declaration in the .pxd.
    LADDER = [Nodes() for _ in range(TABLES)]


def integrate_t(points: LawPoints, with_tail: bool) -> None:
    """Fill in the sums. The tail is the upper one, and only for a negative ncp."""
    integrands = Integrands()
    chi = Poissons()
    scales = Terms()
    least_margin = 105.0 if with_tail else 0.0
    for i in range(points.count):
        t, df, ncp = points.x[i], points.first[i], points.ncp[i]
        # s is the root of (df + t²) s² - t ncp s = df + 1.
        root = fabs(t * ncp) + sqrt(t * ncp * t * ncp + 4 * (df + t * t) * (df + 1))
        s = (root if ncp > 0 else 4 * (df + 1)) / (2 * (df + t * t if ncp > 0 else root))
        reach = exact_product(t, s)
        z = add(Pair(-ncp, 0.0), reach)
        chi_square = multiply(Pair(df, 0.0), exact_product(s, s))
        slope = subtract(subtract(Pair(df, 0.0), chi_square), multiply(z, reach)).high
        bend = chi_square.high + reach.high * reach.high
        integrands.z[i], integrands.reach[i] = z.high, reach.high
        integrands.slope[i], integrands.half_bend[i] = LOG2_E * slope, 0.5 * LOG2_E * bend
        integrands.power[i], integrands.rung[i] = LOG2_E * df, _rung(df, bend, least_margin)
        fall = half_square(z)
        start_term(scales, i, Pair(-fall.high, -fall.low), TWO_PI)
        set_poisson(chi, i, Pair(0.5 * df, 0.0), Pair(0.5 * chi_square.high, 0.5 * chi_square.low))
    multiply_by_poissons(scales, chi, points.count)
    finish_terms(scales, points.count)
    _find_ranges(integrands, points.count, with_tail)
    for i in range(points.count):
        sums = _trapezoid(integrands, i, with_tail)
        scale = points.first[i] * scales.factor[i]
        density = scale * sums.density * integrands.reach[i]
        store_sums(points.sums, i, Sums(scale * sums.tail, density, scales.exponent[i]))


def _rung(df: float, bend: float, least_margin: float) -> int:
    """The spacing is at most 1/√stiffness, which leaves an error of 4e-17.

    For a normal bell, the stiffness is 2.5 times its curvature. The margin is for the skew of a
    wide bell, and bounds what a search over df and bend found necessary.
    """
    curvature = df + 1 + bend
    margin = max(25 + bend / curvature * (110 + min(0.45 * bend, 150.0)), least_margin)
    stiffness = max(2.5 * curvature + margin, 91.0)  # That is the first rung's.
    return (bits_of(stiffness * stiffness) >> 52) - 1022  # The base 2 logarithm, rounded up.


def _find_ranges(integrands: Integrands, count: int, with_tail: bool) -> None:
    """Bisect each row's table on both sides of the peak, to the nearest four nodes."""
    for i in range(count):
        integrands.first[i], integrands.end[i] = PEAK_NODE - 8, PEAK_NODE + 8
    for halving in range(5):
        jump = 64 >> halving
        for i in range(count):
            table = min(integrands.rung[i] - FIRST_RUNG, WIDE_RUNGS - 1)
            k = integrands.first[i] - jump + 3
            integrands.first[i] -= jump * _node_matters(LADDER[table], integrands, i, k, with_tail)
            if halving:
                k = integrands.end[i] + jump - 4
                integrands.end[i] += jump * _node_matters(LADDER[table], integrands, i, k, False)


def _trapezoid(integrands: Integrands, i: int, with_tail: bool) -> Sums:
    rung, first, end = integrands.rung[i], integrands.first[i], integrands.end[i]
    table = rung - FIRST_RUNG
    if table >= WIDE_RUNGS:
        first = (table - WIDE_RUNGS) % RUNGS_PER_TABLE * NARROW_NODES
        table = WIDE_RUNGS + (table - WIDE_RUNGS) // RUNGS_PER_TABLE
        return _sum_nodes(LADDER[table], integrands, i, first, first + NARROW_NODES, with_tail)
    sums = _sum_nodes(LADDER[table], integrands, i, first, end, with_tail)
    return _sum_past_table(sums, integrands, i, with_tail) if first == 0 else sums


def _sum_past_table(sums: Sums, integrands: Integrands, i: int, with_tail: bool) -> Sums:
    """Below 0.04 degrees of freedom, the tail reaches left of the table: 2,700 nodes at 1e-100."""
    nodes = Nodes()
    leftmost = -PEAK_NODE
    while True:
        leftmost -= CHUNK
        _place_nodes(nodes, integrands.rung[i], leftmost, 0, CHUNK)
        more = _sum_nodes(nodes, integrands, i, 0, CHUNK, with_tail)
        sums = Sums(sums.tail + more.tail, sums.density + more.density, 0.0)
        if not _node_matters(nodes, integrands, i, 0, with_tail):
            return sums


def _log2_height(nodes: Nodes, integrands: Integrands, i: int, k: int) -> float:
    rise = nodes.rise[k]
    normal_part = rise * (integrands.slope[i] - integrands.half_bend[i] * rise)
    return normal_part - integrands.power[i] * nodes.lag[k]


def _node_matters(nodes: Nodes, integrands: Integrands, i: int, k: int, to_tail: bool) -> bool:
    v = 0.0 if to_tail else nodes.rise[k] - nodes.lag[k]
    return _log2_height(nodes, integrands, i, k) + LOG2_E * v > NEGLIGIBLE_LOG2


def _sum_nodes(
    nodes: Nodes, integrands: Integrands, i: int, first: int, end: int, with_tail: bool
) -> Sums:
    if not cython.compiled:
        heights = [0.0] * CHUNK
    for k in range(first, end):
        heights[k] = two_to_the(max(_log2_height(nodes, integrands, i, k), -900.0))
    density = _dot_in_fours(heights, nodes.density_weight, first, end)
    if not with_tail:
        return Sums(0.0, density, 0.0)
    for k in range(first, end):
        z = integrands.z[i] + integrands.reach[i] * nodes.rise[k]
        heights[k] *= fitted_mills_ratio(max(z, 0.0))
    return Sums(_dot_in_fours(heights, nodes.weight, first, end), density, 0.0)


def _dot_in_fours(values: list[float], weights: list[float], first: int, end: int) -> float:
    """The order of the additions is fixed, whatever the width of a vector."""
    totals = [0.0, 0.0, 0.0, 0.0]
    for k in range(first, end, 4):
        for lane in range(4):
            totals[lane] += values[k + lane] * weights[k + lane]
    return (totals[0] + totals[1]) + (totals[2] + totals[3])


def _place_nodes(nodes: Nodes, rung: int, leftmost: int, first: int, end: int) -> None:
    """From w = leftmost spacings on. The spacing is rounded so that its multiples are exact."""
    spacing = pow(2.0, -0.25 * rung)
    spacing = (spacing + 2.0**30 * spacing) - 2.0**30 * spacing
    for k in range(first, end):
        w = (leftmost + k - first) * spacing
        decay = exp_minus_one(-w)
        v = w - 0.125 * decay
        rise = exp_minus_one(v)
        weight = spacing * (1.125 + 0.125 * decay)
        nodes.rise[k], nodes.weight[k] = rise, weight
        nodes.lag[k] = exp_excess(v) if fabs(v) < EXP_SERIES_REACH else rise - v
        nodes.density_weight[k] = times_exp(weight, v, 0.0)


def build_ladder() -> None:
    """This takes 0.1 ms, which only the t should cost a command."""
    for table in range(WIDE_RUNGS):
        _place_nodes(LADDER[table], FIRST_RUNG + table, -PEAK_NODE, 0, CHUNK)
    for past in range((TABLES - WIDE_RUNGS) * RUNGS_PER_TABLE):
        table, first = WIDE_RUNGS + past // RUNGS_PER_TABLE, past % RUNGS_PER_TABLE * NARROW_NODES
        rung = FIRST_RUNG + WIDE_RUNGS + past
        _place_nodes(LADDER[table], rung, -NARROW_NODES // 2, first, first + NARROW_NODES)
