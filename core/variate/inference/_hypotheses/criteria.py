"""From a covariance test's statistic to its p-values, and the choice of the one that leads."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from variate.inference._hypotheses import null_laws
from variate.inference._hypotheses.heavy_tails import (
    KURTOSIS_LEVEL,
    Kurtosis,
    Resample,
    Resampling,
    mardia_kurtosis,
    resampled_p_value,
)
from variate.inference._hypotheses.residuals import Residuals
from variate.inference._hypotheses.results import INDEPENDENT_ROWS, NORMAL_ROWS, CovarianceTest
from variate.inference._hypotheses.samples import ObservedSample


class Criterion(NamedTuple):
    """A statistic on the scale of -2 log λ, with its exact law and its resampled one."""

    value: float
    df: int
    factors: Sequence[null_laws.GammaFactor]
    method: str
    resampler: Callable[[], Resample]  # Called only if the tails are not normal.


def judge_criterion(
    hypothesis: str,
    statistic: float,
    criterion: Criterion,
    sample: ObservedSample,
    parts: Sequence[Residuals],
    resampling: Resampling,
) -> CovarianceTest:
    """The exact p-value, and a resampled one if the sample's `parts` fail the test of kurtosis."""
    dfs = [part.df for part in parts]
    log_p = null_laws.box_log_p(criterion.value, criterion.df, criterion.factors)
    kurtosis = Kurtosis(math.nan, math.nan, math.nan)  # A matrix says nothing of the tails.
    if not sample.totals:
        kurtosis = mardia_kurtosis([part.leverages for part in parts], parts[0].dim, dfs)
    leading, leading_p, taken = "exact", math.exp(log_p), 0
    if kurtosis.p_value < KURTOSIS_LEVEL:
        leading = criterion.method
        leading_p, taken = resampled_p_value(
            criterion.value, criterion.resampler(), sample.values.size, resampling
        )
    return CovarianceTest(
        hypothesis=hypothesis,
        statistic=statistic,
        df=criterion.df,
        residual_df=sum(dfs),
        p_value=math.exp(log_p),
        log_p_value=log_p,
        leading=leading,
        leading_p_value=leading_p,
        kurtosis=kurtosis.observed,
        normal_kurtosis=kurtosis.expected,
        kurtosis_p_value=kurtosis.p_value,
        resamples=taken,
        seed=resampling.seed,
        assumes=INDEPENDENT_ROWS if taken else NORMAL_ROWS,
        **sample.description,
    )
