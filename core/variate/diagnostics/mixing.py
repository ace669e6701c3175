"""R-hat and the effective sample size of chains that are already split and transformed."""

import math

import numpy as np

from variate._kernels.mcmc.autocorrelation import add_lagged_products, autocorrelation_time
from variate._support.arrays import Array

LAGS_PER_PASS = 8
DIRECT_LAGS = 192  # Past this many, one Fourier transform is cheaper than summing lag by lag.


class Mixing:
    """The variation within and between chains. Centres `series`, of shape (chains, n), in place."""

    def __init__(self, series: Array) -> None:
        self.chains, self.length = series.shape
        means = series.sum(axis=1) / self.length
        series -= means[:, None]
        means -= means.sum() / self.chains
        self.between = float(means @ means) / (self.chains - 1)
        self.centred = series

    def rhat(self) -> float:
        """Vehtari et al. (2021), section 3.1."""
        squares = float(np.einsum("ij,ij", self.centred, self.centred))
        if squares == 0:
            return math.inf if self.between else math.nan
        within = squares / (self.chains * (self.length - 1))
        return math.sqrt(self.between / within + (self.length - 1) / self.length)

    def effective_size(self) -> float:
        """Capped at S log10 S for S draws, which steadies it for antithetic chains."""
        if self.length < 3:
            return math.nan
        size = self.centred.size
        time = self._autocorrelation_time()
        return size * math.log10(size) if time < 1 / math.log10(size) else size / time

    def _autocorrelation_time(self) -> float:
        """Most chains forget within a few lags, so lags are summed only as they are needed."""
        shape = (self.chains, self.length, self.between)
        sums = np.zeros(DIRECT_LAGS)
        for first in range(0, DIRECT_LAGS, LAGS_PER_PASS):
            add_lagged_products(self.centred, first, sums)
            if sums[0] == self.between == 0:
                return math.nan
            time, complete = autocorrelation_time(sums, first + LAGS_PER_PASS, *shape)
            if complete:
                return time
        return autocorrelation_time(self._all_lagged_products(), self.length, *shape)[0]

    def _all_lagged_products(self) -> Array:
        padded = 1 << (2 * self.length - 1).bit_length()
        power = np.zeros(padded // 2 + 1)
        for chain in self.centred:
            spectrum = np.fft.rfft(chain, padded)
            power += spectrum.real**2 + spectrum.imag**2
        return np.fft.irfft(power)
