"""The four likelihood-ratio tests about covariance matrices."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from variate._support.arguments import switch
from variate._support.arrays import Array
from variate._support.labels import NamedArrayLike
from variate._support.wording import counted, listed
from variate.errors import InputError, about
from variate.inference._hypotheses import null_laws, resamplers
from variate.inference._hypotheses.criteria import Criterion, judge_criterion
from variate.inference._hypotheses.heavy_tails import SEED, Resample, Resampling
from variate.inference._hypotheses.residuals import Residuals
from variate.inference._hypotheses.results import CovarianceTest
from variate.inference._hypotheses.samples import (
    ObservedSample,
    by_name,
    groups_of_tables,
    joined,
    sample_of,
)
from variate.tables import Choices, as_table

if TYPE_CHECKING:
    from variate.scale import Scale, ScaleLike


def equal_cov_test(
    data: Any,
    *,
    by: Any = None,
    total: int | Sequence[int] | Mapping[Any, int] | None = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
    **choices: Unpack[Choices],
) -> CovarianceTest:
    """Test whether groups share one covariance matrix, by Box's M.

    M = ν log det S - Σ ν_g log det S_g, for the pooled covariance S and each group's own S_g.

    Parameters
    ----------
    data : array_like or data frame, or a list or mapping of them
        A row for each observation. A row with a missing value is left out. Without `by`, give a
        table for each group; their columns are matched by name.
    by : names or array_like, optional
        The columns that name each row's group, or the names themselves.
    total : int, or a list or mapping of them, optional
        If the tables are covariance matrices, the number of rows that each came from.
    resamples, seed, threads : int, optional
        For the permutation p-value, which leads if the rows' kurtosis is not normal.
    **choices
        See `variate.tables.Choices`.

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
    if by is None:
        sample = _sample_of_each(groups_of_tables(data), total, choices)
    elif total is None:
        sample = sample_of(data, choices, by)
    else:
        raise InputError("with `total`, give a matrix for each group in place of `by`")
    groups, pooled = [group.residuals() for group in sample.groups()], sample.residuals()
    log_dets = [group.log_det(pooled.conditional_sds, pooled.units) for group in groups]
    dfs = [group.df for group in groups]
    # Rounding can leave equal covariances just below 0.
    value = max(-math.fsum(np.multiply(dfs, log_dets)), 0.0)
    df = (len(groups) - 1) * _distinct_entries(sample.dim)
    factors = null_laws.equal_cov_factors(sample.dim, dfs)
    return judge_criterion(
        f"{listed(sample.levels)} have the same covariance matrix",
        value,
        Criterion(value, df, factors, "permutation", lambda: resamplers.dealing_rows(pooled)),
        sample,
        groups,
        Resampling.of(sample.values.size, resamples, seed, threads),
    )


