"""The exact power of Welch's t test (Moser, Stevens and Watts 1989).

Let B be the first group's share of the two groups' chi-squares. Given B, Welch's degrees of
freedom are fixed, and his statistic is a multiple of a noncentral t. The power is the mean over B,
taken by the trapezoidal rule in u, where logit B lies width sinh(bend u) / bend from its mode.
"""

from array import array
from typing import Any, TypeAlias

from variate._kernels.libm import cosh, exp, expm1, fabs, isnan, nan, sinh, sqrt
from variate._kernels.mixture.family import Family
from variate._kernels.mixture.verbs import ISF, SF, evaluate_all
from variate._kernels.planning.equivalence import log_shortfall

# Each group's degrees of freedom, and then each one's share of the variance of the difference.
WelchGroups: TypeAlias = tuple[float, float, float, float]


def welch_power(family: Family, groups: WelchGroups, ncp: float, alpha: float) -> float:
    """`family` is that of t for an upper tail, or that of F = t² for both. NaN if it fails."""
    negligible = 1e-14 * alpha
    first, last = 0.0, 0.0
    while _welch_node(groups, first)[0] > negligible:
        first -= 1
    while _welch_node(groups, last)[0] > negligible:
        last += 1
    count, step = int(last - first), 1.0
    rejected, mass = _welch_sums(family, groups, ncp, alpha, first + 1, step, count - 1)
    while count < 200_000 and not isnan(rejected):
        coarse = rejected / mass
        between = _welch_sums(family, groups, ncp, alpha, first + 0.5 * step, step, count)
        rejected, mass = rejected + between[0], mass + between[1]
        count, step = 2 * count, 0.5 * step
        # Halving the step squares the error.
        if fabs(rejected / mass - coarse) <= 1e-8 * coarse + negligible:
            return rejected / mass
    return nan


def _welch_node(groups: WelchGroups, u: float) -> tuple[float, float, float]:
    """The weight, Welch's df, and the square of his standard error over the pooled test's."""
    df1, df2, part1, part2 = groups
    share1, share2 = df1 / (df1 + df2), df2 / (df1 + df2)
    width, bend = sqrt(2 / df1 + 2 / df2), 0.5 / sqrt(min(df1, df2))
    logit = width * sinh(bend * u) / bend
    odds, growth = exp(logit), expm1(logit)
    ratio2 = 1 / (share2 + share1 * odds)  # (1 - B) over its mean, and then B over its own.
    ratio1 = odds * ratio2
    fall = df1 * log_shortfall(ratio1, share2 * growth * ratio2)
    fall += df2 * log_shortfall(ratio2, -share1 * growth * ratio2)
    variance1, variance2 = part1 * ratio1, part2 * ratio2
    variance = variance1 + variance2
    df = variance * variance / (variance1 * variance1 / df1 + variance2 * variance2 / df2)
    return exp(-0.5 * fall) * cosh(bend * u), df, variance


def _welch_sums(
    family: Family,
    groups: WelchGroups,
    ncp: float,
    alpha: float,
    start: float,
    step: float,
    count: int,
) -> tuple[float, float]:
    """Over `count` nodes, the sum of the weighted chances of rejecting, and that of the weights."""
    squared = family.least_ncp == 0
    space: Any = memoryview(array("d", [0.0]) * (7 * count))
    weights, variances, x = space[:count], space[count : 2 * count], space[2 * count : 3 * count]
    df1, df2 = space[3 * count : 4 * count], space[4 * count : 5 * count]
    ncps, found = space[5 * count : 6 * count], space[6 * count :]
    for i in range(count):
        weights[i], df2[i], variances[i] = _welch_node(groups, start + i * step)
        x[i], df1[i] = alpha, 1.0 if squared else df2[i]
    evaluate_all(family, ISF, x, df1, df2, ncps, False, found)
    for i in range(count):
        x[i] = found[i] * (variances[i] if squared else sqrt(variances[i]))
        df2[i] = groups[0] + groups[1]
        df1[i] = 1.0 if squared else df2[i]
        ncps[i] = ncp * ncp if squared else ncp
    evaluate_all(family, SF, x, df1, df2, ncps, False, found)
    rejected, mass = 0.0, 0.0
    for i in range(count):
        rejected += weights[i] * found[i]
        mass += weights[i]
    return rejected, mass
