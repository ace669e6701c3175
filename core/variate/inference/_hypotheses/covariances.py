"""The four likelihood-ratio tests about covariance matrices."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses import null_laws
from variate.inference._hypotheses.criteria import Criterion, judge_criterion
from variate.inference._hypotheses.heavy_tails import (
    SEED,
    Resampling,
    bootstrap,
    log_determinants,
    scatters,
    traces,
)
from variate.inference._hypotheses.observations import (
    observations,
    observations_of_each,
)
from variate.inference._hypotheses.results import CovarianceTest

if TYPE_CHECKING:
    from variate.scale import ScaleLike


def equal_cov_test(
    data: Any,
    *,
    by: Any = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
) -> CovarianceTest:
    """Test whether groups share one covariance matrix, by Box's M.

    M = ν log det S - Σ ν_g log det S_g, for the pooled covariance S and each group's own S_g.

    Parameters
    ----------
    data : array_like or data frame, or a list or mapping of them
        A row for each observation. A row with a missing value is left out. Without `by`, give a
        table for each group; their columns are matched by name.
    by : str or array_like, optional
        The column that names each row's group, or the names themselves.
    resamples, seed, threads : int, optional
        For the permutation p-value, which leads if the rows' kurtosis is not normal.

    Returns
    -------
    CovarianceTest

    Examples
    --------
    >>> from variate.inference import equal_cov_test
    >>> narrow = [[1, 2], [2, 1], [3, 4], [4, 3], [2, 2]]
    >>> wide = [[10, -9], [-8, 7], [3, 12], [-6, -11], [1, 0]]
    >>> round(equal_cov_test([narrow, wide]).p_value, 4)
    0.0007
    """
    sample = observations_of_each(data) if by is None else observations(data, by)
    groups = [group.residuals() for group in sample.groups()]
    pooled, dfs = sample.residuals(), [group.df for group in groups]
    value = -math.fsum(group.df * group.log_det(pooled.conditional_sds()) for group in groups)
    value = max(value, 0.0)  # Rounding can leave equal covariances just below.
    edges = list(pairwise(accumulate(sample.sizes, initial=0)))

    def resample(rng: "np.random.Generator", count: int) -> Array:
        """The residuals are dealt to the groups afresh."""
        order = rng.permuted(np.tile(np.arange(sample.rows), (count, 1)), axis=1)
        dealt = pooled.whitened.take(order, axis=0)
        parts = [scatters(dealt[:, start:stop]) for start, stop in edges]
        own = sum(df * log_determinants(part / df) for df, part in zip(dfs, parts, strict=True))
        return pooled.df * log_determinants(np.sum(parts, axis=0) / pooled.df) - own

    df = (len(groups) - 1) * _distinct_entries(sample.dim)
    factors = null_laws.equal_cov_factors(sample.dim, dfs)
    return judge_criterion(
        f"{listed(sample.levels)} have the same covariance matrix",
        value,
        Criterion(value, df, factors, "permutation", resample),
        sample,
        groups,
        Resampling.of(sample.values.size, resamples, seed, threads),
    )


def sphericity_test(
    data: Any,
    *,
    contrasts: bool = False,
    by: Any = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
) -> CovarianceTest:
    """Test whether the variables are uncorrelated and equally variable, by Mauchly's W.

    W = det S / (tr S / p)^p, for the covariance S of p variables.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation, in one unit throughout. A row with a missing value is left out.
    contrasts : bool
        Test the differences between the variables instead, as a repeated-measures ANOVA assumes.
    by : str or array_like, optional
        The column that names each row's group, or the names. Each group has its own mean.
    resamples, seed, threads : int, optional
        For the bootstrap p-value, which leads if the rows' kurtosis is not normal.

    Returns
    -------
    CovarianceTest

    Examples
    --------
    >>> from variate.inference import sphericity_test
    >>> test = sphericity_test([[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]])
    >>> round(test.statistic, 4), round(test.p_value, 4)
    (0.3135, 0.0983)
    """
    sample = observations(data, by)
    sample.require_columns(2 + contrasts, "sphericity of contrasts" if contrasts else "sphericity")
    if contrasts:
        sample = sample.contrasts()
    residuals, dim = sample.residuals(), sample.dim
    root = residuals.factor * (residuals.units / residuals.units.max())
    trace = float(np.sum(root**2))
    log_w = min(residuals.log_det(math.sqrt(trace / dim / residuals.df) * residuals.units.max()), 0)

    def of_covariances(stack: Array) -> Array:
        mean_variance = traces(stack) / dim
        return np.asarray(residuals.df * (dim * np.log(mean_variance) - log_determinants(stack)))

    subject = "the differences between the variables" if contrasts else "the variables"
    claim = "all have one variance" if contrasts else "are uncorrelated, and have one variance"
    factors = null_laws.sphericity_factors(dim, residuals.df)
    resample = bootstrap(residuals, of_covariances)
    test = judge_criterion(
        f"{subject} {claim}",
        math.exp(log_w),
        Criterion(
            -residuals.df * log_w, _distinct_entries(dim) - 1, factors, "bootstrap", resample
        ),
        sample,
        [residuals],
        Resampling.of(sample.values.size, resamples, seed, threads),
    )
    if not contrasts:
        return test
    # Greenhouse and Geisser (1959); Huynh and Feldt (1976), as Lecoutre (1991) corrected it.
    rank = trace**2 / float(np.sum((root.T @ root) ** 2))
    room = dim * (residuals.df - rank)
    huynh_feldt = ((residuals.df + 1) * rank - 2) / room if room > 0 else math.inf
    return test._replace(greenhouse_geisser=rank / dim, huynh_feldt=huynh_feldt)


def independence_test(
    data: Any,
    *,
    blocks: Sequence[Sequence[str | int]] | None = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
) -> CovarianceTest:
    """Test whether variables, or blocks of them, are uncorrelated with each other.

    The statistic is det S over the product of its diagonal blocks' determinants. Normal variables
    that are uncorrelated are independent.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    blocks : sequence of sequences, optional
        The columns of each block, by name or else by position from 0. By default each
        column is its own block.
    resamples, seed, threads : int, optional
        For the permutation p-value, which leads if the rows' kurtosis is not normal.

    Returns
    -------
    CovarianceTest

    Examples
    --------
    >>> from variate.inference import independence_test
    >>> test = independence_test([[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]])
    >>> round(test.statistic, 4), round(test.p_value, 4)
    (0.3135, 0.0416)
    """
    if blocks is None:
        sample = observations(data)
        sample.require_columns(2, "independence")
        sizes = [1] * sample.dim
    else:
        if len(blocks) < 2 or not all(np.ndim(block) == 1 and len(block) for block in blocks):
            raise InputError("`blocks` needs two or more lists of columns")
        sample = observations(data, columns=[column for block in blocks for column in block])
        sizes = [len(block) for block in blocks]
    residuals, edges = sample.residuals(), list(pairwise(accumulate(sizes, initial=0)))
    # With each block whitened, the statistic is the determinant alone.
    root = np.hstack([np.linalg.qr(residuals.factor[:, start:stop]).Q for start, stop in edges])
    log_ratio = min(2 * float(np.linalg.slogdet(root).logabsdet), 0.0)
    whitened = residuals.whitened @ root

    def resample(rng: "np.random.Generator", count: int) -> Array:
        """Each row's blocks get random signs.

        Shuffling them would also break the link between their sizes, which heavy-tailed rows have
        even when they are uncorrelated.
        """
        flips = rng.integers(2, size=(count, sample.rows, len(sizes)), dtype=np.int8)
        stack = scatters(whitened * np.repeat(2 * flips - 1, sizes, axis=2))
        own = sum(log_determinants(stack[:, start:stop, start:stop]) for start, stop in edges)
        return residuals.df * (own - log_determinants(stack))

    names = [f"({', '.join(sample.labels[start:stop])})" for start, stop in edges]
    subject = "the variables" if blocks is None else f"the blocks {listed(names)}"
    df = _distinct_entries(sample.dim) - sum(map(_distinct_entries, sizes))
    factors = null_laws.independence_factors(sizes, residuals.df)
    return judge_criterion(
        f"{subject} are uncorrelated with each other",
        math.exp(log_ratio),
        Criterion(-residuals.df * log_ratio, df, factors, "permutation", resample),
        sample,
        [residuals],
        Resampling.of(sample.values.size, resamples, seed, threads),
    )


def cov_test(
    data: Any,
    scale: "ScaleLike",
    *,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
) -> CovarianceTest:
    """Test whether the covariance matrix is a given one.

    The statistic is ν (tr Q - log det Q - p), where Q is the sample covariance over `scale`.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    scale : array_like, data frame or Scale
        The covariance under the hypothesis. Its labels are matched with the columns by name.
    resamples, seed, threads : int, optional
        For the bootstrap p-value, which leads if the rows' kurtosis is not normal.

    Returns
    -------
    CovarianceTest

    Examples
    --------
    >>> from variate.inference import cov_test
    >>> test = cov_test([[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]], [[3, 2], [2, 3]])
    >>> round(test.statistic, 4), round(test.p_value, 4)
    (0.7198, 0.8934)
    """
    from variate.scale import as_scale

    sample, given = observations(data), as_scale(scale)
    if given.dim != sample.dim:
        found = counted(sample.dim, "column")
        raise InputError(f"`scale` is {given.dim} x {given.dim}, but the data have {found}")
    given, residuals = given.aligned("`scale`", sample.labels, "the data"), sample.residuals()
    sds = np.sqrt(given.matrix.diagonal())
    root = (residuals.factor * (residuals.units / sds)).T / math.sqrt(residuals.df)
    with np.errstate(over="ignore"):
        trace = float(np.sum(np.linalg.solve(given.factor / sds[:, None], root) ** 2))
    log_det = residuals.log_det(given.factor.diagonal())
    value = max(residuals.df * (trace - log_det - sample.dim), 0.0)

    def of_covariances(stack: Array) -> Array:
        return residuals.df * (traces(stack) - log_determinants(stack) - sample.dim)

    factors = null_laws.given_cov_factors(sample.dim, residuals.df)
    resample = bootstrap(residuals, of_covariances)
    return judge_criterion(
        "the covariance matrix is the one given",
        value,
        Criterion(value, _distinct_entries(sample.dim), factors, "bootstrap", resample),
        sample,
        [residuals],
        Resampling.of(sample.values.size, resamples, seed, threads),
    )


def _distinct_entries(dim: int) -> int:
    return dim * (dim + 1) // 2
