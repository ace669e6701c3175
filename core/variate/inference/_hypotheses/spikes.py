"""How many principal components stand above noise.

Component k + 1 is tested against the largest eigenvalue of a white Wishart matrix, once k are
taken out. That law needs noise of one size in every row and column, so both are first rescaled by
their residuals. Without the rows' step, heavy tails alone would pass for components.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._support.arguments import probability
from variate._support.arrays import Array
from variate._support.progress import tracked
from variate.inference._hypotheses.parallel_analysis import parallel_analysis
from variate.inference._hypotheses.residuals import offsets
from variate.inference._hypotheses.results import SpikeStep, SpikesTest
from variate.inference._hypotheses.samples import ObservedSample, sample_of
from variate.tables import Choices, DataError, check_rank, to_paste
from variate.univariate.maxeig import maxeig

# Rescaling moves the components, and so the residuals. It is repeated until the columns' noise is
# even to within its sampling error, which for a table of few columns can take this many rounds.
MOST_RESCALINGS = 12
# Eigenvalues come from squares of the data, so a residual this small is rounding.
LEAST_RESIDUAL = 1e-6
# With so many rows and columns, rescaling is slow, and is not repeated for an obvious component.
LARGE = 100


def spikes_test(
    data: Any, *, alpha: float = 0.05, total: int | None = None, **choices: Unpack[Choices]
) -> SpikesTest:
    """Count the principal components that stand above noise.

    The components are tested in turn, until one is not significant. With more rows, slighter ones
    are found, so see their `shares` of the variance, and the `parallel_count`, to judge how many
    matter. Nothing depends on the columns' units, and there may be more columns than rows.

    Parameters
    ----------
    data : array_like or data frame
        A row for each observation. A row with a missing value is left out.
    alpha : float
        The level of each step, and of parallel analysis.
    total : int, optional
        If `data` is a covariance or correlation matrix, the number of rows that it came from.
    **choices
        See `variate.tables.Choices`.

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
    alpha = probability("`alpha`", alpha)
    sample = sample_of(data, choices, total=total, needs_variances=False)
    sample.require_columns(2, "a count of components")
    table, df = _standardised(sample), sample.rows - 1
    rank = min(sample.dim, df)
    eigenvalues = np.zeros(sample.dim)
    eigenvalues[:rank] = _eigenvalues(table)[:rank]
    steps, evened = _steps(table, sample, math.log(alpha))
    count = sum(step.log_p_value < math.log(alpha) for step in steps)
    parallel_count, parallel_eigenvalues = parallel_analysis(eigenvalues, df, alpha)
    last = steps[-1]
    noise_level = evened.spectrum[last.component - 1 :].sum() / last.dim
    uneven = (
        f"the columns' noise did not become even for component {last.component}, so its p-value is "
        "rough; that is usual when few columns are left"
    )
    noise = "noise that is uncorrelated between the columns"
    return SpikesTest(
        hypothesis="no component stands above the noise",
        count=count,
        alpha=alpha,
        statistic=steps[0].statistic,
        p_value=steps[0].p_value,
        log_p_value=steps[0].log_p_value,
        steps=tuple(steps),
        eigenvalues=eigenvalues,
        eigenvalues_over_noise=evened.spectrum / noise_level,
        shares=eigenvalues / sample.dim,
        parallel_count=parallel_count,
        parallel_eigenvalues=parallel_eigenvalues,
        assumes=f"independent {'normal rows' if sample.totals else 'rows'}, and {noise}",
        caveats=() if evened.is_even else (uneven,),
        **sample.description,
    )


class _Evened(NamedTuple):
    table: Array
    spectrum: Array  # Its squared singular values.
    is_even: bool


def _standardised(sample: ObservedSample) -> Array:
    """Centred columns of length 1. Only with enough rows can they be checked for their rank."""
    sample.require_rows(3)
    table = sample.residuals().centred if sample.rows > sample.dim else sample.deviations()[0]
    lengths = np.linalg.norm(table, axis=0)
    least = int(lengths.argmin())
    check_rank(np.full((1, 1), lengths[least]), [sample.labels[least]], offsets(table[:, :1]))
    return np.asarray(table / lengths)


