"""How uncertain a portfolio's volatility, mean and make-up are, in closed form."""

import math
from typing import Any, NamedTuple

import numpy as np

from variate import nct, ncx2
from variate._kernels.special.gamma import log_rising_excess
from variate._kernels.special.normal_quantile import normal_quantile
from variate._random import variates
from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate.diagnostics import QUANTILES
from variate.gibbs.parts import Known, marginals

Mask = np.ndarray[Any, np.dtype[np.bool_]]

# A normal term this much smaller than a constant beside it moves no quantile by a double's digit.
NEGLIGIBLE = 1e-8
ROUNDED_ZERO = 1e-13  # An eigenvalue of a correlation matrix, for each of its rows.


class ReturnLaw(NamedTuple):
    """A portfolio's volatility is σ = spread / χ(df), and its mean return N(mean, (root σ)²)."""

    df: float
    spread: float
    mean: float
    root: float

    @property
    def typical_volatility(self) -> float:
        """With complete rows, their sample sd."""
        return self.spread / math.sqrt(self.df)

    def over(self, horizon: float) -> "ReturnLaw":
        """For the sum of `horizon` independent returns."""
        stretch = math.sqrt(horizon)
        return ReturnLaw(self.df, self.spread * stretch, self.mean * horizon, self.root * stretch)

    def multiples(self, centres: Array, scales: Array, shift: float = 0.0) -> list[Known]:
        """Each of σ (centre + scale Z) - shift, for a standard normal Z: a noncentral t."""
        first, variance = inverse_chi_moments(self.df)
        means = self.spread * first * centres - shift
        sds = self.spread * np.sqrt(centres**2 * variance + scales**2 * (variance + first**2))
        steps = np.maximum(scales, NEGLIGIBLE * np.abs(centres))
        ncp = np.divide(centres, steps, out=np.zeros(len(steps)), where=steps > 0)
        standard = nct.ppf(np.array([*QUANTILES.values()])[:, None], self.df, ncp)
        quantiles = self.spread / math.sqrt(self.df) * steps * standard - shift
        absent = marginals.absent_moments(self.df)
        return [
            dict(zip(("mean", "sd", *QUANTILES), figures, strict=True), **absent)
            for figures in np.vstack([means, sds, quantiles]).T.tolist()
        ]

    def volatility(self) -> Known:
        first, variance = inverse_chi_moments(self.df)
        return {
            "mean": self.spread * first,
            "sd": self.spread * math.sqrt(variance),
            **{field: self._volatility_at(level, self.df) for field, level in QUANTILES.items()},
            **marginals.absent_moments(self.df, positive=True),
        }

    def heavy_tail_interval(self, kurtosis: float) -> tuple[float, float]:
        """A 95% interval for σ that holds for returns with this kurtosis, which is 3 if normal.

        A sample variance has the relative variance (kurtosis - 1) / n, and a chi-square 2 / df.
        """
        df = self.df * 2 / (max(kurtosis, 3) - 1)
        low, high = (self._volatility_at(QUANTILES[end], df) for end in ("q2_5", "q97_5"))
        return low, high

    def _volatility_at(self, probability: float, df: float) -> float:
        return self.spread * math.sqrt(df / self.df / ncx2.isf(probability, df, 0.0))


class Slopes(NamedTuple):
    """A vector with a multivariate t law: `centre` + shape^½ t(df)."""

    centre: Array
    shape: Array
    df: float

    @classmethod
    def of(cls, matrix: Array, along: Array, rows: Array, df: float) -> "Slopes":
        """M a / a'M a, with the errors of regression slopes that each rest on their own `rows`.

        For a covariance M and weights a, these are the slopes of the assets on the portfolio. For
        an inverse covariance and a of ones, they are the minimum-variance weights, which are slopes
        too (Kempf and Memmel 2006). Every draw keeps a' slopes = 1.
        """
        image = matrix @ along
        if not (variance := along @ image) > 0:
            return cls(np.zeros(len(along)), np.zeros_like(matrix), df)
        centre = image / variance
        shape = matrix / variance - np.outer(centre, centre)
        shape /= np.outer(np.sqrt(rows), np.sqrt(rows))
        # Unequal rows break the constraint, and projecting along the centre restores it.
        leak = shape @ along
        cross = np.outer(leak - (leak @ along) / 2 * centre, centre)
        shape -= cross
        shape -= cross.T
        return cls(centre, shape, df)

    @property
    def scales(self) -> Array:
        return np.asarray(np.sqrt(self.shape.diagonal().clip(0)))

    def root(self) -> Array:
        """A square root of `shape`. The symmetric one is the same under every LAPACK."""
        units = np.where(self.scales > 0, self.scales, 1)
        with single_threaded():
            values, vectors = np.linalg.eigh(self.shape / np.outer(units, units))
            values[values < ROUNDED_ZERO * len(values)] = 0
            return np.asarray(self.scales[:, None] * (vectors * np.sqrt(values)) @ vectors.T)

    def draw(self, root: Array, rng: np.random.Generator, count: int) -> Array:
        normals = variates.normals(rng, np.empty((count, len(root))))
        spreads = np.sqrt(self.df / variates.chi_squares(rng, self.df, np.empty((count, 1))))
        return np.asarray(self.centre + spreads * (normals @ root.T))

    def among(self, chosen: Mask) -> "Slopes":
        """With zeros for the assets where the mask `chosen` is false."""
        if chosen.all():
            return self
        centre, shape = np.zeros(len(chosen)), np.zeros((len(chosen), len(chosen)))
        centre[chosen], shape[np.ix_(chosen, chosen)] = self.centre, self.shape
        return Slopes(centre, shape, self.df)


def loss_multiples(level: float) -> Array:
    """VaR and ES are these multiples of the volatility, less the mean return."""
    z = normal_quantile(level)
    return np.array([z, math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / (1 - level)])


def inverse_chi_moments(df: float) -> tuple[float, float]:
    """The mean and variance of 1 / χ(df), or NaN. Differences of log gammas would lose digits."""
    if df <= 1:
        return math.nan, math.nan
    excess = log_rising_excess((df - 1) / 2, 0.5)
    mean = math.exp(-excess) / math.sqrt(df)
    return mean, mean**2 * math.expm1(math.log1p(2 / (df - 2)) + 2 * excess) if df > 2 else math.nan