def sphericity_test(
    data: Any,
    *,
    contrasts: bool = False,
    by: Any = None,
    total: int | None = None,
    sd: "NamedArrayLike | None" = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
    **choices: Unpack[Choices],
) -> CovarianceTest:
    """Test whether the variables are uncorrelated and equally variable, by Mauchly's W.

    W = det S / (tr S / p)^p, for the covariance S of p variables. That is not what a
    repeated-measures ANOVA assumes; `contrasts` tests that, and so does `repeated_test`.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation, in one unit throughout. A row with a missing value is left out.
    contrasts : bool
        Test the differences between the variables instead, as a repeated-measures ANOVA assumes.
    by : names or array_like, optional
        The columns that name each row's group, or the names. Each group has its own mean.
    total : int, optional
        If `data` is a covariance or correlation matrix, the number of rows that it came from.
    sd : array_like, Series or mapping, optional
        The standard deviations that go with a correlation matrix.
    resamples, seed, threads : int, optional
        For the permutation p-value, which leads if the rows' kurtosis is not normal.
    **choices
        See `variate.tables.Choices`.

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
    sample = sample_of(data, choices, by, total, sd)
    resampler: Callable[[Array, Sequence[int]], Resample]
    if switch("`contrasts`", contrasts):
        sample.require_columns(3, "sphericity of contrasts")
        residuals, resampler = sample.contrasts().residuals(), resamplers.shuffling_conditions
        hypothesis = "the differences between the variables all have one variance"
    else:
        sample.require_columns(2, "sphericity")
        residuals, resampler = sample.residuals(), resamplers.turning_rows
        hypothesis = "the variables are uncorrelated, and have one variance"
    dim, df, units = residuals.dim, residuals.df, residuals.units / residuals.units.max()
    root = residuals.factor * units
    trace = float(np.sum(root**2))
    log_w = min(residuals.log_det(math.sqrt(trace / dim / df), residuals.units.max()), 0.0)
    criterion = Criterion(
        -df * log_w,
        _distinct_entries(dim) - 1,
        null_laws.sphericity_factors(dim, df),
        "permutation",
        lambda: resampler(residuals.centred * units, residuals.sizes),
    )
    resampling = Resampling.of(sample.values.size, resamples, seed, threads)
    test = judge_criterion(hypothesis, math.exp(log_w), criterion, sample, [residuals], resampling)
    if not contrasts:
        return test
    # Greenhouse and Geisser (1959); Huynh and Feldt (1976), as Lecoutre (1991) corrected it.
    rank = trace**2 / float(np.sum((root.T @ root) ** 2))
    room = dim * (df - rank)
    huynh_feldt = ((df + 1) * rank - 2) / room if room > 0 else math.inf
    return test._replace(greenhouse_geisser=rank / dim, huynh_feldt=huynh_feldt)


def independence_test(
    data: Any,
    *,
    blocks: Sequence[Sequence[str | int]] | None = None,
    total: int | None = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
    **choices: Unpack[Choices],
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
    total : int, optional
        If `data` is a covariance or correlation matrix, the number of rows that it came from.
    resamples, seed, threads : int, optional
        For the permutation p-value, which leads if the rows' kurtosis is not normal.
    **choices
        See `variate.tables.Choices`.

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
        sample = sample_of(data, choices, total=total, needs_variances=False)
        sample.require_columns(2, "independence")
        sizes = [1] * sample.dim
    else:
        sample, sizes = _sample_of_blocks(data, blocks, total, choices)
    residuals, edges = sample.residuals(), list(pairwise(accumulate(sizes, initial=0)))
    # With each block whitened, the statistic is the determinant alone.
    root = np.hstack([np.linalg.qr(residuals.factor[:, start:stop]).Q for start, stop in edges])
    log_ratio = min(2 * float(np.linalg.slogdet(root).logabsdet), 0.0)

    def resampler() -> Resample:
        return resamplers.flipping_blocks(residuals.whitened @ root, sizes)

    names = [f"({', '.join(sample.labels[start:stop])})" for start, stop in edges]
    subject = "the variables" if blocks is None else f"the blocks {listed(names)}"
    df = _distinct_entries(sample.dim) - sum(map(_distinct_entries, sizes))
    factors = null_laws.independence_factors(sizes, residuals.df)
    return judge_criterion(
        f"{subject} are uncorrelated with each other",
        math.exp(log_ratio),
        Criterion(-residuals.df * log_ratio, df, factors, "permutation", resampler),
        sample,
        [residuals],
        Resampling.of(sample.values.size, resamples, seed, threads),
    )


def cov_test(
    data: Any,
    scale: "ScaleLike",
    *,
    total: int | None = None,
    sd: "NamedArrayLike | None" = None,
    resamples: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
    **choices: Unpack[Choices],
) -> CovarianceTest:
    """Test whether the covariance matrix is a given one.

    The statistic is ν (tr Q - log det Q - p), where Q is the sample covariance over `scale`.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    scale : array_like, data frame or Scale
        The covariance under the hypothesis. Its labels are matched with the columns by name.
    total : int, optional
        If `data` is a covariance or correlation matrix, the number of rows that it came from.
    sd : array_like, Series or mapping, optional
        The standard deviations that go with a correlation matrix.
    resamples, seed, threads : int, optional
        For the bootstrap p-value, which leads if the rows' kurtosis is not normal.
    **choices
        See `variate.tables.Choices`.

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
    from variate.scale import as_real_scale

    sample, given = sample_of(data, choices, total=total, sd=sd), as_real_scale(scale)
    if given.dim != sample.dim:
        found = counted(sample.dim, "column")
        raise InputError(f"`scale` is {given.dim} x {given.dim}, but the data have {found}")
    given, residuals = given.aligned("`scale`", sample.labels, "the data"), sample.residuals()
    whitening, power = _whitening(residuals, given)
    with np.errstate(over="ignore"):
        trace = np.ldexp(np.sum((residuals.factor @ whitening) ** 2) / residuals.df, 2 * power)
    log_det = residuals.log_det(given.factor.diagonal())
    value = max(residuals.df * (float(trace) - log_det - sample.dim), 0.0)

    def resampler() -> Resample:
        return resamplers.turning_and_drawing(residuals.centred @ whitening)

    factors = null_laws.given_cov_factors(sample.dim, residuals.df)
    return judge_criterion(
        "the covariance matrix is the one given",
        value,
        Criterion(value, _distinct_entries(sample.dim), factors, "bootstrap", resampler),
        sample,
        [residuals],
        Resampling.of(sample.values.size, resamples, seed, threads),
    )


