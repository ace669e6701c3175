"""A normal law for rows with gaps, by the EM algorithm (Dempster, Laird and Rubin 1977)."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate.inference._covariance.factor import fit_one_factor
from variate.inference._covariance.fixed_point import Progress, UnsettledError, fixed_point
from variate.inference._covariance.gaps import TIER_RATIO, GappyRows, Tier
from variate.inference._covariance.shrinkage import MOST_PRIOR_ROWS_PER_COLUMN, likeliest_prior_rows

LIKELIHOOD_TOLERANCE = 1e-13
SHRINKAGE_TOLERANCE = 1e-6  # Far below the sampling error of any table that fits in memory.
# Of a column's variance, given the columns before it. Below this the estimate is collapsing.
LEAST_RESIDUAL = 1e-11
FEWEST_FOR_A_REGRESSION = 10  # Values, for a mean and two slopes.
SAME_DIRECTION = 1e-9


class FittedNormal(NamedTuple):
    """A law for the standard scores of `data`, shrunk towards a `target` worth `prior_rows`."""

    data: GappyRows
    whitener: Array
    factor: Array  # The whitener's inverse: the mean, beside the covariance's lower factor.
    target: Array
    prior_rows: float

    def estimate(self) -> tuple[Array, Array]:
        """The mean and covariance, in the data's units."""
        return self.data.in_data_units(self.factor[1:, 0], triangular.gram(self.factor[1:, 1:]))

    def expected_sample(self) -> tuple[Array, Array]:
        """What the law expects the sample mean and covariance to be, were no value missing."""
        covariance = triangular.gram(self.factor[1:, 1:])
        # The estimate is the weighted mean of that covariance and the target.
        covariance += self.prior_rows / (self.data.size - 1) * (covariance - self.target)
        return self.data.in_data_units(self.factor[1:, 0], covariance)

    def combination(self, table: Array, weights: Array) -> tuple[Array, Array]:
        """The mean and variance of row · weights, given the values in each row of `table`."""
        return self.data.combination(table, weights, self.whitener, self.factor)


def maximum_likelihood(data: GappyRows, progress: Progress | None = None) -> FittedNormal:
    """Raises UnsettledError if the likelihood grows without bound."""
    tiers, dim = data.tiers(), len(data.order)
    no_prior = np.zeros((dim, dim))

    def step(whitener: Array) -> Array:
        return _maximise(_expect(tiers, whitener), no_prior, 0)

    whitener = fixed_point(step, np.eye(1 + dim), LIKELIHOOD_TOLERANCE, progress)
    return FittedNormal(data, whitener, triangular.invert_lower(whitener), no_prior, 0.0)


def shrunk_fit(
    data: GappyRows,
    prior_rows: float | None = None,
    tolerance: float = SHRINKAGE_TOLERANCE,
    progress: Progress | None = None,
) -> FittedNormal:
    """Shrink towards one factor, whose worth in rows the data choose unless it is given."""
    mean, one_factor = fit_one_factor(data)
    tiers, target = data.tiers(), one_factor.matrix()
    worth = prior_rows or 0.0

    def step(whitener: Array) -> Array:
        nonlocal worth
        sums = _expect(tiers, whitener)
        if prior_rows is None:
            # The largest block of values says most about how well one factor fits.
            products = max(sums, key=lambda block: block[0, 0] * (len(block) - 1))
            size, totals = round(products[0, 0]), products[1:, 0]
            covariance = (products[1:, 1:] - np.outer(totals, totals) / size) / (size - 1)
            worth = likeliest_prior_rows(one_factor, covariance, size - 1)
        return _maximise(sums, worth * target, worth - 1, least_residual=0)

    start = np.eye(1 + len(mean))
    start[1:] = np.column_stack([mean, np.linalg.cholesky(target)])
    whitener = fixed_point(step, triangular.invert_lower(start), tolerance, progress)
    return FittedNormal(data, whitener, triangular.invert_lower(whitener), target, worth)


