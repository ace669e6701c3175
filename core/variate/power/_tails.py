"""Critical values, and the chance of passing them, for numbers or for arrays.

The t, F and chi-square tails come straight from their kernels. These give NaN outside their range,
which a search can step back from, and a search calls them too often for the laws' own checks.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial

from variate._kernels.mixture.chi_families import ChiSquare, VarianceRatio
from variate._kernels.mixture.family import Family
from variate._kernels.mixture.t_family import Student
from variate._kernels.mixture.verbs import ISF, NCP_OF_SF, SF, evaluate, evaluate_all
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arguments import Numbers
from variate._support.broadcasting import any_of, each

# A family with one number of degrees of freedom takes it twice.
T, F, CHI_SQUARE = Student(), VarianceRatio(), ChiSquare()
FEW_ROWS = 100  # Too few to repay a search for equal ones.
NEXT_TO_ONE = 1 - 1e-5


def critical_value(family: Family, alpha: Numbers, df1: Numbers, df2: Numbers) -> Numbers:
    """The value that the central statistic exceeds with the chance `alpha`.

    `df1` is one number, or else the same as `df2`.
    """
    if isinstance(alpha + df2, float):
        return _one_critical_value(family, alpha, df1, df2)
    import numpy as np

    alpha, df1, df2 = np.broadcast_arrays(alpha, df1, df2)
    if len(alpha) > FEW_ROWS and np.ptp(alpha) == 0:  # In a grid, many rows share their size.
        _, first, place = np.unique(df2, return_index=True, return_inverse=True)
        return _on_arrays(family, ISF, alpha[first], df1[first], df2[first], 0.0)[place]
    return _on_arrays(family, ISF, alpha, df1, df2, 0.0)


@lru_cache(maxsize=64)  # Every trial of an effect needs the same one.
def _one_critical_value(family: Family, alpha: float, df1: float, df2: float) -> float:
    return evaluate(family, ISF, alpha, df1, df2, 0.0, False)


def upper_tail(family: Family, x: Numbers, df1: Numbers, df2: Numbers, ncp: Numbers) -> Numbers:
    """The chance of exceeding x, or NaN if it cannot be had."""
    if isinstance(x + ncp, float):
        tail = evaluate(family, SF, x, df1, df2, ncp, False)
        if not math.isnan(tail):
            return tail
        # The tail rises with the ncp, so a 0 or 1 at the end of the range holds beyond it too.
        end = family.greatest_ncp if ncp > 0 else family.least_ncp
        tail = evaluate(family, SF, x, df1, df2, end, False)
        is_settled = tail == (1.0 if ncp > 0 else 0.0)
        return tail if abs(ncp) > abs(end) and is_settled else math.nan
    import numpy as np

    tails = _on_arrays(family, SF, x, df1, df2, ncp)
    return each(partial(upper_tail, family), x, df1, df2, ncp) if np.isnan(tails).any() else tails


def _on_arrays(family: Family, verb: int, *columns: Numbers) -> Numbers:
    import numpy as np

    x, df1, df2, ncp = np.broadcast_arrays(*(np.asarray(column, float) for column in columns))
    found = np.empty(len(x))
    evaluate_all(family, verb, x, df1, df2, ncp, False, found)
    return found


def chance_above(
    sf: Callable[..., Numbers],
    limit: Numbers,
    level: Numbers,
    *shapes: Numbers,
    true: Numbers,
    null: float,
) -> Numbers:
    """The chance that a statistic such as r or R² exceeds `limit`, at the `true` parameter.

    `level` is that chance at the `null` parameter. Next to 1, rounding the limit changes both
    chances by the same factor, so their ratio is used there.
    """
    if not any_of(limit > NEXT_TO_ONE):
        return sf(limit, *shapes, true)
    limit = each(min, limit, math.nextafter(1, 0))
    ratio = sf(limit, *shapes, true) / sf(limit, *shapes, null)
    return each(min, level * ratio, 1.0)


@lru_cache(maxsize=64)
def large_sample_ncp(df: float, one_sided: bool, alpha: float, power: float) -> tuple[float, float]:
    """The ncp that a chi-square test needs, and its critical value. One-sided, those of z²."""
    if one_sided or power <= alpha:
        score = -normal_quantile(alpha)
        return (score + normal_quantile(power)) ** 2, score * score
    critical = critical_value(CHI_SQUARE, alpha, df, df)
    return max(evaluate(CHI_SQUARE, NCP_OF_SF, critical, df, df, power, False), 0.0), critical
