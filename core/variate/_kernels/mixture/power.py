"""The power of a test at one size, and the least size that reaches a power."""

from typing import TypeAlias

from variate._kernels.libm import fabs, floor, inf, isnan, nan, sqrt
from variate._kernels.mixture.family import Family, probability
from variate._kernels.mixture.inverse import quantile
from variate._kernels.special.normal_quantile import normal_quantile

# df1; how many groups have the size; the size of one further group; the parameters fitted; and
# whether two groups are compared. A chi-square test has no df2, and fits -1.
Layout: TypeAlias = tuple[float, float, float, float, bool]
# Two shapes and the noncentrality.
Parameters: TypeAlias = tuple[float, float, float]
# The critical value, the noncentrality and the power.
Outcome: TypeAlias = tuple[float, float, float]


def information(layout: Layout, size: float) -> float:
    """The noncentrality of F at an effect of 1."""
    total = layout[1] * size + layout[2]
    return size * (total - size) / total if layout[4] else total


def law_at(family: Family, layout: Layout, size: float, signal: float) -> Parameters:
    """The statistic's law. `signal` is the squared effect, negative if it is in the wrong tail."""
    df1, groups, further, fitted, _ = layout
    df2 = groups * size + further - fitted
    ncp = signal * information(layout, size)
    if family.least_ncp < 0:
        return df2, df2, (sqrt(ncp) if ncp >= 0 else -sqrt(-ncp))
    return df1, (df1 if fitted < 0 else df2), ncp


def outcome(family: Family, layout: Layout, size: float, signal: float, alpha: float) -> Outcome:
    """For a test that rejects in the upper tail. The power is NaN outside the family's range."""
    first, second, ncp = law_at(family, layout, size, signal)
    critical = quantile(family, alpha, (first, second), 0.0, 1, False)
    if not fabs(critical) < inf:
        return critical, ncp, nan
    # Power is monotone in ncp, so a 0 or 1 at the end of the range holds beyond it too.
    within = min(max(ncp, family.least_ncp), family.greatest_ncp)
    power = probability(family, critical, (first, second), within, 1, False)
    return critical, ncp, (power if within == ncp or power == (1.0 if ncp > 0 else 0.0) else nan)


def least_size(
    family: Family,
    layout: Layout,
    signal: float,
    alpha: float,
    power: float,
    smallest: float,
    largest: float,
) -> tuple[float, Outcome]:
    """The size and its outcome; those of `largest` if even that falls short.

    The normal score of the power is almost linear in √size, so secants need about three trials.
    The search ends only when neighbouring sizes lie on either side of the power.
    """
    wanted = normal_quantile(power)
    shift = _needed_shift(family, layout[0], alpha, wanted)
    estimate = smallest + shift * shift / signal * smallest / information(layout, smallest)
    fails, reaches = smallest - 1, largest + 1
    best = nan, nan, nan
    last_root, last_miss = nan, nan
    trials = 0
    while reaches - fails > 1:
        if trials > 8 or not estimate < inf:
            estimate = sqrt(max(fails, 1.0) * reaches)
        size = min(max(floor(estimate) + 1, fails + 1), reaches - 1)
        found = outcome(family, layout, size, signal, alpha)
        if isnan(found[2]) or (size == largest and found[2] < power):
            return size, found
        if found[2] >= power:
            reaches, best = size, found
        else:
            fails = size
        root, miss = sqrt(size), normal_quantile(found[2]) - wanted
        slope = (miss - last_miss) / (root - last_root) if trials else shift / root
        aim = max(root - miss / slope, 0.0) if 0 < slope < inf else inf
        estimate, last_root, last_miss = aim * aim, root, miss
        trials += 1
    return reaches, best


def _needed_shift(family: Family, df1: float, alpha: float, score: float) -> float:
    """Roughly the √ncp that gives the power this normal score, were df2 infinite."""
    if df1 == 1:
        return score - normal_quantile(alpha if family.least_ncp < 0 else alpha / 2)
    # The critical value is Wilson and Hilferty's, and √χ² is near N(√(ncp + df1 - 1), 0.9²).
    cube_root = 1 - 2 / (9 * df1) - normal_quantile(alpha) * sqrt(2 / (9 * df1))
    mean = sqrt(df1 * max(cube_root, 0.0) * cube_root * cube_root) + 0.9 * score
    return sqrt(max(mean * mean - df1 + 1, 1.0))
