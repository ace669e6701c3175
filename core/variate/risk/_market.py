"""What a table of returns says about a given portfolio, and about the least risky one.

Shrinkage chooses the minimum-variance weights and fills gaps. It never pulls on the variance of a
given portfolio, which needs no help: that is one number, however many assets there are.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate._support.parallel import ordered_map, thread_count
from variate._support.progress import tracked
from variate.inference.estimators import (
    FittedNormal,
    GappyRows,
    RowSums,
    UnsettledError,
    shrunk,
    shrunk_fit,
    unshrunk_along,
)
from variate.risk._laws import Mask, ReturnLaw, Slopes
from variate.tables import DataError

FOLDS = 10
FOLD_TOLERANCE = 0.03  # Settling each fold further moves the volatility by under 0.1%.
MOST_FOLDS_AT_ONCE = 2  # Each holds several copies of the table.
THREADS_FROM_ASSETS = 100
# The share of a variance that rounding can leave, once the only rows that vary are held out.
LEFT_BY_ROUNDING = 1e-10
VALUES_SPENT = 2  # Fitting an asset to the factor takes a mean and a slope.
NEARLY_KNOWN = 0.1  # A row counts towards the kurtosis if its gaps hide at most this share.


class Exposure(NamedTuple):
    """What the normal model says of a given portfolio, over one period."""

    law: ReturnLaw
    betas: Slopes  # Of the assets' returns on the portfolio's.
    means: Array  # Of the assets.
    covariance: Array
    series: Array  # The portfolio's return in each row, or where gaps hide some of it, its mean.
    hidden_shares: Array  # Of the portfolio's variance, in each row.

    @property
    def is_exact(self) -> bool:
        return not self.hidden_shares.any()

    @property
    def kurtosis(self) -> float:
        is_known = self.hidden_shares <= max(self.hidden_shares.min(), NEARLY_KNOWN)
        return kurtosis(self.series[is_known])


class Market(ABC):
    """Returns in which every row has a value. Make one with `market_of`."""

    def __init__(self, returns: Array) -> None:
        self.returns = returns
        self.size, self.assets = returns.shape
        self.counts = np.count_nonzero(~np.isnan(returns), axis=0)

    @abstractmethod
    def exposure(self, weights: Array) -> Exposure:
        """What the returns say of the portfolio with these weights."""

    @abstractmethod
    def shrunk_covariance(self) -> Array:
        """The estimate of `method="shrink"`, from all the rows."""

    @abstractmethod
    def held_out(self, fold: slice) -> tuple[Array, Array]:
        """The return, in the rows of `fold`, of the weights that the other rows choose.

        It comes as a mean and a variance for each row, because gaps may hide part of it.
        """

    def minimum_variance(self) -> Slopes:
        """The least risky portfolio's weights, with their errors. Every asset must vary."""
        factor = np.asarray(np.linalg.cholesky(self.shrunk_covariance()))
        whitener = triangular.invert_lower(factor)
        spare = (self.counts - VALUES_SPENT).clip(1)
        return Slopes.of(whitener.T @ whitener, np.ones(self.assets), spare, float(spare.max()))

    def out_of_sample_volatility(self, threads: int | None) -> float:
        """Of the minimum-variance portfolio, by cross-validation over interleaved rows."""
        count = min(FOLDS, self.size)
        at_once = MOST_FOLDS_AT_ONCE if self.assets >= THREADS_FROM_ASSETS else 1

        def work(first: int) -> tuple[Array, Array]:
            with single_threaded():
                return self.held_out(slice(first, None, count))

        parts = []
        with tracked("folds", count) as advance:
            for part in ordered_map(work, range(count), min(thread_count(threads), at_once)):
                parts.append(part)
                advance(1)
        means, variances = np.hstack(parts)
        return math.sqrt(means.var(ddof=1) + variances.mean())


class CompleteMarket(Market):
    def __init__(self, returns: Array) -> None:
        super().__init__(returns)
        self.sums = RowSums.of(returns)
        self.covariance = self.sums.scatter() / (self.size - 1)

    @cached_property
    def shrinkage(self) -> tuple[Array, float]:
        return shrunk(self.covariance, self.size - 1)

    def exposure(self, weights: Array) -> Exposure:
        """The posterior under a flat prior on the mean and IW(p, S) on the covariance."""
        series, n = self.returns @ weights, self.size
        law = ReturnLaw(n, math.sqrt(n * series.var(ddof=1)), float(series.mean()), n**-0.5)
        betas = Slopes.of(self.covariance, weights, self.counts + 1, n + 1)
        return Exposure(law, betas, self.returns.mean(axis=0), self.covariance, series, np.zeros(n))

    def shrunk_covariance(self) -> Array:
        return self.shrinkage[0]

    def held_out(self, fold: slice) -> tuple[Array, Array]:
        rows = self.returns[fold]
        others = self.sums.without(rows)
        scatter, df = others.scatter(), others.size - 1
        varies = scatter.diagonal() > LEFT_BY_ROUNDING * self.sums.products.diagonal()
        weights = np.full(self.assets, math.nan)
        if varies.any():
            block = scatter if varies.all() else scatter[np.ix_(varies, varies)]
            weights[:] = 0
            weights[varies] = least_variance(shrunk(block, df, self.shrinkage[1])[0])
        return rows @ weights, np.zeros(len(rows))


