"""Distribution functions of a draw's entries and eigenvalues, accurate enough to plot."""

import math
from collections.abc import Callable

import numpy as np

from variate import nct, ncx2
from variate._kernels.special.normal import normal_cdf
from variate._support.arrays import Array
from variate.multivariate.law import Law

Cdf = Callable[[Array], Array]

MIXTURE_POINTS = 400
GRID_CELLS = 8000
EXACT_SPECTRUM_DIM = 40  # Above it, the limit for a large dimension is as good to the eye.
LARGEST_PARAMETER = 1e10  # For df and the noncentrality. No curve is given beyond it.


def entry_cdf(law: Law, row: int, column: int) -> Cdf | None:
    """The law of one entry, or None if it is degenerate or has no simple form."""
    scale = law.scale.matrix
    own, other = scale[row, row], scale[column, column]
    if own == 0 or other == 0 or law.df > LARGEST_PARAMETER:
        return None
    if row == column:
        ncp = law.shift[row, row] / own
        return None if ncp > LARGEST_PARAMETER else _diagonal_cdf(law, own, ncp)
    unit = math.sqrt(own) * math.sqrt(other)
    correlation = scale[row, column] / unit
    if abs(correlation) >= 1 or law.shift[row, row] or law.shift[column, column]:
        return None
    return _off_diagonal_cdf(law, unit, correlation)


def _diagonal_cdf(law: Law, unit: float, ncp: float) -> Cdf:
    if law.inverse:
        return lambda x: ncx2.sf(unit / x, law.df - law.scale.dim + 1, 0.0)
    return lambda x: ncx2.cdf(x / unit, law.df, ncp)


def _off_diagonal_cdf(law: Law, unit: float, correlation: float) -> Cdf:
    """Given its row's chi-square q, an entry is normal, or for the inverse law, Student's t."""
    df = law.df - law.scale.dim + 1 if law.inverse else law.df
    q = ncx2.ppf((np.arange(MIXTURE_POINTS) + 0.5) / MIXTURE_POINTS, df, 0.0)
    residual = math.sqrt(1 - correlation**2)

    def cdf(x: Array) -> Array:
        standard = x[:, None] / unit
        if law.inverse:
            t = (standard * q - correlation) / residual * math.sqrt(df + 1)
            given_q = nct.cdf(t, df + 1, 0.0)
        else:
            z = (standard - correlation * q) / (residual * np.sqrt(q + np.finfo(float).tiny))
            given_q = np.vectorize(normal_cdf)(z)
        return np.asarray(given_q.mean(axis=1))

    return cdf


def eigenvalue_cdf(df: float, dim: int) -> Cdf | None:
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


def _marchenko_pastur_masses(roots: Array, df: float, dim: int) -> Array:
    middle = (roots[1:] + roots[:-1]) / 2
    low, high = (math.sqrt(df) - math.sqrt(dim)) ** 2, (math.sqrt(df) + math.sqrt(dim)) ** 2
    density = np.sqrt(np.maximum((high - middle**2) * (middle**2 - low), 0)) / middle
    return np.asarray(density * np.diff(roots))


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