def unshrunk_along(fit: FittedNormal, weights: Array) -> FittedNormal:
    """Refit, so that the variance of row · weights comes from the data alone.

    Raises UnsettledError if the data make that variance zero.
    """
    along = fit.data.standard_weights(weights)
    if (parts := _regression_parts(fit, along)) is not None:
        # A short column's noisy slopes on all the other columns would add to the variance, so the
        # prior holds them as firmly as it ever may.
        firm = fit._replace(prior_rows=MOST_PRIOR_ROWS_PER_COLUMN * len(along))
        with suppress(UnsettledError):  # The parts may be collinear although their sum varies.
            return _free_of_prior(firm, parts)
    return _free_of_prior(fit, along[None])


def _regression_parts(fit: FittedNormal, along: Array) -> Array | None:
    """A combination's part in the short columns, the rest, and the target's guess at the first.

    With these free of the prior, the short part is regressed on the other two by plain least
    squares. Otherwise a hedge that one factor cannot see would seem riskier than it is.
    """
    counts = fit.data.counts[fit.data.order]
    long = np.count_nonzero(counts >= TIER_RATIO * counts[0])
    if not along[long:].any() or counts[along != 0].min() < FEWEST_FOR_A_REGRESSION:
        return None
    parts = np.zeros((3, len(along)))
    parts[0, long:], parts[1, :long] = along[long:], along[:long]
    parts[2, :long] = np.linalg.solve(fit.target[:long, :long], fit.target[:long] @ parts[0])
    return parts[parts.any(axis=1)]


def _free_of_prior(fit: FittedNormal, combinations: Array) -> FittedNormal:
    """At each step, make the target agree with the estimate on the combinations' covariance."""
    tiers = fit.data.tiers()
    along = combinations / np.linalg.norm(combinations, axis=1, keepdims=True)
    image = along @ fit.target
    prior_covariance = image @ along.T
    slopes = np.linalg.lstsq(prior_covariance, image, rcond=SAME_DIRECTION)[0]

    def target(whitener: Array) -> Array:
        shocks = along @ triangular.invert_lower(whitener[1:, 1:])
        return np.asarray(fit.target + slopes.T @ (shocks @ shocks.T - prior_covariance) @ slopes)

    def step(whitener: Array) -> Array:
        prior = fit.prior_rows * target(whitener)
        return _maximise(_expect(tiers, whitener), prior, fit.prior_rows - 1)

    whitener = fixed_point(step, fit.whitener, SHRINKAGE_TOLERANCE)
    factor = triangular.invert_lower(whitener)
    return fit._replace(whitener=whitener, factor=factor, target=target(whitener))


def _expect(tiers: Sequence[Tier], whitener: Array) -> list[Array]:
    """For each tier, the widest first, Σ row row' over all the rows that reach it."""
    sums: list[Array] = []
    for tier in reversed(tiers):
        products = tier.expected_products(whitener)
        if sums:
            products += sums[-1][: len(products), : len(products)]
        sums.append(products)
    return sums


def _maximise(
    sums: Sequence[Array],
    prior_products: Array,
    more_rows: float,
    least_residual: float = LEAST_RESIDUAL,
) -> Array:
    """The M step. Row j of an inverse Cholesky factor regresses column j on those before it."""
    whitener = np.zeros_like(sums[0])
    for products in sums:
        width = len(products)
        total = products.copy()
        total[1:, 1:] += prior_products[: width - 1, : width - 1]
        low = triangular.cholesky(total / (products[0, 0] + more_rows))
        if low is None or low.diagonal().min() ** 2 < least_residual:
            raise UnsettledError
        # A narrower tier has more rows, and replaces the regressions that it holds.
        whitener[:width, :width] = triangular.invert_lower(low)
    whitener[0, 0] = 1
    return whitener
