"""The density of the Wishart law and of its inverse, real or complex.

Whiten X by the scale (for the inverse law, whiten X⁻¹) and divide by df to get B. With β = 1 for a
real law and 2 for a complex one,

    log f(X) = log_normaliser - β df/2 (tr B - p - log|B|) - (β (p - 1)/2 + 1) log|X|,

which is the usual density (Muirhead 1982, theorem 3.2.1; Goodman 1963) with its large terms paired
off. The bracket is called the deviance.
"""

import math
from typing import TypeVar

import numpy as np

from variate._support.arrays import Array
from variate.multivariate._multigamma import expected_log_ratio, log_normaliser
from variate.multivariate._standardise import Standardiser, deviances
from variate.scale import Scale

Number = TypeVar("Number", float, Array)


class BartlettDensity:
    def __init__(self, df: float, scale: Scale, inverse: bool) -> None:
        self.df, self.dim, self.parts, self.inverse = df, scale.dim, scale.parts, inverse
        self.standardiser = Standardiser(scale, inverse)
        self._normaliser = log_normaliser(df, self.dim, self.parts)
        self._scale_logdet = scale.logdet

    def logpdf(self, stack: Array) -> Array:
        deviance, log_ratio = deviances(self.standardiser, stack, self.df)
        if len(stack) == 1:  # Arithmetic on floats is ten times quicker than on arrays of one.
            return np.array([self.from_deviance(deviance.item(), log_ratio.item())])
        return self.from_deviance(deviance, log_ratio)

    def from_deviance(self, deviance: Number, log_ratio: Number) -> Number:
        """The log density, from the deviance and log|B|."""
        power = self.parts * (self.dim - 1) / 2 + 1
        logdet = self.logdet(log_ratio)
        return self._normaliser - self.parts * self.df / 2 * deviance - power * logdet

    def logdet(self, log_ratio: Number) -> Number:
        """log|X| from log|B|."""
        whitened = log_ratio + self.dim * math.log(self.df)
        return self._scale_logdet - whitened if self.inverse else self._scale_logdet + whitened

    def entropy_and_logdet(self) -> tuple[float, float]:
        """The log density is affine in the deviance and in log|B|, and E tr B = p."""
        log_ratio = expected_log_ratio(self.df, self.dim, self.parts)
        return -self.from_deviance(-log_ratio, log_ratio), self.logdet(log_ratio)
