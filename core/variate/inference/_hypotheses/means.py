"""Tests about mean vectors: Hotelling's T² and the MANOVA."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.factors import as_factor, named_columns
from variate._support.labels import NamedArrayLike, matched
from variate._support.tables import (
    DataError,
    as_columns,
    check_rank,
    refuse_shuffled_rows,
    upper_factor,
)
from variate._support.terms import ModelColumns, model_columns
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses.null_laws import wilks_log_p
from variate.inference._hypotheses.observations import (
    CompleteRows,
    chosen_columns,
    column_names,
    complete_rows,
    group_sizes,
    observations,
)
from variate.inference._hypotheses.residuals import centred, offsets
from variate.inference._hypotheses.results import ManovaTest, MeanTest
from variate.univariate.ncf import ncf
from variate.univariate.roy import roy


def mean_test(
    data: Any, mu: "NamedArrayLike | None" = None, *, by: Any = None
) -> MeanTest | ManovaTest:
    """Test a mean vector by Hotelling's T², or compare the means of groups by a one-way MANOVA.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    mu : array_like, Series or mapping, optional
        The mean under the hypothesis, matched with the columns by name. By default it is zero.
    by : str or array_like, optional
        The column that names each row's group, or the names themselves. It excludes `mu`.

    Returns
    -------
    MeanTest or ManovaTest
        The second if there are groups.

    Examples
    --------
    >>> from variate.inference import mean_test
    >>> rows = [[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]]
    >>> round(mean_test(rows, [3, 3]).p_value, 4)
    0.8359
    >>> round(mean_test(rows, by=list("aaabbb")).statistic, 4)
    0.2222
    """
    if by is None:
        return _hotelling(observations(data), 0.0 if mu is None else mu)
    if mu is not None:
        raise InputError("`mu` tests one mean and `by` compares groups; give only one of them")
    sample = observations(data, by)
    residuals = sample.residuals()
    about_grand_mean = np.split(centred(sample.values)[0], np.cumsum(sample.sizes[:-1]))
    between = np.array([part.sum(axis=0) / math.sqrt(len(part)) for part in about_grand_mean])
    hypothesis = f"{listed(sample.levels)} have the same mean"
    dfs = len(sample.levels) - 1, residuals.df
    return _term_test(hypothesis, between, residuals.factor, *dfs, sample.rows, sample.left_out)


def manova(data: Any, y: Sequence[str], x: Sequence[str]) -> dict[str, ManovaTest]:
    """Test each term of a linear model with several responses, adjusted for the other terms.

    A term is not adjusted for the interactions that contain it, so no answer depends on which level
    of a factor is its baseline. These are known as type II tests.

    Parameters
    ----------
    data : data frame or mapping of columns
        A row that lacks a response or a predictor is left out.
    y : sequence of str
        The responses.
    x : sequence of str
        The terms: columns of numbers, factors, or interactions such as "dose:sex".

    Returns
    -------
    dict of ManovaTest
        The test of each term, under its name.

    Examples
    --------
    >>> from variate.inference import manova
    >>> data = {"a": [1, 2, 3, 4, 5, 7], "b": [2, 1, 4, 3, 6, 5], "plot": list("nsnsns")}
    >>> round(manova(data, ["a", "b"], ["plot"])["plot"].p_value, 4)
    0.0092
    """
    source = named_columns(data, None)
    refuse_shuffled_rows(**source)
    y, x = ([names] if isinstance(names, str) else list(names) for names in (y, x))
    if not (y and x):
        raise InputError("`y` and `x` must each name at least one column")
    responses = as_columns("`y`", chosen_columns(data, y))
    used = complete_rows(responses.values)
    terms = [term if isinstance(term, str) else column_names(data, [term])[0] for term in x]
    model = model_columns(source, terms, used=used)
    used &= complete_rows(model.values)
    for name in model.coding.levels:
        group_sizes(as_factor(source[name], name).within(used), used)
    rows, k, dim = int(used.sum()), len(model.labels), len(responses.labels)
    if rows <= k + dim:
        raise DataError(
            f"too few rows: {counted(dim, 'response')} and {counted(k + 1, 'coefficient')} need at "
            f"least {k + dim + 1:,} complete rows, and there are {rows:,}"
        )
    table, _ = centred(np.hstack([model.values[used], responses.values[used]]))
    root = upper_factor(table)
    check_rank(root, model.labels + responses.labels, offsets(table), predictors=k)

    def test(term: str) -> ManovaTest:
        others, own = _adjusted_for(term, model), np.arange(k)[model.terms[term]]
        before = [column for other in others for column in range(k)[model.terms[other]]]
        reordered = upper_factor(root[:, [*before, *own, *range(k, k + dim)]])
        explained = reordered[len(before) : len(before) + len(own), -dim:]
        hypothesis = f"{term} has no effect on {listed(responses.labels)}"
        hypothesis += f", given {listed(others)}" if others else ""
        dfs = len(own), rows - k - 1
        return _term_test(hypothesis, explained, root[k:, k:], *dfs, rows, len(used) - rows)

    return {term: test(term) for term in model.terms}


def _adjusted_for(term: str, model: ModelColumns) -> list[str]:
    variables = {
        name: {part.variable for part in parts}
        for name, parts in zip(model.terms, model.coding.terms, strict=True)
    }
    return [other for other in model.terms if not variables[term] <= variables[other]]


def _hotelling(sample: CompleteRows, mu: NamedArrayLike) -> MeanTest:
    centre = matched(mu, "`mu`", sample.labels, to="the data")
    if centre.squeeze().shape not in ((), (sample.dim,)) or not np.isfinite(centre).all():
        raise InputError(
            f"`mu` needs a finite number for each of {listed(sample.labels)}, or one for all"
        )
    residuals, dim = sample.residuals(), sample.dim
    gap = (sample.values / residuals.units - centre.ravel() / residuals.units).mean(axis=0)
    length = math.hypot(*np.linalg.solve(residuals.factor.T, gap))
    ratio = sample.rows * length * length  # A power would raise an error where this gives inf.
    log_p = wilks_log_p(math.log1p(ratio), dim, 1, residuals.df)
    df2 = sample.rows - dim
    claim = "zero" if not centre.any() else "the one given"
    return MeanTest(
        f"the mean of {listed(sample.labels)} is {claim}",
        ratio * residuals.df,
        ratio * df2 / dim,
        dim,
        df2,
        math.exp(log_p),
        log_p,
        sample.rows,
        sample.left_out,
    )


def _term_test(
    hypothesis: str, explained: Array, error: Array, df1: int, df2: int, rows: int, left_out: int
) -> ManovaTest:
    """From factors of the two sums of squares and products: H = explained'explained, and so E."""
    dim = len(error)
    rank = min(dim, df1)
    ratio = np.linalg.solve(error.T, explained.T)
    roots = np.linalg.svd(ratio, compute_uv=False)[:rank] ** 2  # The eigenvalues of H E⁻¹.
    minus_log_lambda = float(np.log1p(roots).sum())
    log_p = wilks_log_p(minus_log_lambda, dim, df1, df2)
    largest, pillai, trace = float(roots[0]), float(np.sum(roots / (1 + roots))), float(roots.sum())
    roy_p = pillai_p = trace_p = math.exp(log_p)  # With one root, the four tests are one.
    if rank > 1:
        roy_p = roy.sf(largest / (1 + largest), dim, df1, df2)
        # The usual F approximations: Pillai (1955), and Pillai and Samson (1959).
        pillai_odds = pillai / float(np.sum(1 / (1 + roots)))
        pillai_p = _f_tail(pillai_odds, dim * df1, rank * (df2 - dim + rank))
        trace_p = _f_tail(trace / rank, dim * df1, rank * (df2 - dim - 1) + 2)
    return ManovaTest(
        hypothesis,
        math.exp(-minus_log_lambda),
        dim,
        df1,
        df2,
        math.exp(log_p),
        log_p,
        largest,
        roy_p,
        pillai,
        pillai_p,
        trace,
        trace_p,
        ("pillai_p_value", "hotelling_lawley_p_value") if rank > 1 else (),
        rows,
        left_out,
    )


def _f_tail(odds: float, df1: int, df2: int) -> float:
    """NaN where so few rows are left that the approximation has no degrees of freedom."""
    return float(ncf.sf(odds * df2 / df1, df1, df2, 0)) if df2 > 0 else math.nan
