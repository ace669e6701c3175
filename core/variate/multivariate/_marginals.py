"""The laws of a draw's entries and eigenvalues.

A `Marginal` is exact. A plain function is a cdf that is accurate enough to plot. Each maker gives
None where its parameters are degenerate or too large.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import variate
from variate._support.arrays import Array
from variate.multivariate._multigamma import log_root_ratio
from variate.scale import Scale

Cdf = Callable[[Array], Array]
MeanAndSd = tuple[float, float]

MIXTURE_POINTS = 400
GRID_CELLS = 8000
EXACT_SPECTRUM_DIM = 40  # Above it, the limit for a large dimension is as good to the eye.
LARGEST_PARAMETER = 1e10  # For df and the noncentrality. No curve is given beyond it.


@dataclass(frozen=True)
class Marginal:
    """The exact law of one entry. It can be called as its cdf."""

    cdf: Cdf
    ppf: Callable[[Array], Array]
    moments: Callable[[], MeanAndSd] | None = None  # If the law's `expected` does not have them.
    root_moments: MeanAndSd | None = None  # Those of its square root.

    def __call__(self, x: Array) -> Array:
        return self.cdf(x)

    def root(self) -> "Marginal":
        """The law of its square root."""
        moments = self.root_moments
        return Marginal(
            lambda x: self.cdf(np.maximum(x, 0) ** 2),
            lambda p: np.sqrt(self.ppf(p)),
            None if moments is None else lambda: moments,
        )


def chi_square(df: float, unit: float, shift: float = 0.0) -> Marginal | None:
    """Of `unit` times a chi-square, whose noncentrality adds `shift` to the mean."""
    if unit == 0 or max(df, shift / unit) > LARGEST_PARAMETER:
        return None
    law = variate.ncx2(df, shift / unit)
    roots = None if shift else _root_moments(math.sqrt(unit) * math.sqrt(df), log_root_ratio(df))
    return Marginal(lambda x: law.cdf(x / unit), lambda p: unit * law.ppf(p), None, roots)


def inverse_chi_square(df: float, unit: float) -> Marginal | None:
    if df > LARGEST_PARAMETER:
        return None
    law, roots = variate.ncx2(df, 0.0), _quotient_root_moments(math.sqrt(unit), 0.0, df)
    return Marginal(lambda x: law.sf(unit / x), lambda p: unit / law.isf(p), None, roots)


def chi_square_ratio(df1: float, df2: float, unit: float) -> Marginal | None:
    if max(df1, df2) > LARGEST_PARAMETER:
        return None
    law, step = variate.ncf(df1, df2, 0.0), unit * (df1 / df2)
    roots = _quotient_root_moments(math.sqrt(unit) * math.sqrt(df1), log_root_ratio(df1), df2)
    return Marginal(lambda x: law.cdf(x / step), lambda p: step * law.ppf(p), None, roots)


def beta(df1: float, df2: float) -> Marginal | None:
    """Of a chi-square's share in its sum with another. The share is independent of the sum."""
    if max(df1, df2) > LARGEST_PARAMETER:
        return None
    law = variate.ncbeta(df1 / 2, df2 / 2, 0.0)
    log_ratio = log_root_ratio(df1) - log_root_ratio(df1 + df2)
    return Marginal(law.cdf, law.ppf, None, _root_moments(math.sqrt(df1 / (df1 + df2)), log_ratio))


def student(df: float, centre: float, unit: float) -> Marginal | None:
    """At an infinite df, it is normal."""
    if unit == 0 or LARGEST_PARAMETER < df < math.inf:
        return None
    law = variate.nct(df, 0.0)
    return Marginal(lambda x: law.cdf((x - centre) / unit), lambda p: centre + unit * law.ppf(p))


def null_correlation(df: float) -> Marginal | None:
    """Of the correlation of two independent variables, whose t statistic has this df."""
    if not 0 < df <= LARGEST_PARAMETER:
        return None
    law = variate.nct(df, 0.0)

    def ppf(p: Array) -> Array:
        t = law.ppf(p)
        return np.asarray(np.copysign(1 / np.sqrt(1 + df / t**2), t))

    return Marginal(lambda r: law.cdf(_t_of(r, df)), ppf, lambda: (0.0, 1 / math.sqrt(df + 1)))


def _t_of(r: Array, df: float) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(r / np.sqrt(np.maximum(1 - r**2, 0)) * math.sqrt(df))


def _root_moments(root_of_mean: float, log_ratio: float) -> MeanAndSd:
    """Of √X, from √(E X) and the logarithm of E √X over that."""
    spread = math.sqrt(max(-math.expm1(2 * log_ratio), 0.0))
    return root_of_mean * math.exp(log_ratio), root_of_mean * spread


def _quotient_root_moments(root_of_mean: float, log_ratio: float, df: float) -> MeanAndSd:
    """The same for √(X / q), where q is a chi-square with this df."""
    if df <= 1:
        return math.inf, math.inf
    log_ratio -= log_root_ratio(df - 1)
    if df <= 2:
        return root_of_mean * math.exp(log_ratio) / math.sqrt(df - 1), math.inf
    return _root_moments(
        root_of_mean / math.sqrt(df - 2), log_ratio + math.log1p(-1 / (df - 1)) / 2
    )


def normal_cdf(z: Array) -> Array:
    return np.asarray(np.vectorize(math.erfc)(-z / math.sqrt(2)) / 2)


