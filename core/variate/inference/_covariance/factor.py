"""A one-factor model of rows with gaps, towards which their covariance is shrunk."""

import numpy as np

from variate._support.arrays import Array
from variate.inference._covariance.gaps import GappyRows
from variate.inference._covariance.shrinkage import OneFactor

MOST_STEPS, TOLERANCE = 50, 1e-4  # On the loadings. A target needs no more precision.


def fit_one_factor(data: GappyRows) -> tuple[Array, OneFactor]:
    """The mean and covariance of the standard scores, by EM for factor analysis.

    Each step estimates the factor in every row, and regresses each column on it in the rows that
    have that column (Rubin and Thayer 1982). Gaps are passed over, so a short column converges as
    fast as a long one.
    """
    values, seen = data.rows[:, 1:], 1.0 - data.gaps[:, 1:]
    counts, complete = data.counts[data.order], data.complete_products
    mean, loadings, noise = np.zeros(len(counts)), np.full(len(counts), 0.5), np.ones(len(counts))
    for _ in range(MOST_STEPS):
        pulls = loadings / noise
        # The factor's mean and mean square in each incomplete row.
        variances = 1 / (1 + seen @ (pulls * loadings))
        factors = variances * (values @ pulls - seen @ (pulls * mean))
        squares = factors**2 + variances
        # In the complete rows it is one linear function, so their sums are enough.
        variance = 1 / (1 + pulls @ loadings)
        function = variance * np.append(-pulls @ mean, pulls)
        sums = complete @ function
        square_sum = function @ sums + complete[0, 0] * variance

        levels = (sums[0] + factors @ seen) / counts
        covariances = (sums[1:] + factors @ values) / counts
        slopes = covariances / ((square_sum + squares @ seen) / counts - levels**2)
        # One more row, in which the factor explains nothing, keeps a short column's noise positive.
        noise = (counts * (1 - slopes * covariances) + 1) / (counts - 1)

        # Giving the factor mean 0 and variance 1 again spares hundreds of steps.
        level = (sums[0] + factors.sum()) / data.size
        spread = np.sqrt((square_sum + squares.sum()) / data.size - level**2)
        mean, loadings, previous = slopes * (level - levels), slopes * spread, loadings
        if np.abs(loadings - previous).max() < TOLERANCE:
            break
    return mean, OneFactor(loadings, noise)
