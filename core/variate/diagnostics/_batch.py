"""The figures of a batch of variables, from one sort and in two arrays of working memory.

Each row of an array holds one variable's chains, end to end.
"""

import math

import numpy as np

from variate._kernels.mcmc.autocorrelation import HalfChains
from variate._kernels.mcmc.ranks import (
    assign_scores,
    drop_middle_draws,
    finish_sort,
    fold_rhats,
    tabulate_scores,
    tag_with_places,
)
from variate._support.arrays import Array, Indices

QUANTILES = {"q2_5": 0.025, "q50": 0.5, "q97_5": 0.975}
TAILS = 0.05, 0.95  # The quantiles whose effective sample sizes make the tail ESS.
FEWEST_FOR_RHAT, FEWEST_FOR_ESS = 4, 6  # Draws in a chain. Each half needs a variance, or a lag.
DIRECT_LAGS = 400  # Past this many, one Fourier transform is cheaper than summing lag by lag.
MOST_TABULATED = 2**22  # Ranks. Those further in are in the middle, where a score is cheap.
VALUES_PER_TRANSFORM = 2**18
# The columns of the figures, which are in the order of a Summary's.
MEAN, SD, LOW, MEDIAN, HIGH, MCSE, BULK, TAIL, RHAT = COLUMNS = range(9)


def score_table(chains: int, n: int) -> Array:
    """The normal scores of the ranks, which all variables of this shape share."""
    table = np.empty(min(chains * (n // 2), MOST_TABULATED))
    tabulate_scores(table, 2 * chains * (n // 2))
    return table


class Describer:
    """Describes one batch of up to `most` variables after another, on one thread."""

    def __init__(self, most: int, chains: int, n: int, scores: Array) -> None:
        self.chains, self.n, self.scores = chains, n, scores
        self.size = 2 * chains * (n // 2)  # Without the middle draws of an odd n.
        self.series = np.empty((most, chains * n))  # Whichever function of the draws is judged.
        self.order = np.empty((most, chains * n), np.int64)
        if n >= FEWEST_FOR_RHAT:
            self.halves = HalfChains(chains, n, DIRECT_LAGS)

    def figures(self, values: Array) -> Array:
        """A row for each variable, with NaN for what is undefined."""
        low, high = values.min(axis=1), values.max(axis=1)
        largest = np.maximum(-low, high)
        figures = np.full((len(values), len(COLUMNS)), np.nan)
        constant = (low == high) & (largest < np.inf)
        figures[constant, :MCSE] = low[constant, None]
        figures[constant, SD] = 0.0 if values.shape[1] > 1 else np.nan
        varying = (low < high) & (largest < np.inf)
        if not varying.all():
            values, largest = values[varying], largest[varying]
        # Squares must stay in the range of doubles. Dividing by a power of two is exact.
        extreme = (largest < 1e-100) | (largest > 1e100)
        units = np.where(extreme, 2.0 ** (np.frexp(largest)[1] - 1), 1.0)[:, None]
        if len(values):
            figures[varying] = self._varying(values / units if extreme.any() else values)
            figures[varying, :BULK] *= units
        return figures

    def mixing(self, series: Array) -> tuple[Array, Array]:
        """The split R-hat and the effective sample size of each row, which this centres.

        The size is capped at S log10 S for S draws, which steadies it for antithetic chains.
        """
        rhats, times, betweens = np.empty((3, len(series)))
        self.halves.measure(series.ravel(), rhats, times, betweens)
        for row in np.flatnonzero(times == np.inf):
            times[row] = self.halves.time_from(self._lagged_products(series[row]), betweens[row])
        if self.n < FEWEST_FOR_ESS:
            times[:] = np.nan
        return rhats, self.size / np.maximum(times, 1 / math.log10(self.size))

    def _varying(self, values: Array) -> Array:
        count, size = values.shape
        series, order = self.series[:count], self.order[:count]
        figures = np.full((count, len(COLUMNS)), np.nan)
        figures[:, MEAN] = values.sum(axis=1) / size
        np.subtract(values, figures[:, MEAN, None], out=series)
        figures[:, SD] = np.sqrt(np.einsum("ij,ij->i", series, series) / (size - 1))
        if self.n < FEWEST_FOR_RHAT:
            figures[:, LOW:MCSE] = quantiles(np.sort(values), *QUANTILES.values())
            return figures
        figures[:, MCSE] = figures[:, SD] / np.sqrt(self.mixing(series)[1])

        sort_with_order(values, series, order)
        found = quantiles(series, *QUANTILES.values(), *TAILS)
        figures[:, LOW:MCSE], limits = found[:, :3], found[:, 3:]
        figures[:, RHAT], figures[:, BULK] = self._ranked(series, order, figures[:, MEDIAN])
        lower, upper = (
            self.mixing(np.less_equal(values, limit[:, None], out=series))[1] for limit in limits.T
        )
        figures[:, TAIL] = np.minimum(lower, upper)
        return figures

    def _ranked(self, ordered: Array, order: Indices, medians: Array) -> tuple[Array, Array]:
        """R-hat and the bulk ESS. This uses up the sorted draws."""
        if self.n % 2:
            drop_middle_draws(ordered, order, self.n)
        tied = ordered[:, 1 : self.size] == ordered[:, : self.size - 1]
        # Distances from the median reveal chains that differ only in spread.
        ordered -= medians[:, None]
        distances = np.abs(ordered, out=ordered).view(np.int64)
        folded = np.empty(len(ordered))
        fold_rhats(distances, order, self.scores, self.n, np.empty(2 * self.chains), folded)
        assign_scores(order, tied.view(np.uint8), self.scores, ordered)
        rhats, sizes = self.mixing(ordered)
        return np.fmax(rhats, folded), sizes

    def _lagged_products(self, centred: Array) -> Array:
        """Σ x[i] x[i + lag] over the half chains, at every lag."""
        length = self.n // 2
        unit = 1 << max(length.bit_length() - 3, 0)
        padded = math.ceil(2 * length / unit) * unit  # At most 16 times a power of two.
        chains = centred.reshape(self.chains, self.n)
        power, step = np.zeros(padded // 2 + 1), math.ceil(VALUES_PER_TRANSFORM / padded)
        for halves in (chains[:, :length], chains[:, -length:]):
            for first in range(0, self.chains, step):
                parts = np.fft.rfft(halves[first : first + step], padded).view(float)
                squares = np.einsum("ij,ij->j", parts, parts)
                power += squares[::2] + squares[1::2]
        return np.fft.irfft(power)


def sort_with_order(values: Array, ordered: Array, order: Indices) -> None:
    """Put the sorted values in `ordered`, and the place that each came from in `order`.

    NumPy sorts several times faster than it argsorts. So each place rides in the last bits of its
    value, and the few values that this leaves out of order are put right afterwards.
    """
    last_bits = (1 << values.shape[1].bit_length()) - 1
    keys = order.view(float)
    tag_with_places(values, last_bits, keys)
    keys.sort()
    if not finish_sort(values, last_bits, order, ordered):
        order[:] = values.argsort()
        finish_sort(values, last_bits, order, ordered)


def quantiles(ordered: Array, *probabilities: float) -> Array:
    """A column for each, interpolated between order statistics as R and NumPy do by default."""
    shares, ranks = np.modf(1 + (ordered.shape[1] - 1) * np.array(probabilities))
    low, high = ordered[:, ranks.astype(int) - 1], ordered[:, ranks.astype(int)]
    return np.where(low == high, low, (1 - shares) * low + shares * high)
