"""The log densities of the Wishart and inverse Wishart laws.

Whiten X by the scale (for the inverse law, whiten X⁻¹) and divide by df to get B. Then both are

    log f(X) = log_normaliser - df/2 (tr B - p - log|B|) - (p + 1)/2 log|X|,

which is the usual density with its large terms paired off.
"""

import math
from typing import TypeVar

import numpy as np

from variate._kernels.linalg import whitening
from variate._support.arrays import Array, ArrayLike
from variate._support.parallel import ordered_map
from variate.multivariate.multigamma import log_normaliser
from variate.multivariate.standardise import Standardiser, as_stack, check_sound, chunk_length
from variate.scale import Scale, ScaleLike, as_scale, check_df

Number = TypeVar("Number", float, Array)


def wishart_logpdf(
    x: ArrayLike, df: float, scale: ScaleLike, *, threads: int | None = None
) -> float | Array:
    """The log density of W(df, scale) at each matrix of `x`, whose shape is (..., p, p).

    One matrix gives a float. A matrix that is not positive definite gives -inf.
    """
    return _logpdf(x, df, scale, False, threads)


def invwishart_logpdf(
    x: ArrayLike, df: float, scale: ScaleLike, *, threads: int | None = None
) -> float | Array:
    """The log density of IW(df, scale) at each matrix of `x`, whose shape is (..., p, p).

    One matrix gives a float. A matrix that is not positive definite gives -inf.
    """
    return _logpdf(x, df, scale, True, threads)


class Density:
    """One law's log density, ready for any number of stacks."""

    def __init__(self, df: float, scale: ScaleLike, inverse: bool) -> None:
        self.scale: Scale = as_scale(scale)
        self.df = check_df(df, self.scale.dim)
        self.inverse = inverse
        self._standardise = Standardiser(self.scale, inverse)
        self._normaliser = log_normaliser(self.df, self.scale.dim)
        self._scale_logdet = self.scale.logdet

    def __call__(self, stack: Array, start: int = 0, threads: int | None = 1) -> Array:
        """The log densities of a stack. `start` matrices came before it, for error messages."""
        length = chunk_length(self.scale.dim)
        if len(stack) <= length:
            check_sound(stack, start, self.scale.labels)
            return self.combine(*self.terms(stack))
        parts = ordered_map(
            lambda first: self(stack[first : first + length], start + first),
            range(0, len(stack), length),
            threads,
        )
        return np.concatenate(list(parts))

    def terms(self, stack: Array) -> tuple[Array, Array]:
        """Each matrix's deviance and log|X|."""
        deviance, log_ratio = deviances(self._standardise(stack), self.df)
        return deviance, self.logdet(log_ratio)

    def logdet(self, log_ratio: Number) -> Number:
        """log|X| from log|B|."""
        whitened = log_ratio + self.scale.dim * math.log(self.df)
        return self._scale_logdet - whitened if self.inverse else self._scale_logdet + whitened

    def combine(self, deviance: Number, logdet: Number) -> Number:
        with np.errstate(over="ignore"):
            return self._normaliser - self.df / 2 * deviance - (self.scale.dim + 1) / 2 * logdet


def deviances(factors: Array, df: float) -> tuple[Array, Array]:
    """Each matrix's deviance tr B - p - log|B|, infinite outside the support, and log|B|."""
    deviance, log_ratio = np.empty(len(factors)), np.empty(len(factors))
    whitening.deviances(factors, df, deviance, log_ratio)
    return deviance, log_ratio


def _logpdf(
    x: ArrayLike, df: float, scale: ScaleLike, inverse: bool, threads: int | None
) -> float | Array:
    density = Density(df, scale, inverse)
    matrices = density.scale.in_own_order(x, "x")
    values = density(as_stack(matrices, density.scale.dim), threads=threads)
    return values.reshape(matrices.shape[:-2]) if matrices.ndim > 2 else float(values[0])
