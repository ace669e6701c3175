"""Tests about mean vectors: Hotelling's T² and the MANOVA."""

import math
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import NamedArrayLike
from variate._support.triangular import invert_lower
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses.linear_model import ManovaModel, ModelTerm, small_cell, terms_of
from variate.inference._hypotheses.null_laws import wilks_log_p
from variate.inference._hypotheses.residuals import centred
from variate.inference._hypotheses.results import NORMAL_ROWS, ManovaTest, MeanTest
from variate.inference._hypotheses.samples import (
    ObservedSample,
    by_name,
    complete_rows,
    for_each_column,
    group_sizes,
    sample_of,
)
from variate.inference._hypotheses.summaries import summaries_by, summaries_of
from variate.inference._hypotheses.term_tests import Effect, Groups, term_test
from variate.inference._hypotheses.unequal import Spreads, Weights
from variate.tables import (
    Choices,
    DataError,
    Factor,
    as_table,
    crossed,
    model_columns,
    observations,
    stated_covariance,
)


def mean_test(
    data: Any,
    mu: "NamedArrayLike | None" = None,
    *,
    by: Any = None,
    total: int | None = None,
    mean: "NamedArrayLike | None" = None,
    sd: "NamedArrayLike | None" = None,
    **choices: Unpack[Choices],
) -> MeanTest | ManovaTest:
    """Test a mean vector by Hotelling's T², or compare the means of groups by a one-way MANOVA.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    mu : array_like, Series or mapping, optional
        The mean under the hypothesis, matched with the columns by name. By default it is zero.
    by : names or array_like, optional
        The columns that name each row's group, or the names themselves. It excludes `mu`.
    total : int, optional
        If `data` is a covariance or correlation matrix, the number of rows that it came from.
    mean, sd : array_like, Series or mapping, optional
        With `total`: the means of those rows, and for correlations their standard deviations.
    **choices
        See `variate.tables.Choices`.

    Returns
    -------
    MeanTest or ManovaTest
        The second if there are groups. Its `leading_p_value` allows for unequal covariances.

    Examples
    --------
    >>> from variate.inference import mean_test
    >>> rows = [[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]]
    >>> round(mean_test(rows, [3, 3]).p_value, 4)
    0.8359
    >>> round(mean_test(rows, by=list("aaabbb")).statistic, 4)
    0.2222
    """
    if by is not None and mu is not None:
        raise InputError("`mu` tests one mean and `by` compares groups; give only one of them")
    if by is None and (mean is None) != (total is None):
        raise InputError(
            "a test from a matrix needs both its number of rows as `total` and their means as "
            "`mean`; the mean under the hypothesis is `mu`"
        )
    if by is not None and mean is not None:
        raise InputError("`mean` goes with `total`, and `by` with the rows themselves")
    sample = sample_of(data, choices, by, total, sd)
    if by is not None:
        return _one_way(sample)
    observed = sample.values if mean is None else for_each_column("`mean`", mean, sample.labels)
    centre = for_each_column("`mu`", 0.0 if mu is None else mu, sample.labels)
    return _hotelling(sample, np.atleast_2d(observed), centre)


