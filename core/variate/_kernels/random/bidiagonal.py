"""Draws of an extreme root, in a time that is proportional to the number of roots.

The roots are the squared singular values of a bidiagonal matrix with few independent entries:
chi variates for one Wishart matrix (Dumitriu and Edelman 2002), and products of the roots of beta
variates for a pair (Edelman and Sutton 2008). A complex matrix has half of chi-squares with twice
the degrees of freedom. roots/ensemble.py defines `first` and `second`.
"""

from array import array

from variate._kernels.libm import exp, inf, isinf, sqrt
from variate._kernels.random.variates import Bits, chi_square, log_chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def draw_extreme_roots(
    bits: Bits, size: int, first: float, second: float, largest: bool, is_complex: bool, out: Array
) -> None:
    squares: Array = array("d", bytes(16 * size))  # type: ignore[assignment]
    with cython.nogil:
        for i in range(out.shape[0]):
            if isinf(second):
                _draw_for_one(bits, size, first, 2.0 if is_complex else 1.0, squares)
            else:
                _draw_for_pair(bits, size, first, second, squares)
            root = _top_eigenvalue(squares, size) if largest else _bottom_eigenvalue(squares, size)
            out[i] = root if isinf(second) else min(root, 1.0)


def _draw_for_one(bits: Bits, size: int, first: float, parts: float, squares: Array) -> None:
    """The squares of each row's diagonal entry, and of the one beside it."""
    for row in range(size):
        k = size - 1.0 - row
        squares[2 * row] = chi_square(bits, parts * (first + k)) / parts
        squares[2 * row + 1] = chi_square(bits, parts * k) / parts if k else 0.0


def _draw_for_pair(bits: Bits, size: int, first: float, second: float, squares: Array) -> None:
    left = 1.0
    for row in range(size):
        k = size - 1.0 - row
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
    return _laguerre_length(size, sum_one, sum_two)


def _bottom_eigenvalue(squares: Array, size: int) -> float:
    """The same from below, with all its digits however small it is."""
    if size == 1:
        return float(squares[0])
    trace, column, least, above = 0.0, 0.0, inf, 0.0  # The trace is of the inverse of B'B.
    for row in range(size):
        diagonal, beside = squares[2 * row], squares[2 * row + 1]
        if diagonal == 0:
            return 0.0
        column = (1 + above * column) / diagonal
        trace += column
        least = min(least, sqrt(diagonal) - 0.5 * (sqrt(above) + sqrt(beside)))  # Johnson (1989).
        above = beside
    if not trace < 1e280:  # One eigenvalue is then the whole of it, and the steps would overflow.
        return 1 / trace
    x = max(1 / trace, least * least if least > 0 else 0.0)
    for _ in range(100):
        growth = _laguerre_growth(squares, size, x)
        x += x * growth
        if growth < 1e-15:
            break
    return x


def _laguerre_growth(squares: Array, size: int, x: float) -> float:
    """The step as a share of x, from the pivots of B'B - x.

    They come from the differential qd transform (Fernando and Parlett 1994), which keeps a small x.
    """
    drop, slope, bend = x, x, 0.0  # What the pivot lacks, and its derivatives times x and x².
    sum_one, sum_two = 0.0, 0.0  # The sums of x/(λ - x), and of its square.
    for row in range(size):
        diagonal, beside = squares[2 * row], squares[2 * row + 1]
        pivot = diagonal - drop
        if not pivot > 0:
            return 0.0
        inverse = 1 / pivot
        share, curve = slope * inverse, bend * inverse
        sum_one += share
        sum_two += share * share + curve
        gain = beside * (diagonal * inverse)
        drop = x + beside * (drop * inverse)
        slope, bend = x + gain * share, gain * (curve + 2 * share * share)
    return _laguerre_length(size, sum_one, sum_two) if sum_one > 0 else 0.0


def _laguerre_length(size: int, sum_one: float, sum_two: float) -> float:
    spread = (size - 1) * (size * sum_two - sum_one * sum_one)
    return size / (sum_one + sqrt(max(spread, 0.0)))
