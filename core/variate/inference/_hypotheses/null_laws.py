"""The exact p-values of likelihood ratios, as logarithms. Sections are those of Muirhead (1982)."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from variate._kernels.inversion.cumulants import Cumulants
from variate._kernels.inversion.gamma_products import BoxCriterion, WilksLog
from variate._kernels.inversion.laplace import invert_tail
from variate._kernels.search.from_tails import log_of_complement
from variate.errors import NoSolutionError

# A smaller statistic has a p-value that rounds to 1.
LEAST_STATISTIC = 1e-40

# A multivariate gamma function among a ratio's moments: its power, its dimension and its df.
GammaFactor = tuple[int, int, float]


def wilks_log_p(minus_log_lambda: float, dim: int, df1: float, df2: float) -> float:
    return _log_upper_tail(WilksLog(dim, df1, df2, True), minus_log_lambda)


def box_log_p(criterion: float, df: int, factors: Iterable[GammaFactor]) -> float:
    """Of -2 log λ, whose limit is the chi-square on `df` degrees of freedom."""
    powers: Counter[tuple[float, float]] = Counter()
    for power, dim, factor_df in factors:
        for i in range(dim):
            powers[factor_df / 2, -i / 2] += power
    terms = np.array([(power, *key) for key, power in powers.items() if power])
    return _log_upper_tail(BoxCriterion(df, terms.ravel()), criterion)


def equal_cov_factors(dim: int, dfs: Sequence[int]) -> list[GammaFactor]:
    """Section 8.2."""
    return [*((count, dim, df) for df, count in Counter(dfs).items()), (-1, dim, sum(dfs))]


def sphericity_factors(dim: int, df: int) -> list[GammaFactor]:
    """Section 8.3."""
    return [(1, dim, df), (-1, 1, dim * df)]


def given_cov_factors(dim: int, df: int) -> list[GammaFactor]:
    """Section 8.4."""
    return [(1, dim, df)]


def independence_factors(sizes: Sequence[int], df: int) -> list[GammaFactor]:
    """Section 11.2."""
    return [(1, sum(sizes), df), *((-1, size, df) for size in sizes)]


def _log_upper_tail(cumulants: Cumulants, statistic: float) -> float:
    if not LEAST_STATISTIC < statistic < math.inf:
        return 0.0 if statistic <= LEAST_STATISTIC else -math.inf
    upper, log_tail, _ = invert_tail(cumulants, statistic)
    if math.isnan(log_tail):
        raise NoSolutionError(f"the p-value of the statistic {statistic:.15g} did not converge")
    return log_tail if upper else log_of_complement(log_tail)
