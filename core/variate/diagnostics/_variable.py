"""The figures of one variable's draws, from one sort and in two arrays of working memory."""

import math

import numpy as np

from variate._kernels.mcmc.autocorrelation import HalfChains
from variate._kernels.mcmc.ranks import (
    assign_scores,
    drop_middle_draws,
    finish_sort,
    folded_rhat,
    tabulate_scores,
    tag_with_places,
)
from variate._support.arrays import Array, Indices

QUANTILES = {"q2_5": 0.025, "q50": 0.5, "q97_5": 0.975}
TAILS = 0.05, 0.95  # The quantiles whose effective sample sizes make the tail ESS.
FEWEST_DRAWS = 4  # Each half of a chain needs a variance.
DIRECT_LAGS = 400  # Past this many, one Fourier transform is cheaper than summing lag by lag.


def score_table(chains: int, n: int) -> Array:
    """The normal scores of the ranks, which all variables of this shape share."""
    table = np.empty(chains * (n // 2))
    tabulate_scores(table)
    return table


class Describer:
    """Describes draws of shape (chains, n), one variable after another on one thread."""

    def __init__(self, chains: int, n: int, scores: Array) -> None:
        self.chains, self.n, self.scores = chains, n, scores
        self.series = np.empty(chains * n)  # Whatever function of the draws is being judged.
        self.order = np.empty(chains * n, np.int64)
        if n >= FEWEST_DRAWS:
            self.halves = HalfChains(self.series, chains, DIRECT_LAGS)

    def figures(self, draws: Array) -> list[float]:
        """The numbers of a `Summary`, as far as they are defined."""
        values = draws.ravel()
        low, high = float(values.min()), float(values.max())
        if not (math.isfinite(low) and math.isfinite(high)):
            return []
        if low == high:
            return [low, 0.0 if draws.size > 1 else math.nan, low, low, low]
        largest = max(-low, high)
        if 1e-100 < largest < 1e100:
            return self._varying(values)
        # Squares would leave the range of doubles. Dividing by a power of two is exact.
        unit = 2.0 ** (math.frexp(largest)[1] - 1)
        figures = self._varying(values / unit)
        return [figure * unit for figure in figures[:6]] + figures[6:]

    def basic_rhat(self, draws: Array) -> float:
        self.series[:] = draws.ravel()
        self.halves.centre()
        return self.halves.rhat()

    def _varying(self, values: Array) -> list[float]:
        series = self.series
        mean = float(values.sum()) / len(values)
        np.subtract(values, mean, out=series)
        sd = math.sqrt(np.einsum("i,i", series, series) / (len(values) - 1))
        if self.n < FEWEST_DRAWS:
            ordered = np.sort(values)
            return [mean, sd, *(quantile(ordered, share) for share in QUANTILES.values())]
        mcse = sd / math.sqrt(self._effective_size())

        sort_with_order(values, series, self.order)
        low, median, high = (quantile(series, share) for share in QUANTILES.values())
        limits = [quantile(series, share) for share in TAILS]
        bulk_size, rhat = self._rank_normalised(median)
        tail_sizes = []
        for limit in limits:
            np.less_equal(values, limit, out=series)
            tail_sizes.append(self._effective_size())
        tail_size = math.nan if math.isnan(sum(tail_sizes)) else min(tail_sizes)
        return [mean, sd, low, median, high, mcse, bulk_size, tail_size, rhat]

    def _rank_normalised(self, median: float) -> tuple[float, float]:
        """The bulk ESS and R-hat, when `series` holds the sorted draws."""
        if self.n % 2:
            drop_middle_draws(self.series, self.order, self.n)
        size = 2 * len(self.scores)
        ordered, order = self.series[:size], self.order[:size]
        tied = ordered[1:] == ordered[:-1]
        # Distances from the median reveal chains that differ only in spread.
        distances = np.abs(np.subtract(ordered, median, out=ordered), out=ordered).view(np.int64)
        folded = folded_rhat(distances, order, self.scores, self.n, np.zeros(2 * self.chains))
        assign_scores(order, tied.view(np.uint8), self.scores, self.series)
        bulk_size, bulk = self._effective_size(), self.halves.rhat()
        return bulk_size, folded if folded > bulk or math.isnan(bulk) else bulk

    def _effective_size(self) -> float:
        """Of `series`. It is capped at S log10 S for S draws, which steadies antithetic chains."""
        self.halves.centre()
        if self.n < 6:
            return math.nan
        time = self.halves.autocorrelation_time()
        if time == math.inf:
            time = self.halves.time_from(self._all_lagged_products())
        size = 2 * len(self.scores)
        return size * math.log10(size) if time < 1 / math.log10(size) else size / time

    def _all_lagged_products(self) -> Array:
        length = self.n // 2
        padded = 1 << (2 * length - 1).bit_length()
        power = np.zeros(padded // 2 + 1)
        for chain in self.series.reshape(self.chains, self.n):
            for half in (chain[:length], chain[-length:]):
                spectrum = np.fft.rfft(half, padded)
                power += spectrum.real**2 + spectrum.imag**2
        return np.fft.irfft(power)


def sort_with_order(values: Array, ordered: Array, order: Indices) -> None:
    """Put the sorted values in `ordered`, and the place that each came from in `order`.

    NumPy sorts several times faster than it argsorts. So each place rides in the last bits of its
    value, and the few values that this leaves out of order are put right afterwards.
    """
    last_bits = (1 << len(values).bit_length()) - 1
    keys = np.subtract(values, values[0], out=order.view(float))
    tag_with_places(order, last_bits)
    keys.sort()
    order &= last_bits
    values.take(order, out=ordered, mode="clip")  # The default mode would fill a copy first.
    if not finish_sort(ordered, order):
        order[:] = values.argsort()
        values.take(order, out=ordered, mode="clip")


def quantile(ordered: Array, probability: float) -> float:
    """Interpolated between order statistics: the default of R and of NumPy."""
    share, rank = math.modf(1 + (len(ordered) - 1) * probability)
    low = float(ordered[int(rank) - 1])
    if share == 0 or ordered[int(rank)] == low:
        return low
    return (1 - share) * low + share * float(ordered[int(rank)])
