"""The law of a sum of GARCH returns, from simulated paths.

Each shock is a function of a normal score. A path's scores are drawn given their sum, and those
sums are spread evenly and widely, so that many paths end in the tails. Each path is weighted to
make up for that. The seed is fixed, so a series always gives the same law.
"""

import math
from functools import cache

import numpy as np

from variate._random import variates
from variate._random.streams import generator
from variate._support.arrays import Array
from variate._support.progress import tracked
from variate.risk import _shocks
from variate.risk._garch import Laws, imbalance_of

PATHS = 2**14
SPREAD = 0.9  # The sums of the scores follow a logistic law of this scale, in their own sds.
SMALLEST_TAIL = 5e-5  # Beyond it too few paths end, and the law is continued as one row's is.
FINE_SCORES = np.linspace(_shocks.SCORES[0], _shocks.SCORES[-1], 4097)
GOLDEN = (math.sqrt(5) - 1) / 2  # Its multiples deal the laws evenly among the sums.


def summed_losses(
    losses: Array, laws: Laws, weights: Array, today: Array, horizon: int, paths: int = PATHS
) -> Array:
    """The quantiles of the loss over the horizon, in units of its volatility.

    `losses` has those of one row. Each path follows one of the weighted `laws` from its variance
    `today`.
    """
    mean, sd = _shocks.moments(losses)
    standard = (losses - mean) / sd
    table = np.interp(FINE_SCORES, _shocks.SCORES, standard)
    imbalance = imbalance_of(-standard * np.sqrt(_shocks.MASSES))
    chosen = np.searchsorted(weights.cumsum()[:-1], np.arange(paths) * GOLDEN % 1)
    floor, memory, after_fall, after_rise = laws.recursions(imbalance)[:, chosen]
    reaction, leverage = (after_fall + after_rise) / 2, (after_fall - after_rise) / 2

    sums, masses = _sums_of_scores(paths)
    remaining, variances, totals = sums * math.sqrt(horizon), today[chosen], np.zeros(paths)
    rng, normals, step = generator(0), np.empty(paths), FINE_SCORES[1] - FINE_SCORES[0]
    with tracked("periods", horizon) as advance:
        for rows_left in range(horizon, 0, -1):
            noise = math.sqrt(1 - 1 / rows_left) * variates.normals(rng, normals)
            scores = remaining / rows_left + noise
            remaining -= scores
            drawn = table.take((scores / step + len(table) / 2).astype(np.int64), mode="clip")
            totals += np.sqrt(variances) * drawn
            variances *= memory + drawn * (reaction * drawn + leverage * np.abs(drawn))
            variances += floor
            advance(1)
    totals /= np.sqrt(horizon * laws.mean_variances(today, horizon))[chosen]
    order = np.argsort(totals)
    below = masses[order].cumsum() - masses[order] / 2
    return _shocks.continued(totals[order], below, SMALLEST_TAIL, standard)


@cache
def _sums_of_scores(paths: int) -> tuple[Array, Array]:
    """The sums, in their own sds, and the weights that make them standard normal."""
    chances = (np.arange(paths) + 0.5) / paths
    sums = SPREAD * np.log(chances / (1 - chances))
    masses = np.exp(-(sums**2) / 2) / (chances * (1 - chances))
    return sums, masses / masses.sum()
