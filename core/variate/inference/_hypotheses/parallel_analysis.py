"""Horn's (1965) parallel analysis, with an upper quantile in place of his mean (Glorfeld 1995)."""

import math
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from variate._random.streams import generator
from variate._support.arrays import Array
from variate._support.progress import tracked

if TYPE_CHECKING:
    from numpy.random import Generator

SEED = 1  # Fixed, so that the same table always gets the same count.
# A batch of simulated tables takes about this many multiplications, and has between so many tables.
WORK_PER_BATCH, FEWEST, MOST = 3 * 10**6, 6, 200
MOST_TABLES = 200
# Simulation stops once each comparison is this many standard errors from going the other way.
CLEAR = 5


def parallel_analysis(eigenvalues: Array, df: int, alpha: float) -> tuple[int, Array]:
    """How many of a correlation matrix's eigenvalues exceed those of noise, and those thresholds.

    A threshold is the mean of the simulated eigenvalues plus a normal quantile times their sd,
    which takes far fewer tables than their own quantile would.
    """
    dim, rank = len(eigenvalues), min(len(eigenvalues), df)
    score = -NormalDist().inv_cdf(alpha)
    batch = min(max(WORK_PER_BATCH // (dim * rank**2), FEWEST), MOST)
    rng, simulated = generator(SEED, 0), np.empty((0, rank))
    with tracked("tables of noise", MOST_TABLES) as advance:
        while True:
            simulated = np.vstack([simulated, _null_eigenvalues(rng, dim, df, batch)])
            advance(batch)
            sds = simulated.std(axis=0, ddof=1)
            thresholds = simulated.mean(axis=0) + score * sds
            gaps = eigenvalues[:rank] - thresholds
            count = int(np.argmin(np.append(gaps > 0, False)))
            errors = sds * math.sqrt((1 + score**2 / 2) / len(simulated))
            is_clear = (np.abs(gaps) > CLEAR * errors)[: count + 1].all()
            if is_clear or len(simulated) >= MOST_TABLES:
                return count, np.concatenate([thresholds, np.zeros(dim - rank)])


def _null_eigenvalues(rng: "Generator", dim: int, df: int, count: int) -> Array:
    """Of the correlations of uncorrelated normal columns, in falling order.

    Bartlett's triangle stands for the table, so the time does not grow with the rows.
    """
    rank = min(dim, df)
    found = []
    for size in [count] if count > FEWEST else [1] * count:  # Large ones would fill the memory.
        roots = np.tril(rng.standard_normal((size, dim, rank)), -1)
        roots[:, range(rank), range(rank)] = np.sqrt(
            rng.chisquare(df - np.arange(rank), (size, rank))
        )
        roots /= np.linalg.norm(roots, axis=2, keepdims=True)
        found.append(np.linalg.eigvalsh(roots.swapaxes(1, 2) @ roots)[:, ::-1])
    return np.vstack(found)
