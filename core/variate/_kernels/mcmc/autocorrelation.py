"""The autocorrelation time of split chains: Vehtari et al. (2021), section 3.2."""

from variate._kernels.libm import inf, nan, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.inner_product import inner_product
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


class HalfChains:
    """The halves of the chains that lie end to end in `series`, without any middle draw.

    The caller fills `series`, calls `centre`, and can then ask for R-hat or the time.
    """

    def __init__(self, series: Array, chains: int, direct_lags: int) -> None:
        import numpy as np

        self.series, self.count = series, 2 * chains
        self.n = len(series) // chains
        self.length = self.n // 2
        require_shapes(len(series) == chains * self.n and self.length >= 2 and direct_lags >= 2)
        self.means = np.zeros(self.count)
        self.sums = np.zeros(direct_lags)
        self.ones = np.ones(1024)  # Also the length of a piece that stays in the nearest cache.

    def centre(self) -> None:
        """Take each half's mean from it."""
        piece = self.ones.shape[0]
        with cython.nogil:
            for half in range(self.count):
                start, total, done = self._start(half), 0.0, 0
                while done < self.length:
                    size = min(piece, self.length - done)
                    total += inner_product(self.series, start + done, self.ones, 0, size)
                    done += size
                mean = self.means[half] = total / self.length
                for i in range(start, start + self.length):
                    self.series[i] -= mean
            self.known = 0
            self._add_lags()

    def rhat(self) -> float:
        return split_rhat(self.means, self.sums[0], self.length)

    def autocorrelation_time(self) -> float:
        """NaN for constant draws, and infinite if they are still correlated at `direct_lags`.

        Most chains forget within a few lags, so lags are summed only as they are needed.
        """
        time = nan
        with cython.nogil:
            if self.sums[0] > 0.0 or _variance_of(self.means) > 0.0:
                time = self._geyer()
                while time == inf and self.known + 4 <= self.sums.shape[0]:
                    self._add_lags()
                    time = self._geyer()
        return time

    def time_from(self, sums: Array) -> float:
        """The same from Σ x[i] x[i + lag] at every lag, summed over the halves."""
        require_shapes(len(sums) >= self.length)
        own = self.sums
        self.sums, self.known = sums, len(sums)
        time = self._geyer()
        self.sums, self.known = own, 0
        return time

    def _start(self, half: int) -> int:
        return half // 2 * self.n + half % 2 * (self.n - self.length)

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

    def _geyer(self) -> float:
        """Geyer's initial monotone sequence estimate, or infinity if it needs more lags.

        The last lag, and chains too short for a second pair of lags, are treated as in R's
        posterior, so that the two agree.
        """
        draws = 1.0 * self.count * self.length
        within = self.sums[0] / (draws - self.count)
        pooled = self.sums[0] / draws + _variance_of(self.means)
        even = 1.0
        pair = smallest = 2.0 - (within - self.sums[1] / draws) / pooled
        total = 0.0
        lag = 0
        while lag < self.length - 5 and pair > 0.0:
            smallest = min(smallest, pair)
            total += smallest
            lag += 2
            if lag + 1 >= self.known:
                return inf
            even = 1.0 - (within - self.sums[lag] / draws) / pooled
            pair = even + 1.0 - (within - self.sums[lag + 1] / draws) / pooled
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