def _whitening(residuals: Residuals, given: "Scale") -> tuple[Array, int]:
    """A matrix that, times 2^power, would give the centred rows the identity as their covariance.

    It has the symmetric root of the correlations, so that the columns' order does not matter.
    """
    sds = np.sqrt(given.matrix.diagonal())
    vectors, lengths, _ = np.linalg.svd(given.factor / sds[:, None])
    fractions, powers = np.frexp(sds)
    powers = np.frexp(residuals.units)[1] - 1 - powers
    ratios = np.ldexp(1 / fractions, powers - powers.max())
    return ratios[:, None] * (vectors / lengths) @ vectors.T, int(powers.max())


def _sample_of_each(tables: Mapping[str, Any], total: Any, choices: Choices) -> ObservedSample:
    if isinstance(total, Mapping):
        totals = {str(name): rows for name, rows in total.items()}
    else:
        counts = [total] * len(tables) if np.ndim(total) == 0 else list(total)
        totals = dict(zip(tables, counts, strict=True)) if len(counts) == len(tables) else {}
    if totals.keys() != tables.keys():
        raise InputError(
            f"`total` needs a number for each of {listed(list(tables))}, or one for all"
        )
    samples = {}
    for name, table in tables.items():
        with about(name):
            samples[name] = sample_of(table, choices, total=totals[name], needs_variances=False)
        if samples[name].is_correlation:
            raise InputError(
                f"{name} is a correlation matrix, and Box's test depends on the variances; "
                "give the covariances, which are the correlations times both standard deviations"
            )
    return joined(samples)


def _sample_of_blocks(
    data: Any, blocks: Any, total: int | None, choices: Choices
) -> tuple[ObservedSample, list[int]]:
    """The blocks' columns in turn, and how many each has."""
    if len(blocks) < 2 or not all(np.ndim(block) == 1 and len(block) for block in blocks):
        raise InputError("`blocks` needs two or more lists of columns")
    columns = [column for block in blocks for column in block]
    if total is None:
        data = as_table(data)
        columns = by_name(columns, data)
    sample = sample_of(data, choices | {"columns": columns}, total=total, needs_variances=False)
    if choices.get("columns") is not None or sample.dim != len(columns):
        raise InputError(
            "`blocks` names each column itself; leave out patterns, `columns` and `exclude`"
        )
    return sample, [len(block) for block in blocks]


def _distinct_entries(dim: int) -> int:
    return dim * (dim + 1) // 2
