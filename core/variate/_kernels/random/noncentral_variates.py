"""Draws from the noncentral laws, exact and at a cost that does not grow with the ncp."""

from variate._kernels.libm import exp, fabs, inf, log, sqrt
from variate._kernels.random.variates import Bits, chi_square, log_chi_square, normal, uniform
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def shifted_chi_square(bits: Bits, df: float, ncp: float) -> float:
    """A noncentral chi-square with df >= 1: one shifted normal carries the whole ncp."""
    z = normal(bits) + sqrt(ncp)
    return z * z + chi_square(bits, df - 1) if df > 1 else z * z


def log_noncentral_chi_square(bits: Bits, df: float, ncp: float) -> float:
    """The log of a noncentral chi-square with any df.

    The mixture's Poisson count is that of a unit process up to time ncp/2. Its first arrival, if
    there is one, adds two degrees of freedom and leaves the rest of the time as the ncp.
    """
    left = ncp + 2 * log(uniform(bits))
    return log(shifted_chi_square(bits, df + 2, left)) if left > 0 else log_chi_square(bits, df)


def _two_chi_squares(bits: Bits, df1: float, df2: float, ncp: float) -> tuple[float, float]:
    """A noncentral and a central one, up to a common factor: with small df, both may underflow."""
    if min(df1, df2) >= 1:
        top = shifted_chi_square(bits, df1, ncp)
        return top, chi_square(bits, df2)
    log_ratio = log_noncentral_chi_square(bits, df1, ncp)
    log_ratio -= log_chi_square(bits, df2)
    smaller = exp(-fabs(log_ratio))
    return (1.0, smaller) if log_ratio > 0 else (smaller, 1.0)


def ncx2(bits: Bits, df: float, ncp: float, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            out[i] = (
                shifted_chi_square(bits, df, ncp)
                if df >= 1
                else exp(log_noncentral_chi_square(bits, df, ncp))
            )


def ncbeta(bits: Bits, a: float, b: float, ncp: float, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            top, bottom = _two_chi_squares(bits, 2 * a, 2 * b, ncp)
            out[i] = top / (top + bottom)


def ncf(bits: Bits, df1: float, df2: float, ncp: float, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            top, bottom = _two_chi_squares(bits, df1, df2, ncp)
            out[i] = top * (df2 / df1) / bottom if bottom > 0 else inf


def nct(bits: Bits, df: float, ncp: float, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            top = (normal(bits) + ncp) * sqrt(df)
            if df >= 1:
                out[i] = top / sqrt(chi_square(bits, df))
            else:
                out[i] = top * exp(-0.5 * log_chi_square(bits, df))


def draw_ncx2(bits: Bits, rows: Array, position: int, out: Array) -> None:
    for i in range(out.shape[0]):
        row = (position + i) % rows.shape[0]
        ncx2(bits, rows[row, 0], rows[row, 1], out[i : i + 1])


def draw_ncbeta(bits: Bits, rows: Array, position: int, out: Array) -> None:
    for i in range(out.shape[0]):
        row = (position + i) % rows.shape[0]
        ncbeta(bits, rows[row, 0], rows[row, 1], rows[row, 2], out[i : i + 1])


def draw_ncf(bits: Bits, rows: Array, position: int, out: Array) -> None:
    for i in range(out.shape[0]):
        row = (position + i) % rows.shape[0]
        ncf(bits, rows[row, 0], rows[row, 1], rows[row, 2], out[i : i + 1])


def draw_nct(bits: Bits, rows: Array, position: int, out: Array) -> None:
    for i in range(out.shape[0]):
        row = (position + i) % rows.shape[0]
        nct(bits, rows[row, 0], rows[row, 1], out[i : i + 1])
