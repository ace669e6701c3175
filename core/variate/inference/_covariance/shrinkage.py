"""Pulling a noisy covariance towards a simple one, by as much as the data call for."""

import math
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.inference._covariance.sums import RowSums

# The target is fitted to the same rows, so the likelihood overrates it. These caps on its worth,
# for each degree of freedom and for each column, did best on simulated markets.
MOST_PRIOR_ROWS_PER_DF, MOST_PRIOR_ROWS_PER_COLUMN = 3, 10
LEAST_NOISE = 1e-6  # Of a column's variance. It keeps the target positive definite.
POWER_STEPS, POWER_TOLERANCE = 100, 1e-10
GRID = np.linspace(0, 1, 24)  # A search on it, and again within one step, gives four digits.
MOST_COLUMNS_TO_SQUARE = 64  # Up to here, squaring a matrix costs about one power step.


class OneFactor(NamedTuple):
    """The covariance of columns that share one factor: loadings loadings' + diag(noise)."""

    loadings: Array
    noise: Array

    def matrix(self) -> Array:
        matrix = np.outer(self.loadings, self.loadings)
        np.fill_diagonal(matrix, self.loadings**2 + self.noise)
        return matrix

    def relative_eigenvalues(self, matrix: Array) -> Array:
        """Those of target⁻¹ matrix. A smaller `matrix` belongs to the leading columns."""
        deviations = np.sqrt(self.noise[: len(matrix)])
        direction = self.loadings[: len(matrix)] / deviations
        whitened = matrix / np.outer(deviations, deviations)
        # The target is now I + u u', whose inverse square root is I - step u u'.
        root = math.sqrt(1 + direction @ direction)
        step = 1 / (root * (1 + root))
        image = step * whitened @ direction
        cross = np.outer(image - step / 2 * (image @ direction) * direction, direction)
        whitened -= cross
        whitened -= cross.T
        return np.asarray(np.linalg.eigvalsh(whitened).clip(0))


def shrunk(covariance: Array, df: int, prior_rows: float | None = None) -> tuple[Array, float]:
    """The estimate, and the rows that its target is worth, which by default the data choose.

    The target has the same variances, and the correlations of the first principal component
    (Ledoit and Wolf 2003). Every variance must be positive.
    """
    deviations = np.sqrt(covariance.diagonal())
    units = np.outer(deviations, deviations)
    correlation = covariance / units
    target = _principal_factor(correlation)
    if prior_rows is None:
        prior_rows = likeliest_prior_rows(target, correlation, df)
    estimate = target.matrix()
    estimate -= correlation
    estimate *= prior_rows / (df + prior_rows)
    estimate *= units
    np.fill_diagonal(estimate, 0)
    estimate += covariance
    return estimate, prior_rows


def likeliest_prior_rows(target: OneFactor, covariance: Array, df: int) -> float:
    """The k that maximises the marginal likelihood under the prior IW(k + p + 1, k target).

    That prior has the target as its mean, and its posterior mean weighs the target as k rows of
    data (Chen 1979).
    """
    dim = len(covariance)
    roots = df * target.relative_eigenvalues(covariance)
    halves = (dim + 1 - np.arange(dim)) / 2

    def slopes(k: Array) -> Array:
        """Twice the derivative of the log likelihood, at each of a column of k."""
        gammas = _digamma(halves + (k + df) / 2) - _digamma(halves + k / 2)
        shares = (k + dim + 1 + df) * roots / (k + roots)
        return np.asarray((gammas - np.log1p(roots / k) + (shares - df) / k).sum(axis=1))

    # Narrow down where the slope turns negative, on a coarse grid and then on a fine one.
    low = 1.0
    high = min(MOST_PRIOR_ROWS_PER_DF * df, MOST_PRIOR_ROWS_PER_COLUMN * len(target.noise))
    for _ in range(2):
        grid = low * (high / low) ** GRID
        found = slopes(grid[:, None])
        if found[-1] >= 0 or found[0] <= 0:
            return float(high if found[-1] >= 0 else low)
        turn = (found <= 0).argmax()
        low, high = grid[turn - 1 : turn + 1]
    return float(np.interp(0, -found[turn - 1 : turn + 1], (low, high)))


def ledoit_wolf(sums: RowSums) -> tuple[Array, float]:
    """The estimate, and the weight of its target, a multiple of the identity.

    Ledoit and Wolf (2004), "A well-conditioned estimator for large-dimensional covariance
    matrices", lemmas 3.2 to 3.4.
    """
    size, _, _, scatter, _, fourth = sums.shifted(-sums.totals / sums.size)
    estimate = scatter / size
    noise = (fourth / size - np.vdot(estimate, estimate)) / size
    level, diagonal = estimate.trace() / len(estimate), np.diag_indices_from(estimate)
    departure = estimate.copy()
    departure[diagonal] -= level
    distance = np.vdot(departure, departure)
    weight = float(np.clip(noise / distance, 0, 1)) if distance else 0.0
    estimate *= 1 - weight
    estimate[diagonal] += weight * level
    return estimate, weight


def _principal_factor(correlation: Array) -> OneFactor:
    """The first component, less the mean of the other eigenvalues, which noise adds to it."""
    dim = len(correlation)
    # Power iteration is slow only if the second eigenvalue is near the first, and then any mixture
    # of their vectors makes as good a target.
    vector = correlation[np.einsum("ij,ij->i", correlation, correlation).argmax()]
    steps_at_once = 16 if dim <= MOST_COLUMNS_TO_SQUARE else 1
    stepper = np.linalg.matrix_power(correlation, steps_at_once)
    for _ in range(POWER_STEPS):
        image = stepper @ vector
        vector, previous = image / math.sqrt(image @ image), vector
        if np.abs(vector - previous).max() < POWER_TOLERANCE:
            break
    largest = vector @ correlation @ vector
    strength = max(largest - (dim - largest) / max(dim - 1, 1), 0)
    limit = math.sqrt(1 - LEAST_NOISE)
    loadings = (math.sqrt(strength) * vector).clip(-limit, limit)
    return OneFactor(loadings, 1 - loadings**2)


def _digamma(x: Array) -> Array:
    """Within 5e-4 from 1.5 up and 1e-6 from 10 up, which is ample for choosing a weight."""
    return np.asarray(np.log(x + 0.5) + 1 / (24 * (x + 0.5) ** 2) - 1 / x)
