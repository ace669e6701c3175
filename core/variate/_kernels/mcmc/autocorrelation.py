"""The autocorrelation time of split chains: Vehtari et al. (2021), section 3.2."""

from variate._kernels.libm import inf, log, nan, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.inner_product import inner_product
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


class HalfChains:
    """Splits `chains` chains of n draws in two, without any middle draw."""

    def __init__(self, chains: int, n: int, direct_lags: int) -> None:
        import numpy as np

        require_shapes(chains >= 1 and n >= 4 and direct_lags >= 4)
        self.count, self.n, self.length = 2 * chains, n, n // 2
        self.means = np.zeros(self.count)
        self.sums = np.zeros(direct_lags)  # Σ x[i] x[i + lag] over the halves, as far as `known`.
        self.ones = np.ones(1024)  # Also the length of a piece that stays in the nearest cache.

    def measure(self, series: Array, rhats: Array, times: Array, betweens: Array) -> None:
        """Centre the halves of the variables that lie end to end in `series`, and measure each.

        Most chains forget within a few lags, so lags are summed only as they are needed. A time
        is infinite if that would take over `direct_lags`, and NaN if the draws are constant.
        `betweens` gets the variance of the halves' means.
        """
        size, variables = self.count // 2 * self.n, times.shape[0]
        require_shapes(series.shape[0] == variables * size)
        require_shapes(rhats.shape[0] == variables and betweens.shape[0] == variables)
        self.series = series
        with cython.nogil:
            for variable in range(variables):
                self.first, self.known = variable * size, 0
                self._centre()
                self._add_lags()
                between = betweens[variable] = _variance_of(self.means)
                rhats[variable] = split_rhat(self.means, self.sums[0], self.length)
                time = self._geyer(self.sums, self.known, between)
                while time == inf and self._may_end_soon(between):
                    self._add_lags()
                    time = self._geyer(self.sums, self.known, between)
                times[variable] = time

    def time_from(self, sums: Array, between: float) -> float:
        """The autocorrelation time, given the sums at every lag."""
        require_shapes(len(sums) >= self.length)
        return self._geyer(sums, len(sums), between)

    def _centre(self) -> None:
        piece = self.ones.shape[0]
        for half in range(self.count):
            start, total, done = self._start(half), 0.0, 0
            while done < self.length:
                size = min(piece, self.length - done)
                total += inner_product(self.series, start + done, self.ones, 0, size)
                done += size
            mean = self.means[half] = total / self.length
            for i in range(start, start + self.length):
                self.series[i] -= mean

    def _may_end_soon(self, between: float) -> bool:
        """Whether the correlation, decaying as it has so far, falls to 5% within `direct_lags`."""
        room, last = self.sums.shape[0], self.known - 1
        spread = between * self.count * self.length
        correlation = (self.sums[last] + spread) / (self.sums[0] + spread)
        return self.known < room and (correlation <= 0.0 or log(correlation) * room < -3.0 * last)

    def _start(self, half: int) -> int:
        return self.first + half // 2 * self.n + half % 2 * (self.n - self.length)

    def _add_lags(self) -> None:
        """Sum the next lags: a quarter as many as are known, and at least four."""
        first, piece = self.known, self.ones.shape[0]
        self.known = min(first + 4 + first // 4, self.sums.shape[0])
        for lag in range(first, self.known):
            self.sums[lag] = 0.0
        for half in range(self.count):
            done = 0
            while done < self.length:
                start = self._start(half) + done
                for lag in range(first, min(self.known, self.length - done)):
                    size = min(piece, self.length - done - lag)
                    self.sums[lag] += inner_product(
                        self.series, start, self.series, start + lag, size
                    )
                done += piece

    def _geyer(self, sums: Array, known: int, between: float) -> float:
        """Geyer's initial monotone sequence estimate, or infinity if it needs more lags.

        The last lag, and chains too short for a second pair of lags, are treated as in R's
        posterior, so that the two agree.
        """
        draws = 1.0 * self.count * self.length
        within = sums[0] / (draws - self.count)
        pooled = sums[0] / draws + between
        if pooled == 0.0:
            return nan
        even = 1.0
        pair = smallest = 2.0 - (within - sums[1] / draws) / pooled
        total = 0.0
        lag = 0
        while lag < self.length - 5 and pair > 0.0:
            smallest = min(smallest, pair)
            total += smallest
            lag += 2
            if lag + 1 >= known:
                return inf
            even = 1.0 - (within - sums[lag] / draws) / pooled
            pair = even + 1.0 - (within - sums[lag + 1] / draws) / pooled
        if lag == 0:
            return 2.0
        return 2.0 * total - 1.0 + (even if even > 0.0 or pair >= 0.0 else 0.0)


def split_rhat(means: Array, squares: float, length: int) -> float:
    """From the halves' means, and their sum of squares about those: Vehtari et al., section 3.1."""
    between = _variance_of(means)
    if squares <= 0.0:
        return inf if between > 0.0 else nan
    within = squares / (means.shape[0] * (length - 1.0))
    return sqrt(between / within + (length - 1.0) / length)


def _variance_of(values: Array) -> float:
    size: int = values.shape[0]
    mean = total = 0.0
    for i in range(size):
        mean += values[i] - values[0]
    for i in range(size):
        deviation = values[i] - values[0] - mean / size
        total += deviation * deviation
    return total / (size - 1)
