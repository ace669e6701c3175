"""Whether the rows' tails are normal, and a p-value by resampling for when they are not."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from variate._kernels.special.normal import normal_cdf
from variate._support.arguments import probability, whole_number
from variate._support.arrays import Array, Indices
from variate._support.blas import single_threaded
from variate._support.parallel import ordered_map, thread_count
from variate._support.progress import tracked

KURTOSIS_LEVEL = 0.05
MOST_RESAMPLES = 10**7
# The default number of resamples falls from the first to the second as a table grows, so that in
# all they hold about VALUES_RESAMPLED numbers, which takes a few seconds.
RESAMPLES, FEWEST_RESAMPLES, VALUES_RESAMPLED = 1999, 199, 4 * 10**8
MARGIN = 10  # A level is to be this many times the least p-value that resampling can give.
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
    """The caller's choices, for a table of so many `values`."""

    most: int
    seed: int
    threads: int

    @classmethod
    def of(cls, values: int, most: int | None, seed: int, threads: int | None) -> "Resampling":
        if most is None:
            most = min(max(VALUES_RESAMPLED // max(values, 1) - 1, FEWEST_RESAMPLES), RESAMPLES)
        most = whole_number("`resamples`", most, 1, MOST_RESAMPLES)
        return cls(most, whole_number("`seed`", seed), thread_count(threads))


def resamples_to_reach(level: float) -> int | None:
    """How many resamples a covariance test needs, for its p-value to be compared with a level.

    Parameters
    ----------
    level : float
        The significance level.

    Returns
    -------
    int or None
        The value for `resamples`. It is None if the default is enough.

    Examples
    --------
    >>> from variate.inference import resamples_to_reach
    >>> resamples_to_reach(0.05), resamples_to_reach(0.001)
    (None, 9999)
    """
    enough = math.ceil(min(MARGIN / probability("`level`", level) - 1, MOST_RESAMPLES))
    return None if enough <= FEWEST_RESAMPLES else max(enough, RESAMPLES)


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
    with tracked("resamples", resampling.most) as advance:
        for found in ordered_map(exceeding, range(0, resampling.most, size), threads):
            advance(size)
            places += found.tolist()
            if len(places) >= ENOUGH_EXCEEDING:
                taken = places[ENOUGH_EXCEEDING - 1]
                return ENOUGH_EXCEEDING / taken, taken
    return (len(places) + 1) / (resampling.most + 1), resampling.most