class VariablePair(NamedTuple):
    """Two variables of a scale. Each law of the pair is simple given one row's chi-square, q."""

    unit: float  # The product of their standard deviations.
    rho: float  # Their correlation.
    residual: float  # √(1 - rho²).

    @classmethod
    def of(cls, scale: Scale, row: int, column: int) -> "VariablePair | None":
        if scale.is_complex:
            return None
        unit = math.sqrt(scale.matrix[row, row]) * math.sqrt(scale.matrix[column, column])
        if not abs(scale.matrix[row, column]) < unit:
            return None
        rho = scale.matrix[row, column] / unit
        return cls(unit, rho, math.sqrt(1 - rho**2))

    def wishart_entry(self, df: float) -> Cdf | None:
        def given(x: Array, q: Array) -> Array:
            deviation = self.residual * np.sqrt(q + np.finfo(float).tiny)
            return normal_cdf((x / self.unit - self.rho * q) / deviation)

        return _mixed(given, df)

    def inverse_entry(self, df: float) -> Cdf | None:
        """`df` is that of a diagonal entry."""

        def given(x: Array, q: Array) -> Array:
            t = (x / self.unit * q - self.rho) / self.residual * math.sqrt(df + 1)
            return np.asarray(variate.nct.cdf(t, df + 1, 0.0))

        return _mixed(given, df)

    def correlation(self, df: float) -> Cdf | None:
        """Of a Wishart matrix. Given q, the usual t statistic of a correlation is noncentral t."""
        if self.rho == 0:
            return null_correlation(df - 1)
        if df % 1 == 0 and 2 <= df <= LARGEST_PARAMETER:
            law = variate.pearson(df + 1, self.rho)
            return Marginal(law.cdf, law.ppf, lambda: (law.mean(), law.std()))

        def given(r: Array, q: Array) -> Array:
            ncp = self.rho / self.residual * np.sqrt(q)
            return np.asarray(variate.nct.cdf(_t_of(r, df - 1), df - 1, ncp))

        usable = df > 1 and df * (self.rho / self.residual) ** 2 < math.sqrt(LARGEST_PARAMETER)
        return _mixed(given, df) if usable else None


def _mixed(given: Callable[[Array, Array], Array], df: float) -> Cdf | None:
    """The mean of `given(x, q)` over a chi-square q."""
    if df > LARGEST_PARAMETER:
        return None
    q = variate.ncx2.ppf((np.arange(MIXTURE_POINTS) + 0.5) / MIXTURE_POINTS, df, 0.0)
    return lambda x: given(x[:, None], q).mean(axis=1)


def eigenvalue(df: float, dim: int) -> Cdf | None:
    """The law of a nonzero eigenvalue of W(df, I), picked at random."""
    if df > LARGEST_PARAMETER:
        return None
    if df <= dim - 1:  # Z Z' and Z'Z share their nonzero eigenvalues.
        df, dim = dim, int(df)
    reach = math.sqrt(dim) + 6
    low, high = max(math.sqrt(df) - reach, 0), math.sqrt(df) + reach
    roots = low + (high - low) * np.linspace(0, 1, GRID_CELLS + 1) ** 2  # Finer near a pole at 0.
    masses = _laguerre_masses if dim <= EXACT_SPECTRUM_DIM else _marchenko_pastur_masses
    totals = np.append(0, masses(roots, df, dim)).cumsum()
    return lambda x: np.interp(np.sqrt(x), roots, totals / totals[-1])


def marchenko_pastur(x: Array, df: float, dim: int) -> Array:
    """The density of the nonzero eigenvalues of W(df, I), in the limit of a large dimension."""
    low, high = (math.sqrt(df) - math.sqrt(dim)) ** 2, (math.sqrt(df) + math.sqrt(dim)) ** 2
    height = np.sqrt(np.maximum((high - x) * (x - low), 0))
    return np.asarray(height / np.where(x > 0, x, 1) / (2 * math.pi * min(df, dim)))


def _marchenko_pastur_masses(roots: Array, df: float, dim: int) -> Array:
    middle = (roots[1:] + roots[:-1]) / 2
    return np.asarray(marchenko_pastur(middle**2, df, dim) * np.diff(roots**2))


def _laguerre_masses(roots: Array, df: float, dim: int) -> Array:
    """The mass in each cell, when eigenvalues have the joint density Π w(x) Π |x_i - x_j|.

    By de Bruijn's formula its total is the Pfaffian of the integrals of sign(y - x) f_j(x) f_k(y),
    for any basis f of w times polynomials. The density is that Pfaffian's log derivative in w.
    """
    middle = (roots[1:] + roots[:-1]) / 2
    power = df - dim + 1
    with np.errstate(divide="ignore"):  # The power is integrated exactly, as it may be singular.
        logs = power * np.log(roots[1:]) + np.log1p(-((roots[:-1] / roots[1:]) ** power))
    logs -= middle**2 / 2
    weight = np.exp(logs - logs.max())
    basis = weight[:, None] / np.linalg.norm(weight)
    for _ in range(dim - 1):  # Orthogonal polynomials keep the basis well conditioned.
        column = (middle**2 - df) * basis[:, -1]
        column -= basis @ (column @ basis)
        basis = np.column_stack([basis, column / np.linalg.norm(column)])
    signed = 2 * basis.cumsum(axis=0) - basis - basis.sum(axis=0)
    pfaffian = signed.T @ basis
    if dim % 2:  # An odd dimension borders the matrix with the plain integrals.
        totals = basis.sum(axis=0, keepdims=True)
        pfaffian = np.block([[pfaffian, totals.T], [-totals, np.zeros((1, 1))]])
        signed = np.column_stack([signed, -np.ones(len(middle))])
    return np.asarray((basis * (signed @ np.linalg.inv(pfaffian)[:dim].T)).sum(axis=1))