class GappyMarket(Market):
    def __init__(self, returns: Array) -> None:
        super().__init__(returns)
        self.fit = shrunk_fit(GappyRows.of(returns))

    def exposure(self, weights: Array) -> Exposure:
        """The law that complete rows would give, with as many rows as the values are worth."""
        try:
            fit = unshrunk_along(self.fit, weights)
        except UnsettledError:
            raise DataError(
                "the portfolio's return never varies in the rows that show it, so its gaps cannot "
                "be filled; look for an asset that copies another, or has very few returns"
            ) from None
        mean, covariance = fit.expected_sample()
        series, hidden = fit.combination(self.returns, weights)
        variance = series.var(ddof=1) + hidden.mean()
        hidden_shares = (hidden / variance).clip(0, 1)
        # For one late asset beside one complete asset, these counts give the large-sample variances
        # of the maximum-likelihood estimates (Little and Rubin 2002, section 7.2).
        inflation = hidden_shares * self._scarcity(fit, weights)
        df = float(self.size / (1 + np.mean(inflation * (2 - hidden_shares))))
        root = math.sqrt((1 + inflation.mean()) / self.size)
        law = ReturnLaw(df, math.sqrt(df * variance), float(mean @ weights), root)
        betas = Slopes.of(covariance, weights, np.minimum(self.counts, df) + 1, df + 1)
        return Exposure(law, betas, mean, covariance, series, hidden_shares)

    def shrunk_covariance(self) -> Array:
        return self.fit.estimate()[1]

    def held_out(self, fold: slice) -> tuple[Array, Array]:
        others = GappyRows.of(np.delete(self.returns, fold, axis=0))
        if not len(chosen := others.order):
            return np.full(1, math.nan), np.zeros(1)
        _, covariance = shrunk_fit(others, self.fit.prior_rows, FOLD_TOLERANCE).estimate()
        weights = np.zeros(self.assets)
        weights[chosen] = least_variance(covariance[np.ix_(chosen, chosen)])
        return self.fit.combination(self.returns[fold], weights)

    def _scarcity(self, fit: FittedNormal, weights: Array) -> Array:
        """For each row, how rarely its missing assets are seen: all rows over those with a value.

        Where a row lacks several assets, each counts by the portfolio's variance that it hides.
        """
        order = fit.data.order
        hidden = fit.data.standard_weights(weights) ** 2 / (fit.whitener[:, 1:] ** 2).sum(axis=0)
        gaps = np.isnan(self.returns)[:, order]
        spare = (self.counts[order] - VALUES_SPENT).clip(1)
        totals, weighted = np.array([hidden, hidden * self.size / spare]) @ gaps.T
        return np.asarray(np.divide(weighted, totals, out=np.ones(self.size), where=totals > 0))


def market_of(returns: Array) -> Market:
    returns = with_cash_filled(returns[~np.isnan(returns).all(axis=1)])
    return GappyMarket(returns) if np.isnan(returns).any() else CompleteMarket(returns)


def with_cash_filled(returns: Array) -> Array:
    """A gap in a return that never changes hides nothing."""
    if not (gaps := np.isnan(returns)).any():
        return returns
    return np.where(gaps & ~varying(returns), np.fmax.reduce(returns), returns)


def varying(returns: Array) -> Mask:
    return np.asarray(np.fmax.reduce(returns) > np.fmin.reduce(returns))


def least_variance(covariance: Array) -> Array:
    weights = np.linalg.solve(covariance, np.ones(len(covariance)))
    return np.asarray(weights / weights.sum())


def kurtosis(series: Array) -> float:
    """With the usual correction for a small sample (G2 in Joanes and Gill 1998), plus 3."""
    n = len(series)
    if n < 4 or not (deviation := series.std()) > 0:
        return 3.0
    fourth = float(np.mean(np.square(np.square((series - series.mean()) / deviation))))
    return 3 + (n - 1) * ((n + 1) * fourth - 3 * (n - 1)) / ((n - 2) * (n - 3))
