"""Whether the rows' tails are normal, and a p-value by resampling for when they are not."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from variate._kernels.special.normal import normal_cdf
from variate._support.arguments import whole_number
from variate._support.arrays import Array, Indices
from variate._support.blas import single_threaded
from variate._support.parallel import ordered_map, thread_count
from variate.inference._hypotheses.residuals import Residuals

KURTOSIS_LEVEL = 0.05
MOST_RESAMPLES = 10**7
# The default number of resamples falls from the first to the second as a table grows, so that in
# all they hold about VALUES_RESAMPLED numbers, which takes a few seconds.
RESAMPLES, FEWEST_RESAMPLES, VALUES_RESAMPLED = 1999, 199, 4 * 10**8
SEED = 1  # Fixed, so that a gate gives the same data the same verdict.
# Resampling stops at this many statistics above the observed one. The p-value stays valid (Besag
# and Clifford 1991), and its standard error is then a tenth of itself.
ENOUGH_EXCEEDING = 100
VALUES_PER_BLOCK = 2**17  # A block of resamples stays in the processor's cache.
FEW_VALUES = 2 * 10**6  # Resampling fewer takes about as long as starting threads.
TIE = 1e-9  # A resample can equal the data, apart from rounding.

Resample = Callable[["np.random.Generator", int], Array]  # That many resampled statistics.


class Kurtosis(NamedTuple):
    observed: float
    expected: float
    p_value: float


class Resampling(NamedTuple):
    """The caller's choices."""

    most: int
    seed: int
    threads: int

    @classmethod
    def of(cls, values: int, most: int | None, seed: int, threads: int | None) -> "Resampling":
        most = default_resamples(values) if most is None else most
        most = whole_number("`resamples`", most, 1, MOST_RESAMPLES)
        return cls(most, whole_number("`seed`", seed), thread_count(threads))


def default_resamples(values: int) -> int:
    """For a table of so many values."""
    return min(max(VALUES_RESAMPLED // max(values, 1) - 1, FEWEST_RESAMPLES), RESAMPLES)


def mardia_kurtosis(leverages: Sequence[Array], dim: int, dfs: Sequence[int]) -> Kurtosis:
    """The mean fourth power of the rows' Mahalanobis distances, pooled over independent samples.

    For normal rows each leverage is Beta(dim/2, (df - dim)/2). The mean and variance are the exact
    ones of Mardia (1974), for df + 1 rows.
    """
    rows = sum(map(len, leverages))
    observed = expected = variance = 0.0
    for leverage, df in zip(leverages, dfs, strict=True):
        share, limit = len(leverage) / rows, dim * (dim + 2)
        observed += share * df**2 * float(np.mean(leverage**2))
        expected += share * limit * df / (df + 2)
        shrink = (df - 2) * (df - dim) * (df - dim + 2) / ((df + 2) ** 2 * (df + 4) * (df + 6))
        variance += share**2 * 8 * limit * shrink
    score = abs(observed - expected) / math.sqrt(variance) if variance > 0 else 0.0
    return Kurtosis(observed, expected, 2 * normal_cdf(-score))


def resampled_p_value(
    observed: float, resample: Resample, values: int, resampling: Resampling
) -> tuple[float, int]:
    """The p-value, and how many resamples it took. One resample holds `values` numbers."""
    from variate._random.streams import generator

    size = max(min(VALUES_PER_BLOCK // values, 2 * ENOUGH_EXCEEDING), 1)

    threads = resampling.threads if values * resampling.most > FEW_VALUES else 1

    def exceeding(start: int) -> Indices:
        with single_threaded() if threads > 1 else nullcontext(), np.errstate(all="ignore"):
            statistics = resample(generator(resampling.seed, start // size), size)
        # A singular resample gives no number, and counts as beyond, which is the safe side.
        beyond = ~(statistics < observed * (1 - TIE))
        return start + 1 + np.flatnonzero(beyond[: resampling.most - start])

    places: list[int] = []
    for found in ordered_map(exceeding, range(0, resampling.most, size), threads):
        places += found.tolist()
        if len(places) >= ENOUGH_EXCEEDING:
            taken = places[ENOUGH_EXCEEDING - 1]
            return ENOUGH_EXCEEDING / taken, taken
    return (len(places) + 1) / (resampling.most + 1), resampling.most


def bootstrap(residuals: Residuals, statistics: Callable[[Array], Array]) -> Resample:
    """Resample the `statistics` of covariances, under the hypothesis that they are the identity.

    Rows are drawn from the whitened residuals, for which that holds exactly (Beran and Srivastava
    1985). A statistic grows with the kurtosis, so each is rescaled from its own to the data's.
    Without that step, heavy tails take a test at 5% to 9%.
    """

    def resample(rng: "np.random.Generator", count: int) -> Array:
        rows = len(residuals.whitened)
        drawn = residuals.whitened.take(rng.integers(rows, size=(count, residuals.df + 1)), axis=0)
        drawn -= (np.ones(residuals.df + 1) @ drawn / (residuals.df + 1))[:, None]
        stack = drawn.transpose(0, 2, 1) @ drawn
        found = statistics(stack * (rows / residuals.df))
        stack += 1e-12 * np.eye(stack.shape[1])  # A resample with repeated rows can be singular.
        leverages = np.einsum("bij,bij->bi", drawn @ np.linalg.inv(stack), drawn)
        return np.asarray(found * (kurtosis / np.mean(leverages**2, axis=1)))

    kurtosis = np.mean((residuals.leverages * residuals.df / (residuals.df + 1)) ** 2)
    return resample


def scatters(stack: Array) -> Array:
    """The sums of squares and products about the mean, of each table in a stack."""
    sums = np.ones(stack.shape[1]) @ stack
    products: Array = stack.transpose(0, 2, 1) @ stack
    products -= sums[:, :, None] * sums[:, None, :] / stack.shape[1]
    return products


def traces(stack: Array) -> Array:
    return np.asarray(np.trace(stack, axis1=1, axis2=2))


def log_determinants(stack: Array) -> Array:
    """Minus infinity for a matrix that is not positive definite."""
    signs, logs = np.linalg.slogdet(stack)
    return np.where(signs > 0, logs, -np.inf)
