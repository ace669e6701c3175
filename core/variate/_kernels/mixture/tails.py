"""Probabilities and densities, from a family's sums."""

from typing import Final

from variate._kernels.libm import exp, expm1, inf, isinf, log, log1p
from variate._kernels.mixture.family import (
    Family,
    LawParameters,
    LawPoints,
    add_point,
    law_of,
    shrink_sums,
)
from variate._kernels.mixture.mixtures import store_sums, sums_at
from variate._kernels.special.elementary import precise_log, times_exp

# The complement of a tail up to this has at most twice its relative error.
LARGEST_SUMMED_TAIL: Final = 0.67


def find_smaller_tails(family: Family, points: LawPoints) -> None:
    """Set each point's `upper`, `sums` and `value` to those of its smaller tail, or nearly so."""
    family.choose_tails(points)
    _find_tails(family, points)
    others = LawPoints()
    others.count = 0
    for i in range(points.count):
        if points.value[i] > LARGEST_SUMMED_TAIL:
            add_point(others, i, points.x[i], law_of(points, i), not points.upper[i])
    if others.count:
        _find_tails(family, others)
    for k in range(others.count):
        i = others.row[k]
        points.upper[i], points.value[i] = others.upper[k], others.value[k]
        store_sums(points.sums, i, sums_at(others.sums, k))


def _find_tails(family: Family, points: LawPoints) -> None:
    family.find_sums(points, True)
    for i in range(points.count):
        points.value[i] = times_exp(points.sums.tail[i], points.sums.exponent[i], 0.0)


def find_probabilities(family: Family, points: LawPoints, upper: bool, as_log: bool) -> None:
    find_smaller_tails(family, points)
    wanted = 1.0 if upper else 0.0
    if not as_log:
        for i in range(points.count):
            value = points.value[i]
            points.value[i] = value if points.upper[i] == wanted else 1 - value
        return
    for i in range(points.count):
        value = points.value[i]
        if points.upper[i] == wanted:
            points.value[i] = _logarithm(value, points.sums.tail[i], points.sums.exponent[i])
        else:
            points.value[i] = log1p(-value)


def find_densities(family: Family, points: LawPoints, as_log: bool) -> None:
    family.find_sums(points, False)
    family.stretch(points)
    for i in range(points.count):
        stretch = points.value[i]
        if 1e-50 < stretch < 1e50:  # Beyond, the factor might leave the doubles.
            points.sums.density[i] /= stretch
        else:
            store_sums(points.sums, i, shrink_sums(sums_at(points.sums, i), precise_log(stretch)))
    for i in range(points.count):
        points.value[i] = times_exp(points.sums.density[i], points.sums.exponent[i], 0.0)
    if as_log:
        for i in range(points.count):
            factor, exponent = points.sums.density[i], points.sums.exponent[i]
            points.value[i] = _logarithm(points.value[i], factor, exponent)


def probability_outside(
    family: Family, x: float, law: LawParameters, upper: bool, as_log: bool
) -> float:
    """At an end of the support or beyond it. With no degrees of freedom, 0 has exp(-ncp/2)."""
    log_cdf = 0.0 if x >= family.highest else -inf
    if x == 0 and law.first == 0:
        log_cdf = -0.5 * law.ncp
    if not upper:
        return log_cdf if as_log else exp(log_cdf)
    if not as_log:
        return 0.0 - expm1(log_cdf)
    return log(-expm1(log_cdf)) if log_cdf > -1 else log1p(0.0 - exp(log_cdf))


def density_outside(family: Family, x: float, law: LawParameters, as_log: bool) -> float:
    if isinf(x) or not family.lowest <= x <= family.highest:
        return -inf if as_log else 0.0
    edge = family.edge_density(x, law)
    value = inf if isinf(edge.density) else times_exp(edge.density, edge.exponent, 0.0)
    return _logarithm(value, edge.density, edge.exponent) if as_log else value


def _logarithm(value: float, factor: float, exponent: float) -> float:
    """The logarithm of value = factor exp(exponent), which may have left the doubles."""
    return log(value) if 1e-300 < value < inf else log(factor) + exponent