def manova(
    data: Any,
    y: Sequence[str],
    x: Sequence[str],
    *,
    total: int | None = None,
    **choices: Unpack[Choices],
) -> dict[str, ManovaTest]:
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
        The terms: columns of numbers, factors, or interactions such as "dose:sex". "dose*sex"
        stands for both factors and their interaction.
    total : int, optional
        If `data` is a covariance or correlation matrix, the number of rows that it came from.
    **choices
        See `variate.tables.Choices`.

    Returns
    -------
    dict of ManovaTest
        The test of each term, under its name. For a term with a factor, `leading_p_value` holds
        even if the groups' covariances differ.

    Examples
    --------
    >>> from variate.inference import manova
    >>> data = {"a": [1, 2, 3, 4, 5, 7], "b": [2, 1, 4, 3, 6, 5], "site": list("nsnsns")}
    >>> round(manova(data, ["a", "b"], ["site"])["site"].p_value, 4)
    0.0092
    """
    if not (np.size(y) and np.size(x)):
        raise InputError("`y` and `x` must each name at least one column")
    if choices.get("columns") is not None:
        raise InputError("`y` already names the responses; leave out `columns`")
    if total is None:
        sample, model = _model_of_rows(data, y, x, choices)
    else:
        sample, model = _model_of_matrix(data, y, x, total, choices)
    return {term: _test_of_term(term, model, sample) for term in model.terms}


def _hotelling(sample: ObservedSample, observed: Array, centre: Array) -> MeanTest:
    """The mean of the `observed` rows against `centre`, however far apart their sizes are."""
    residuals, dim = sample.residuals(), sample.dim
    powers = np.frexp(np.maximum(np.abs(observed).max(axis=0), np.abs(centre)))[1]
    gaps = (np.ldexp(observed, -powers) - np.ldexp(centre, -powers)).mean(axis=0)
    # Each gap is in the unit 2^power. In the residuals' units, the largest is about 2^top.
    powers = powers - (np.frexp(residuals.units)[1] - 1)
    top = int(powers[gaps != 0].max(initial=0))
    length = math.hypot(*np.linalg.solve(residuals.factor.T, np.ldexp(gaps, powers - top)))
    with np.errstate(over="ignore"):
        ratio = float(np.ldexp(sample.rows * length**2, 2 * top))  # T² over its df.
    if ratio < math.inf:
        minus_log_lambda = math.log1p(ratio)
    else:
        minus_log_lambda = math.log(sample.rows * length**2) + 2 * top * math.log(2)
    log_p = wilks_log_p(minus_log_lambda, dim, 1, residuals.df)
    claim = "the one given" if centre.any() else "zero"
    return MeanTest(
        hypothesis=f"the mean of {listed(sample.labels)} is {claim}",
        statistic=ratio * residuals.df,
        F=ratio * (sample.rows - dim) / dim,
        df1=dim,
        df2=sample.rows - dim,
        p_value=math.exp(log_p),
        log_p_value=log_p,
        leading="exact",
        leading_p_value=math.exp(log_p),
        assumes=NORMAL_ROWS,
        partial_eta2=-math.expm1(-minus_log_lambda),
        **sample.description,
    )


def _one_way(sample: ObservedSample) -> ManovaTest:
    residuals, sizes = sample.residuals(), np.array(sample.sizes)
    sums = np.add.reduceat(centred(sample.values)[0], sizes.cumsum() - sizes)
    effect = Effect(sums / np.sqrt(sizes)[:, None], residuals.factor, len(sizes) - 1, residuals.df)
    spreads = Spreads.of(residuals.whitened, sample.sizes, sizes - 1.0)
    return term_test(
        f"{listed(sample.levels)} have the same mean",
        effect,
        Groups(spreads, Weights.one_way(sample.sizes)),
        summaries_of(sample),
        sample.description,
    )


def _model_of_rows(
    data: Any, y: Any, x: Any, choices: Choices
) -> tuple[ObservedSample, ManovaModel]:
    source = as_table(data)
    x, y = by_name(x, source), by_name(y, source)
    table = observations(
        source, predictors=x, independent=True, takes_total=True, **choices | {"columns": y}
    )
    if both := [label for label in table.labels if label in table.predictors]:
        raise InputError(f"{listed(both)} cannot be in both `y` and `x`")
    used = complete_rows(table.values)
    design = model_columns(table.predictors, x, used=used)
    used &= complete_rows(design.values)
    factors = {}
    for name, column in table.predictors.items():
        if isinstance(column, Factor):
            factor = column.within(used)
            group_sizes(factor, used)
            factors[name] = factor._replace(codes=factor.codes[used])
    rows = int(used.sum())
    sample = ObservedSample(
        table.values[used], table.labels, (), (rows,), len(used) - rows, table.notes
    )
    _require_rows(sample, len(design.labels))
    columns, _ = centred(np.hstack([design.values[used], sample.values]))
    model = ManovaModel(columns, terms_of(design), factors, rows)
    model.check_rank(design.labels + sample.labels)
    return sample, model


def _model_of_matrix(
    data: Any, y: Any, x: Any, total: int, choices: Choices
) -> tuple[ObservedSample, ManovaModel]:
    """Each term is a variable of the matrix."""
    if choices.get("factors"):
        raise InputError("a matrix holds no factors; with `total`, leave out `factors`")
    x, y = (stated_covariance(data, total, columns=names).labels for names in (x, y))
    both = sample_of(data, choices | {"columns": x + y}, total=total, needs_variances=False)
    sample = both._replace(values=both.values[:, len(x) :], labels=y)
    _require_rows(sample, len(x))
    terms = {name: ModelTerm(frozenset([name]), range(j, j + 1)) for j, name in enumerate(x)}
    model = ManovaModel(both.deviations()[0], terms, {}, sample.rows)
    model.check_rank(both.labels)
    return sample, model


def _require_rows(sample: ObservedSample, width: int) -> None:
    if sample.rows <= width + sample.dim:
        raise DataError(
            f"too few rows: {counted(sample.dim, 'response')} and "
            f"{counted(width + 1, 'coefficient')} need at least {width + sample.dim + 1:,} "
            f"complete rows, and there are {sample.rows:,}"
        )


def _test_of_term(term: str, model: ManovaModel, sample: ObservedSample) -> ManovaTest:
    hypothesis = f"{term} has no effect on {listed(sample.labels)}"
    if others := model.adjusted_for(term):
        hypothesis += f", given {listed(others)}"
    variables, columns = model.terms[term]
    effect = Effect(model.explained(term), model.error, len(columns), model.df)
    groups, summaries = None, {}
    if cells := model.cells(term):
        spreads = model.spreads(cells, invert_lower(model.error.T).T)
        groups = Groups(spreads, model.weights(term, cells))
    if variables <= model.factors.keys():
        own = [factor for name, factor in model.factors.items() if name in variables]
        summaries = summaries_by(crossed(own), sample.values, sample.labels)
    test = term_test(hypothesis, effect, groups, summaries, sample.description)
    if groups or variables.isdisjoint(model.factors):
        return test
    return test._replace(caveats=(*test.caveats, small_cell(term)))
