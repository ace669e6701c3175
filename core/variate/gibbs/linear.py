"""Bayesian multivariate regression, Y = X B + E with rows of E ~ N(0, Σ), and its simplest case."""

from collections.abc import Iterator, Sequence
from typing import Unpack

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate.gibbs import marginals
from variate.gibbs.chains import Sampling, Schedule, make_schedule
from variate.gibbs.design import INTERCEPT, Design, as_columns
from variate.gibbs.fit import Fit
from variate.gibbs.prior import INDEPENDENT, Prior
from variate.gibbs.run import Known, Model, Run


class Posterior(Run):
    """A run on data. `prior` has its defaults filled in, and `rows` counts each kind of row."""

    def __init__(self, model: Model, fit: Fit, schedule: Schedule) -> None:
        super().__init__(model, schedule)
        self.prior = fit.prior
        self.rows = fit.design.rows
        self.responses, self.predictors = fit.design.responses, fit.design.predictors


def covariance(
    data: ArrayLike,
    *,
    labels: Sequence[str] | None = None,
    prior: Prior | None = None,
    **sampling: Unpack[Sampling],
) -> Posterior:
    """The posterior of `mu`, `Sigma` and `Cor` for the rows of `data`. NaN is a missing value."""
    return regression(data, None, y_labels=labels, prior=prior, **sampling)


def regression(
    y: ArrayLike,
    x: ArrayLike | None,
    *,
    y_labels: Sequence[str] | None = None,
    x_labels: Sequence[str] | None = None,
    intercept: bool = True,
    prior: Prior | None = None,
    **sampling: Unpack[Sampling],
) -> Posterior:
    """The posterior of `B`, `Sigma` and `Cor` for responses `y` on predictors `x`.

    NaN is a missing value, taken as missing at random. A missing response is drawn in each sweep.
    A row that lacks a predictor is left out, and counted in the result's `rows`.
    """
    predictors = None if x is None else as_columns("x", x, x_labels)
    design = Design(as_columns("y" if predictors else "data", y, y_labels), predictors, intercept)
    fit = Fit(design, prior or Prior())
    schedule = make_schedule(sampling, design.p * (design.k + design.p), fit.direct)
    return Posterior(_Variables(fit).model(), fit, schedule)


def coefficient_names(responses: Sequence[str], predictors: Sequence[str]) -> list[str]:
    """In the order of vec(B)."""
    if list(predictors) == [INTERCEPT]:
        return [f"mu[{response}]" for response in responses]
    return [f"B[{predictor},{response}]" for response in responses for predictor in predictors]


class _Variables:
    """The coefficients by response, then the upper triangles of Sigma and of Cor by row."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.coefficients = coefficient_names(fit.design.responses, fit.design.predictors)
        self.rows, self.columns = np.triu_indices(fit.design.p)
        self.off_diagonal = self.rows != self.columns
        self.pairs = list(zip(self.rows.tolist(), self.columns.tolist(), strict=True))

    def model(self) -> Model:
        size = range(self.fit.design.p)
        entries: dict[str, str | None] = {name: name for name in self.coefficients}
        for matrix in ("Sigma", "Cor"):
            for i in size:
                for j in size:
                    held = self._name(matrix, min(i, j), max(i, j))
                    entries[self._name(matrix, i, j)] = None if matrix == "Cor" and i == j else held
        variables = [name for name, held in entries.items() if name == held]
        return Model(variables, self._chain, self.fit.direct, self._known, entries)

    def _name(self, matrix: str, i: int, j: int) -> str:
        labels = self.fit.design.responses
        return f"{matrix}[{labels[i]},{labels[j]}]"

    def _chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        rows, columns = self.rows[self.off_diagonal], self.columns[self.off_diagonal]
        for coefficients, factors in self.fit.blocks(rng, number):
            sigma = (factors @ factors.transpose(0, 2, 1).copy()).T
            sds = np.sqrt(sigma.diagonal()).T
            correlations = sigma[rows, columns] / (sds[rows] * sds[columns])
            flat = coefficients.reshape(len(factors), -1).T
            yield np.vstack([flat, sigma[self.rows, self.columns], correlations]).T

    def _known(self) -> dict[str, Known]:
        if self.fit.direct:
            coefficients = marginals.coefficients(self.fit.form)
            covariances = marginals.covariances(self.fit.form, self.pairs)
        else:
            coefficients, covariances = self._absent_moments()
        names = [*self.coefficients, *(self._name("Sigma", i, j) for i, j in self.pairs)]
        return dict(zip(names, coefficients + covariances, strict=True))

    def _absent_moments(self) -> tuple[list[Known], list[Known]]:
        """Averaging draws would give a number even for a moment that does not exist."""
        tails = self.fit.tail_df.tolist()
        has_normal_tails = self.fit.prior.kind == INDEPENDENT
        coefficients = [
            {} if has_normal_tails else marginals.absent_moments(df)
            for df in tails
            for _ in self.fit.design.predictors
        ]
        return coefficients, [
            marginals.absent_moments(min(tails[i], tails[j]), 2, i == j) for i, j in self.pairs
        ]
