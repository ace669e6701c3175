"""Bayesian multivariate regression, Y = X B + E with rows of E ~ N(0, Σ), and its simplest case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from variate._random import variates
from variate._support.arrays import Array
from variate._support.labels import NamedArrayLike
from variate.errors import InputError
from variate.gibbs._inputs import as_vector
from variate.gibbs._linear import marginals
from variate.gibbs._linear.data import RegressionData, RowCounts, StatedData
from variate.gibbs._linear.fit import LinearFit
from variate.gibbs._linear.prediction import new_rows, prediction_quantity, short_blocks
from variate.gibbs._linear.prior import (
    FLAT,
    INDEPENDENT,
    FullPrior,
    Prior,
    as_prior,
    determines_coefficients,
)
from variate.gibbs._run import Run
from variate.gibbs._running import Sampling, run_model
from variate.gibbs._tables import SamplingAndChoices, model_table, split_keywords
from variate.gibbs.models.base import Known, Model, Quantity, covariance_quantities, covariance_rows
from variate.tables import (
    INTERCEPT,
    Columns,
    StatedCovariance,
    model_columns,
    observations,
    stated_covariance,
)

IN_SAMPLE_SDS = "the matrix holds correlations, so Sigma is in units of the sample's sds"


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Run):
    """A `Run` of `covariance` or `regression`.

    Attributes
    ----------
    prior : named tuple
        The fields of `Prior`, with the defaults filled in.
    posterior : named tuple or None
        The same fields for the posterior, if it has a closed form. It can be the next `prior`.
    rows : named tuple
        How many rows were `complete`, `incomplete` but used, `empty`, or `lacking_predictors`.
    responses, predictors : tuple of str
        The labels of B's columns and rows.
    notes : tuple of str
        What was left out of the table, or changed.

    Examples
    --------
    >>> run = covariance({"a": [1, 2, 4, 3, 7], "b": [2, 1, 5, None, 6]}, seed=1)
    >>> run.responses, run.rows.incomplete, run.prior.df
    (('a', 'b'), 1, 2.0)
    """

    prior: FullPrior
    posterior: FullPrior | None
    rows: RowCounts
    responses: tuple[str, ...]
    predictors: tuple[str, ...]
    notes: tuple[str, ...]


def covariance(
    data: Any,
    *,
    total: int | None = None,
    mean: "NamedArrayLike | None" = None,
    labels: Sequence[str] | None = None,
    prior: Prior | FullPrior | None = None,
    **keywords: Unpack[SamplingAndChoices],
) -> Posterior:
    """The posterior of the means, covariances and correlations of a table's columns.

    Parameters
    ----------
    data : array_like, data frame or mapping of columns
        A row for each observation. A missing value, such as NaN, is drawn in each sweep.
    total : int, optional
        Says that `data` is the covariance or correlation matrix of this many rows.
    mean : array_like, optional
        With `total`, the means of those rows. Without them there is no `mu`.
    labels : sequence of str, optional
        The names of the columns, in place of the table's own.
    prior : Prior, optional
        By default it is flat on the means, is worth one row, and does not depend on units.
        An earlier run's `posterior` will do too.
    **keywords
        See `Sampling` and `variate.tables.Choices`.

    Returns
    -------
    Posterior
        Its quantities are the vector `mu` and the matrices `Sigma` and `Cor`.

    Examples
    --------
    >>> run = covariance({"a": [1, 2, 4, 3, 5], "b": [2, 1, 5, 3, 6]}, seed=1)
    >>> run.variables
    ('mu[a]', 'mu[b]', 'Sigma[a,a]', 'Sigma[a,b]', 'Sigma[b,b]', 'Cor[a,b]')
    >>> run["Sigma"].shape
    (4, 2000, 2, 2)
    """
    sampling, choices = split_keywords(keywords)
    if total is not None:
        stated = stated_covariance(data, total, labels=labels, **choices)
        return _from_matrix(stated, mean, as_prior(prior), sampling)
    if mean is not None:
        raise InputError("`mean` goes with `total`; from rows of data the means are computed")
    found = observations(data, labels=labels, takes_total=True, **choices)
    with found.located():
        rows = RegressionData(Columns(found.values, found.labels), None, intercept=True)
    return _posterior(LinearModel(LinearFit(rows, as_prior(prior))), sampling, found.notes)


def regression(
    y: Any,
    x: Any,
    *,
    terms: Sequence[str] | None = None,
    y_labels: Sequence[str] | None = None,
    x_labels: Sequence[str] | None = None,
    intercept: bool = True,
    prior: Prior | FullPrior | None = None,
    predict: Any = None,
    **keywords: Unpack[SamplingAndChoices],
) -> Posterior:
    """The posterior of a linear regression with one response or several.

    Parameters
    ----------
    y : array_like, data frame or mapping of columns
        The responses. A missing one is taken as missing at random, and drawn in each sweep.
    x : array_like, data frame or mapping of columns
        The predictors, in the same order of rows. A column of text, categories or booleans is a
        factor, whose first level is the baseline. A row that lacks a predictor is left out.
    terms : sequence of str, optional
        The columns of `x` to use, and their products, written like "wt:hp". By default each column.
    y_labels, x_labels : sequence of str, optional
        The names of the columns, in place of the tables' own.
    intercept : bool, default True
    prior : Prior, optional
        By default it is flat on B, is worth one row, and does not depend on units.
        An earlier run's `posterior` will do too.
    predict : array_like, data frame or mapping of columns, optional
        New rows of `x`, for which to draw new responses.
    **keywords
        See `Sampling` and `variate.tables.Choices`.

    Returns
    -------
    Posterior
        Its quantities are `B`, with a row for each coefficient and a column for each response,
        `Sigma` and `Cor`. With `predict` there is also `y`, with a row for each new row.

    Examples
    --------
    >>> crop = {"crop": [4, 6, 7, 7, 10, 10]}
    >>> x = {"rain": [2, 3, 4, 2, 3, 4], "plot": ["north"] * 3 + ["south"] * 3}
    >>> run = regression(crop, x, predict={"rain": [5], "plot": ["south"]}, seed=1)
    >>> {row.variable: round(row.mean, 2) for row in run.summary if "Sigma" not in row.variable}
    {'B[Intercept,crop]': 1.17, 'B[rain,crop]': 1.5, 'B[plot=south,crop]': 3.33, 'y[1,crop]': 12.0}
    """
    sampling, choices = split_keywords(keywords)
    table = model_table(y, x, terms, y_labels, x_labels, choices)
    predictors = new = None
    if x is not None:
        used = ~np.isnan(table.y.values).all(axis=1)
        predictors = model_columns(
            table.x, terms, labels=table.x_labels, intercept=intercept, used=used, **table.choices
        )
        new = None if predict is None else new_rows(predict, predictors, intercept)
    elif terms is not None or predict is not None:
        raise InputError("`terms` and `predict` need predictors, but `x` is None")
    given = as_prior(prior)
    rows = RegressionData(table.y, predictors, intercept, determines_coefficients(given))
    fit = LinearFit(rows, given)
    return _posterior(LinearModel(fit, new), sampling, table.notes)


def _from_matrix(
    stated: StatedCovariance, mean: "NamedArrayLike | None", prior: Prior, sampling: Sampling
) -> Posterior:
    notes = (IN_SAMPLE_SDS,) if stated.is_correlation else ()
    if mean is not None:
        data = StatedData(stated, as_vector("`mean`", mean, stated.labels, to="the matrix"))
        return _posterior(LinearModel(LinearFit(data, prior)), sampling, notes)
    # The law of a sample covariance does not involve the means, so their prior has no bearing.
    data = StatedData(stated, np.zeros(len(stated.labels)))
    fit = LinearFit(data, Prior(prior.df, prior.scale))
    return _posterior(LinearModel(fit, has_means=False), sampling, notes)


def _posterior(model: "LinearModel", sampling: Sampling, notes: tuple[str, ...]) -> Posterior:
    fit, posterior = model.fit, model.fit.posterior()
    if posterior and not model.has_means:
        posterior = posterior._replace(kind=FLAT, mean=None, factor=None, kappa=None)
    return Posterior(
        **vars(run_model(model, sampling)),
        prior=fit.prior,
        posterior=posterior,
        rows=fit.data.rows,
        responses=fit.data.responses,
        predictors=fit.data.predictors,
        notes=notes,
    )


class LinearModel(Model):
    """`new` holds the rows of X at which to predict. Unless the data `has_means`, B is left out."""

    def __init__(self, fit: LinearFit, new: Array | None = None, has_means: bool = True) -> None:
        self.fit, self.new, self.direct = fit, new, fit.direct
        responses, predictors = fit.data.responses, fit.data.predictors
        self.has_means = has_means
        means = Quantity("B", {"predictor": predictors, "response": responses}, "columns")
        if predictors == (INTERCEPT,):
            means = Quantity("mu", {"response": responses})
        self.quantities = [
            *([means] if has_means else []),
            *covariance_quantities("Sigma", "response", responses),
            *([] if new is None else [prediction_quantity(len(new), responses)]),
        ]

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        # With a generator of their own, predictions leave the other draws as they were.
        noise_rng = rng if self.new is None else rng.spawn(1)[0]
        for coefficients, factors in self.fit.blocks(rng, number, gradual=True):
            means = [coefficients.reshape(len(factors), -1).T] if self.has_means else []
            block = np.vstack([*means, covariance_rows(factors)]).T
            if self.new is None:
                yield block
                continue
            for part in short_blocks(len(block), len(self.new) * self.fit.data.p):
                centres = self.new @ coefficients[part].mT
                noise = variates.normals(noise_rng, np.empty(centres.shape)) @ factors[part].mT
                yield np.hstack([block[part], (centres + noise).reshape(len(centres), -1)])

    def known(self) -> dict[str, Known]:
        """Averaging draws would give a number even for a moment that does not exist."""
        fit, new = self.fit, self.new
        if self.direct:
            coefficients = marginals.coefficients(fit.form) if self.has_means else []
            covariances = marginals.covariances(fit.form)
            predictions = [] if new is None else marginals.predictions(fit.form, new)
        else:
            tails = [marginals.absent_moments(df) for df in fit.tail_df.tolist()]
            has_normal_tails = fit.prior.kind == INDEPENDENT
            coefficients = [
                {} if has_normal_tails else absent for absent in tails for _ in range(fit.data.k)
            ]
            covariances = marginals.absent_covariance_moments(fit.tail_df.tolist())
            predictions = [] if new is None else tails * len(new)
        names = [name for q in self.quantities if q.name != "Cor" for name in q.variables()]
        return dict(zip(names, coefficients + covariances + predictions, strict=True))
