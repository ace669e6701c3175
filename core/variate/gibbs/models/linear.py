"""Bayesian multivariate regression, Y = X B + E with rows of E ~ N(0, Σ), and its simplest case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from variate._random import variates
from variate._support.arrays import Array
from variate._support.tables import INTERCEPT, as_columns, refuse_shuffled_rows
from variate._support.terms import model_columns
from variate.errors import InputError
from variate.gibbs._linear import marginals
from variate.gibbs._linear.data import RegressionData, RowCounts
from variate.gibbs._linear.fit import LinearFit
from variate.gibbs._linear.prediction import new_rows, prediction_quantity, short_blocks
from variate.gibbs._linear.prior import INDEPENDENT, FullPrior, Prior
from variate.gibbs._run import Run
from variate.gibbs._running import Sampling, run_model
from variate.gibbs.models.base import Known, Model, Quantity, covariance_quantities, covariance_rows


@dataclass(frozen=True, eq=False)
class Posterior(Run):
    """A `Run` of `covariance` or `regression`.

    Attributes
    ----------
    prior : named tuple
        The fields of `Prior`, with the defaults filled in.
    rows : named tuple
        How many rows were `complete`, `incomplete` but used, `empty`, or `lacking_predictors`.
    responses, predictors : tuple of str
        The labels of B's columns and rows.

    Examples
    --------
    >>> run = covariance({"a": [1, 2, 4, 3, 7], "b": [2, 1, 5, None, 6]}, seed=1)
    >>> run.responses, run.rows.incomplete, run.prior.df
    (('a', 'b'), 1, 2.0)
    """

    prior: FullPrior = field(repr=False)
    rows: RowCounts
    responses: tuple[str, ...]
    predictors: tuple[str, ...]


def about_fit(fit: LinearFit) -> dict[str, Any]:
    """The fields that a `Posterior` adds to a `Run`."""
    shared = {name: getattr(fit.data, name) for name in ("rows", "responses", "predictors")}
    return {"prior": fit.prior, **shared}


def covariance(
    data: Any,
    *,
    labels: Sequence[str] | None = None,
    prior: Prior | None = None,
    **sampling: Unpack[Sampling],
) -> Posterior:
    """The posterior of the means, covariances and correlations of a table's columns.

    Parameters
    ----------
    data : array_like, data frame or mapping of columns
        A row for each observation. A missing value, such as NaN, is drawn in each sweep.
    labels : sequence of str, optional
        The names of the columns, in place of the table's own.
    prior : Prior, optional
        By default it is flat on the means, is worth one row, and does not depend on units.
    **sampling
        See `Sampling`.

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
    return regression(data, None, y_labels=labels, prior=prior, **sampling)


def regression(
    y: Any,
    x: Any,
    *,
    terms: Sequence[str] | None = None,
    y_labels: Sequence[str] | None = None,
    x_labels: Sequence[str] | None = None,
    intercept: bool = True,
    prior: Prior | None = None,
    predict: Any = None,
    **sampling: Unpack[Sampling],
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
    predict : array_like, data frame or mapping of columns, optional
        New rows of `x`, for which to draw new responses.
    **sampling
        See `Sampling`.

    Returns
    -------
    Posterior
        Its quantities are `B`, with a row for each coefficient and a column for each response,
        `Sigma` and `Cor`. With `predict` there is also `y`, with a row for each new row.

    Examples
    --------
    >>> crop = {"crop": [4, 6, 7, 7, 10, 10]}
    >>> x = {"rain": [1, 2, 3, 1, 2, 3], "plot": ["north"] * 3 + ["south"] * 3}
    >>> run = regression(crop, x, predict={"rain": [4], "plot": ["south"]}, seed=1)
    >>> {row.variable: round(row.mean, 2) for row in run.summary if "Sigma" not in row.variable}
    {'B[Intercept,crop]': 2.67, 'B[rain,crop]': 1.5, 'B[plot=south,crop]': 3.33, 'y[1,crop]': 12.0}
    """
    responses = as_columns("data" if x is None else "y", y, y_labels)
    refuse_shuffled_rows(y=y, x=x)
    predictors = new = None
    if x is not None:
        used = ~np.isnan(responses.values).all(axis=1)
        predictors = model_columns(x, terms, labels=x_labels, intercept=intercept, used=used)
        new = None if predict is None else new_rows(predict, predictors, intercept)
    elif terms is not None or predict is not None:
        raise InputError("`terms` and `predict` need predictors, but `x` is None")
    fit = LinearFit(RegressionData(responses, predictors, intercept), prior or Prior())
    return Posterior(**vars(run_model(LinearModel(fit, new), sampling)), **about_fit(fit))


class LinearModel(Model):
    """`new` holds the rows of X at which to predict."""

    def __init__(self, fit: LinearFit, new: Array | None) -> None:
        self.fit, self.new, self.direct = fit, new, fit.direct
        responses, predictors = fit.data.responses, fit.data.predictors
        self.quantities = [
            Quantity("mu", {"response": responses})
            if predictors == (INTERCEPT,)
            else Quantity("B", {"predictor": predictors, "response": responses}, "columns"),
            *covariance_quantities("Sigma", "response", responses),
            *([] if new is None else [prediction_quantity(len(new), responses)]),
        ]

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        # With a generator of their own, predictions leave the other draws as they were.
        noise_rng = rng if self.new is None else rng.spawn(1)[0]
        for coefficients, factors in self.fit.blocks(rng, number, gradual=True):
            flat = coefficients.reshape(len(factors), -1).T
            block = np.vstack([flat, covariance_rows(factors)]).T
            if self.new is None:
                yield block
                continue
            for part in short_blocks(len(block), len(self.new) * self.fit.data.p):
                means = self.new @ coefficients[part].mT
                noise = variates.normals(noise_rng, np.empty(means.shape)) @ factors[part].mT
                yield np.hstack([block[part], (means + noise).reshape(len(means), -1)])

    def known(self) -> dict[str, Known]:
        """Averaging draws would give a number even for a moment that does not exist."""
        fit, new = self.fit, self.new
        if self.direct:
            coefficients = marginals.coefficients(fit.form)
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
