"""Draws of the largest root, in a time that is proportional to the number of roots.

The roots are the squared singular values of a bidiagonal matrix with few independent entries:
chi variates for one Wishart matrix (Dumitriu and Edelman 2002), and products of the roots of beta
variates for a pair (Edelman and Sutton 2008). ensemble.py defines `first` and `second`.
"""

from array import array

from variate._kernels.libm import exp, isinf, sqrt
from variate._kernels.random.variates import Bits, chi_square, log_chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def draw_largest_root(bits: Bits, size: int, first: float, second: float, out: Array) -> None:
    squares: Array = array("d", bytes(16 * size))  # type: ignore[assignment]
    with cython.nogil:
        for i in range(out.shape[0]):
            _draw_bidiagonal(bits, size, first, second, squares)
            root = _top_eigenvalue(squares, size)
            out[i] = root if isinf(second) else min(root, 1.0)


def _draw_bidiagonal(bits: Bits, size: int, first: float, second: float, squares: Array) -> None:
    """The squares of each row's diagonal entry, and of the one beside it."""
    left = 1.0
    for row in range(size):
        k = size - 1.0 - row
        if isinf(second):
            squares[2 * row] = chi_square(bits, first + k)
            squares[2 * row + 1] = chi_square(bits, k) if k else 0.0
        else:
            share, rest = _beta_and_rest(bits, first + k, second + k)
            squares[2 * row] = share * left
            share, left = _beta_and_rest(bits, k, first + second + k - 1) if k else (0.0, 1.0)
            squares[2 * row + 1] = rest * share


def _beta_and_rest(bits: Bits, df1: float, df2: float) -> tuple[float, float]:
    """Each of two chi-squares over their sum. With small df, both may underflow."""
    if min(df1, df2) >= 1:
        one = chi_square(bits, df1)
        other = chi_square(bits, df2)
        return one / (one + other), other / (one + other)
    log_odds = log_chi_square(bits, df1)
    log_odds -= log_chi_square(bits, df2)
    return 1 / (1 + exp(-log_odds)), 1 / (1 + exp(log_odds))


def _top_eigenvalue(squares: Array, size: int) -> float:
    """Of B'B, by Laguerre's method, which falls to it from any bound and triples its digits."""
    if size == 1:
        return float(squares[0])
    x = 0.0
    for i in range(2 * size - 1):  # Gershgorin's bound on the singular values.
        x = max(x, sqrt(squares[i]) + sqrt(squares[i + 1]))
    x *= x
    for _ in range(100):
        step = _laguerre_step(squares, size, x)
        x -= step
        if step < 1e-15 * x:
            break
    return x


def _laguerre_step(squares: Array, size: int, x: float) -> float:
    """From the pivots of x - B'B, whose product is the characteristic polynomial."""
    inverse, slope, bend = 0.0, 0.0, 0.0  # 1/p, p'/p and p''/p, for the last pivot p.
    sum_one, sum_two = 0.0, 0.0  # The sums of 1/(x - λ), and of its square.
    beside, link = 0.0, 0.0
    for row in range(size):
        carried = link * inverse
        pivot = x - squares[2 * row] - beside - carried
        if not pivot > 0:
            return 0.0
        inverse = 1 / pivot
        bend = carried * (bend - 2 * slope * slope) * inverse
        slope = (1 + carried * slope) * inverse
        sum_one += slope
        sum_two += slope * slope - bend
        beside = squares[2 * row + 1]
        link = squares[2 * row] * beside
    spread = (size - 1) * (size * sum_two - sum_one * sum_one)
    return size / (sum_one + sqrt(max(spread, 0.0)))