def _steps(
    table: Array, sample: ObservedSample, log_alpha: float
) -> tuple[list[SpikeStep], _Evened]:
    """Up to the first that is not significant; and the table that the last one tested."""
    most = min(sample.dim, sample.rows - 1) - 1
    steps: list[SpikeStep] = []
    with tracked("components", None) as advance:
        while True:
            taken = len(steps)
            evened = _evened(table, taken, sample)
            steps.append(_step(evened.spectrum, taken, sample))
            if steps[-1].log_p_value >= log_alpha or len(steps) == most:
                return steps, evened
            if most >= LARGE:
                steps += _obvious_steps(evened, range(taken + 1, most - 1), sample, log_alpha)
            advance(len(steps) - taken)


def _step(
    spectrum: Array, taken: int, sample: ObservedSample, unevenness: float = 1.0
) -> SpikeStep:
    """The test of the component after those `taken`."""
    dim, df = sample.dim - taken, sample.rows - 1 - taken
    statistic = float(dim * df * spectrum[taken] / spectrum[taken:].sum()) / unevenness
    log_p = maxeig.sf(statistic, dim, df, log=True)
    return SpikeStep(taken + 1, statistic, dim, df, math.exp(log_p), log_p)


def _obvious_steps(
    evened: _Evened, later: range, sample: ObservedSample, log_alpha: float
) -> Iterator[SpikeStep]:
    """The next components, while they would be significant however the table were rescaled.

    Uneven noise has no larger an eigenvalue than if all were like its noisiest row and column. So
    each statistic is divided by how far those exceed the mean, and errs on the safe side.
    """
    table, spectrum = evened.table, evened.spectrum
    if not later or _step(spectrum, later[0], sample).log_p_value >= log_alpha:
        return
    vectors = np.linalg.eigh(_smaller_gram(table)).eigenvectors[:, ::-1][:, : later[-1]]
    long = table if len(table) >= table.shape[1] else table.T
    sides = [(long @ vectors) ** 2 / spectrum[: later[-1]], vectors**2]
    totals = [_row_squares(long), _row_squares(long.T)]
    if sample.totals:  # The rows of a matrix's root are not observations.
        sides, totals = sides[1:], totals[1:]
    for taken in later:
        unevenness = 1.0
        for squares, total in zip(sides, totals, strict=True):
            residuals = total - squares[:, :taken] @ spectrum[:taken]
            if (residuals <= LEAST_RESIDUAL * total).any():
                return
            noise = residuals / (1 - squares[:, :taken].sum(axis=1))
            unevenness *= noise.max() / noise.mean()
        step = _step(spectrum, taken, sample, unevenness)
        if step.log_p_value >= log_alpha:
            return
        yield step


def _evened(table: Array, taken: int, sample: ObservedSample) -> _Evened:
    """The table with each row, and then each column, divided by the size of its noise."""
    ones = np.ones((len(table), 1))  # The intercept's column, which is rescaled with the rows.
    for _ in range(MOST_RESCALINGS):
        if not sample.totals:
            noise = _row_noise(table, taken)
            # A row at the mean has no noise to measure, and adds nothing whatever its divisor.
            divisors = np.maximum(noise, LEAST_RESIDUAL * noise.max())[:, None]
            table, ones = table / divisors, ones / divisors
            # Centre again, or one wild row, through the mean, would be a part of every other.
            ones /= np.linalg.norm(ones)
            table -= ones @ (ones.T @ table)
        noise = _row_noise(table.T, taken)
        if (is_determined := noise <= LEAST_RESIDUAL * np.linalg.norm(table, axis=0)).any():
            column = sample.labels[is_determined.argmax()]
            raise DataError(
                f"the column {column} has no noise of its own, as other columns determine it; add "
                f"{to_paste('exclude', [column])}, or leave out any rows that repeat"
            )
        table = table / noise
        if is_even := noise.std() < noise.mean() / math.sqrt(2 * sample.rows):
            break
    return _Evened(table, _eigenvalues(table)[: sample.rows - 1], bool(is_even))


def _smaller_gram(table: Array) -> Array:
    return table.T @ table if len(table) >= table.shape[1] else table @ table.T


def _eigenvalues(table: Array) -> Array:
    """The squared singular values, in falling order."""
    return np.linalg.eigvalsh(_smaller_gram(table))[::-1].clip(min=0)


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
