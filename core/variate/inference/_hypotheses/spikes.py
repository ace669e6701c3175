"""How many principal components stand above noise.

Component k + 1 is tested against the largest eigenvalue of a white Wishart matrix, once k are
taken out. That law needs noise of one size in every row and column, so both are first rescaled by
their residuals. Without the rows' step, heavy tails alone would pass for components.
"""

import math
from numbers import Real
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate.inference._hypotheses.observations import observations
from variate.inference._hypotheses.results import SpikeStep, SpikesTest
from variate.univariate.maxeig import maxeig

# Rescaling moves the components, and so the residuals. It is repeated until the columns' noise is
# even to within its sampling error, which for a table of few columns can take this many rounds.
MOST_RESCALINGS = 12
# Eigenvalues come from squares of the data, so a residual this small is rounding.
LEAST_RESIDUAL = 1e-6


def spikes_test(data: Any, *, alpha: float = 0.05) -> SpikesTest:
    """Count the principal components that stand above noise.

    The components are tested in turn, until one is not significant. The rule is conservative, does
    not depend on the columns' units, and allows more columns than rows.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    alpha : float
        The level of each step, which bounds the chance of counting a component too many.

    Returns
    -------
    SpikesTest

    Examples
    --------
    >>> import numpy as np
    >>> from variate.inference import spikes_test
    >>> rng = np.random.default_rng(1)
    >>> factors = rng.normal(size=(200, 2)) @ rng.normal(size=(2, 30))
    >>> spikes_test(factors + rng.normal(size=(200, 30))).count
    2
    """
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise InputError(f"`alpha` must lie strictly between 0 and 1, not {alpha!r}")
    sample = observations(data)
    sample.require_columns(2, "a count of components")
    table, df = sample.standardised(), sample.rows - 1
    eigenvalues = np.zeros(sample.dim)
    eigenvalues[: min(sample.dim, df)] = _eigenvalues(table)[: min(sample.dim, df)]
    steps: list[SpikeStep] = []
    count = 0
    for taken in range(min(sample.dim, df) - 1):
        step, spectrum = _step(table, sample.labels, taken)
        steps.append(step)
        if step.log_p_value >= math.log(alpha):
            break
        count += 1
    return SpikesTest(
        "no component stands above the noise",
        count,
        alpha,
        steps[0].statistic,
        steps[0].p_value,
        steps[0].log_p_value,
        tuple(steps),
        eigenvalues,
        spectrum / step.df,
        sample.rows,
        sample.left_out,
    )


def _step(table: Array, labels: tuple[str, ...], taken: int) -> tuple[SpikeStep, Array]:
    """The test of the component after those `taken`, and the eigenvalues on the test's scale."""
    dim, df = len(labels) - taken, len(table) - 1 - taken
    spectrum = _eigenvalues(_evened(table, taken, labels))[: taken + min(dim, df)]
    spectrum *= dim * df / spectrum[taken:].sum()
    statistic = float(spectrum[taken])
    log_p = maxeig.sf(statistic, dim, df, log=True)
    return SpikeStep(taken + 1, statistic, dim, df, math.exp(log_p), log_p), spectrum


def _smaller_gram(table: Array) -> Array:
    return table.T @ table if len(table) >= table.shape[1] else table @ table.T


def _eigenvalues(table: Array) -> Array:
    """The squared singular values, in falling order."""
    return np.linalg.eigvalsh(_smaller_gram(table))[::-1].clip(min=0)


def _evened(table: Array, taken: int, labels: tuple[str, ...]) -> Array:
    """The table with each row, and then each column, divided by the size of its noise."""
    ones = np.ones((len(table), 1))  # The intercept's column, which is rescaled with the rows.
    for _ in range(MOST_RESCALINGS):
        noise = _row_noise(table, taken)
        # A row at the mean has no noise to measure, and adds nothing whatever it is divided by.
        divisors = np.maximum(noise, LEAST_RESIDUAL * noise.max())[:, None]
        table, ones = table / divisors, ones / divisors
        # Centre again, or one wild row, through the mean, would be a part of every other.
        ones /= np.linalg.norm(ones)
        table -= ones @ (ones.T @ table)
        noise = _row_noise(table.T, taken)
        for column in np.flatnonzero(noise <= LEAST_RESIDUAL * np.linalg.norm(table, axis=0))[:1]:
            raise InputError(
                f"the column {labels[column]} has no noise of its own, as other columns determine "
                "it; leave it out, or any rows that repeat"
            )
        table = table / noise
        if noise.std() < noise.mean() / math.sqrt(2 * len(table)):
            break
    return table


def _row_noise(table: Array, taken: int) -> Array:
    """Each row's residual norm after `taken` components, over √(1 - its leverage)."""
    if not taken:
        return np.sqrt(_row_squares(table))
    squares, vectors = np.linalg.eigh(_smaller_gram(table))
    scores = vectors[:, -taken:]
    if len(table) >= table.shape[1]:
        scores = table @ scores / np.sqrt(squares[-taken:])
    residuals = table - scores @ (scores.T @ table)
    freedom = (1 - _row_squares(scores)).clip(min=LEAST_RESIDUAL)
    return np.asarray(np.sqrt(_row_squares(residuals) / freedom))


def _row_squares(table: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", table, table))
