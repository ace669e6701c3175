"""From a covariance test's statistic to its p-values, and the choice of the one that leads."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from variate.inference._hypotheses import null_laws
from variate.inference._hypotheses.heavy_tails import (
    KURTOSIS_LEVEL,
    Resample,
    Resampling,
    mardia_kurtosis,
    resampled_p_value,
)
from variate.inference._hypotheses.observations import (
    CompleteRows,
)
from variate.inference._hypotheses.residuals import Residuals
from variate.inference._hypotheses.results import CovarianceTest


class Criterion(NamedTuple):
    """A statistic on the scale of -2 log λ, with its exact law and its resampled one."""

    value: float
    df: int
    factors: Sequence[null_laws.GammaFactor]
    method: str
    resample: Resample


def judge_criterion(
    hypothesis: str,
    statistic: float,
    criterion: Criterion,
    sample: CompleteRows,
    samples: Sequence[Residuals],
    resampling: Resampling,
) -> CovarianceTest:
    """The exact p-value, and a resampled one too if the `samples` fail the test of kurtosis."""
    dfs = [part.df for part in samples]
    log_p = null_laws.box_log_p(criterion.value, criterion.df, criterion.factors)
    kurtosis = mardia_kurtosis([part.leverages for part in samples], sample.dim, dfs)
    leading, leading_p, taken = "exact", math.exp(log_p), 0
    if kurtosis.p_value < KURTOSIS_LEVEL:
        leading = criterion.method
        leading_p, taken = resampled_p_value(
            criterion.value, criterion.resample, sample.values.size, resampling
        )
    return CovarianceTest(
        hypothesis,
        statistic,
        criterion.df,
        sum(dfs),
        math.exp(log_p),
        log_p,
        leading,
        leading_p,
        *kurtosis,
        taken,
        resampling.seed,
        sample.rows,
        sample.left_out,
    )
