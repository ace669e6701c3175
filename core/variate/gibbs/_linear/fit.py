"""Data and prior combined, and the chains that draw (B, Σ) from their posterior."""

from collections.abc import Iterator

import numpy as np

from variate._kernels.mcmc.regression_sweep import RegressionSweeper
from variate._kernels.random.variates import Bits
from variate._support import triangular
from variate._support.arrays import Array, Indices
from variate.errors import InputError
from variate.gibbs._linear.closed_form import Block, ClosedForm
from variate.gibbs._linear.data import RegressionData
from variate.gibbs._linear.normal_prior import whitened_prior
from variate.gibbs._linear.prior import (
    CONJUGATE,
    FLAT,
    INDEPENDENT,
    FullPrior,
    Prior,
    complete_prior,
)
from variate.gibbs._running import OVERDISPERSION
from variate.tables import upper_factor

# A variance is about U^(-2 / df) times its scale, for a uniform U. At this df, only a U below 1e-19
# takes the largest scale that is allowed past the largest double.
LEAST_POSTERIOR_DF = 0.2
FARTHEST_START = 1e4  # In residual standard deviations.


class LinearFit:
    """The posterior of the data under a prior.

    `form` is that posterior if `direct`. Otherwise it is the posterior that the data would have
    with their gaps filled and no independent prior, and gives the sweeps their coordinates.
    """

    def __init__(self, data: RegressionData, given: Prior) -> None:
        self.data = data
        self.prior = prior = complete_prior(given, data)
        k = data.k
        self.direct = prior.kind != INDEPENDENT and not data.rows.incomplete
        rows = np.vstack([_prior_rows(data, prior), data.stacked()])
        filled = data.filled(rows)
        upper = upper_factor(filled)
        factor = upper_factor(np.vstack([prior.scale_factor.T, upper[k:, k:]])).T.copy()
        self._precision_root = data.uncentred_root(upper[:k, :k])
        whitening = np.linalg.inv(upper[:k, :k])
        spent = k if prior.kind == FLAT else 0
        df = prior.df + data.count - spent
        self.form = ClosedForm(df, factor, data.estimate(upper), data.uncentred(whitening))
        # Each variance has the tail of 1 / χ² with this many degrees of freedom.
        self.tail_df = prior.df - data.p + 1 + data.observed - spent
        if self.tail_df.min() < LEAST_POSTERIOR_DF:
            raise InputError(
                f"the posterior has only {self.tail_df.min():.3g} degrees of freedom, and its "
                "draws would overflow; add rows, or raise `Prior.df`"
            )

        gaps = np.isnan(rows[:, k:])
        order, patterns, starts = _group_by_pattern(gaps)
        basis = filled[order, :k] @ whitening
        residuals = np.where(gaps[order], 0.0, filled[order, k:] - basis @ upper[:k, k:])
        self._normal_prior = None
        if prior.kind == INDEPENDENT:
            assert prior.mean is not None and prior.factor is not None
            self._normal_prior = whitened_prior(
                prior.mean, prior.factor, self.form, given.cov is None
            )
            self.form = self.form._replace(root=self.form.root @ self._normal_prior.rotation)
            basis = basis @ self._normal_prior.rotation
        self._gaps = basis, residuals, patterns, starts
        self._gap_count = int(gaps.sum())

    def posterior(self) -> FullPrior | None:
        """The posterior as a conjugate prior for further data, if it has that closed form."""
        if not self.direct:
            return None
        df, factor, mean, _ = self.form
        root = self._precision_root
        return self.prior._replace(
            kind=CONJUGATE,
            df=df,
            scale=triangular.gram(factor),
            scale_factor=factor,
            mean=mean,
            factor=root.T,
            kappa=root.T @ root,
        )

    def blocks(
        self, rng: np.random.Generator, number: int, gradual: bool = False
    ) -> Iterator[Block]:
        if self.direct:
            return self.form.blocks(rng, gradual=gradual)
        return self._sweeps(rng, number, gradual)

    def _sweeps(self, rng: np.random.Generator, number: int, gradual: bool) -> Iterator[Block]:
        form, prior = self.form, self._normal_prior
        typical = form.factor / np.sqrt(form.df)
        start = OVERDISPERSION * typical @ rng.standard_normal(form.mean.T.shape)
        if prior and number % 2:
            # A prior at odds with the data makes a second mode, which R-hat must get to see.
            distance = np.abs(np.linalg.solve(typical, prior.mean)).max() / np.sqrt(form.df)
            start += prior.mean * (distance < FARTHEST_START)
        sweeper = RegressionSweeper(
            Bits(rng.bit_generator), form.factor @ form.factor.T, start, typical
        )
        sweeper.set_gaps(*self._gaps)
        if prior:
            sweeper.set_prior(prior.precisions, prior.shift)
        for whitened, factors in form.standard_blocks(rng, self._gap_count, gradual):
            if not sweeper.run(whitened, factors):
                raise InputError(
                    "the covariance became singular to rounding: the responses are nearly "
                    "collinear, or the prior mean is far from the data in other units"
                )
            yield form.coefficients(whitened), factors


def _prior_rows(data: RegressionData, prior: FullPrior) -> Array:
    """A conjugate prior is k more rows of data under a flat one."""
    if prior.kind != CONJUGATE:
        return np.empty((0, data.k + data.p))
    assert prior.mean is not None and prior.factor is not None
    root = prior.factor.T
    return np.hstack([root, root @ prior.mean]) - np.outer(root[:, 0], data.origin)


def _group_by_pattern(gaps: Array) -> tuple[Indices, Indices, Indices]:
    """The rows with gaps, like ones together; each group's gaps, then -1s; where each starts."""
    rows = np.flatnonzero(gaps.any(axis=1))
    order = rows[np.lexsort(gaps[rows].T)]
    starts = np.flatnonzero(np.diff(gaps[order], axis=0, prepend=False).any(axis=1))
    columns = np.where(gaps[order[starts]], np.arange(gaps.shape[1]), -1)
    patterns = np.sort(columns, axis=1)[:, ::-1].copy()
    return order, patterns, np.append(starts, len(order))
