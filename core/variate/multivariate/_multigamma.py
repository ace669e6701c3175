"""The multivariate gamma function, and forms of it in which nothing cancels at a large df.

`parts` is 1 for a real Wishart matrix and 2 for a complex one, whose row j has a chi-square with
2 (df - j) degrees of freedom.
"""

import math

from variate._kernels.relatives.multigamma import log_ratio_term, normaliser_term
from variate._kernels.special.gamma import stirling_remainder
from variate._support.arguments import whole_number
from variate.errors import InputError

LOG_PI = math.log(math.pi)
LOG_TWO_PI = math.log(2 * math.pi)


def log_multigamma(a: float, dim: int) -> float:
    """The logarithm of the multivariate gamma function.

    log Γ_p(a) = p (p - 1) / 4 log π + Σ log Γ(a - j/2), over j from 0 to p - 1.

    Parameters
    ----------
    a : float
        Above (p - 1)/2.
    dim : int
        The dimension, p.

    Returns
    -------
    float

    Examples
    --------
    >>> from variate import wishart
    >>> round(wishart.log_multigamma(5, 1), 6)  # log 4!
    3.178054
    """
    dim = whole_number("the dimension", dim, 1)
    if not (dim - 1) / 2 < a < math.inf:
        raise InputError(f"a must be finite and exceed (p - 1)/2 = {(dim - 1) / 2:g}, not {a}")
    terms = (math.lgamma(a - j / 2) for j in range(dim))
    return dim * (dim - 1) / 4 * LOG_PI + math.fsum(terms)


def log_normaliser(df: float, dim: int, parts: int = 1) -> float:
    """p h (log h - 1) - log Γ_p(h) at h = parts df/2, with Stirling's leading terms cancelled."""
    df, pairs = parts * df, parts * dim * (dim - 1) / 4
    terms = [(pairs + dim / 2) * math.log(df / 2), -pairs * (1 + LOG_PI), -dim / 2 * LOG_TWO_PI]
    return math.fsum(terms + [normaliser_term(df, parts * j) for j in range(dim)])


def expected_log_ratio(df: float, dim: int, parts: int = 1) -> float:
    """E log|W / df| for a standard Wishart W. It rises from -∞ at df = p - 1 towards 0."""
    return math.fsum(log_ratio_term(parts * df, parts * j) for j in range(dim))


def expected_log_share(df: float, other: float) -> float:
    """E log(x / (x + y)), for independent chi-squares on `df` and `other` degrees of freedom."""
    return log_ratio_term(df, 0) - log_ratio_term(df + other, 0) - math.log1p(other / df)


def log_rising(a: float, step: float) -> float:
    """log(Γ(a + step) / Γ(a)), with Stirling's leading terms cancelled by hand."""
    remainders = stirling_remainder(a + step) - stirling_remainder(a)
    return (a - 0.5) * math.log1p(step / a) - step + remainders + step * math.log(a + step)


def log_root_ratio(df: float) -> float:
    """log E √(x / df), for a chi-square x."""
    a = df / 2
    if a < 30:
        return math.lgamma(a + 0.5) - math.lgamma(a) - math.log(a) / 2
    # From Stirling's series, since the two log gammas would cancel.
    r = 1 / a
    return r * (-1 / 8 + r**2 * (1 / 192 + r**2 * (-1 / 640 + r**2 * 17 / 14336)))


def logdet_variance(df: float, dim: int, parts: int = 1) -> float:
    """Var log|W| for a Wishart W."""
    return sum(_trigamma(parts * (df - j) / 2) for j in range(dim))


def _trigamma(a: float) -> float:
    """To 11 digits: 20 steps of the recurrence, then the asymptotic series (DLMF 5.15.8)."""
    r = 1 / (a + 20)
    return sum(1 / (a + k) / (a + k) for k in range(20)) + r + r**2 / 2 + r**3 / 6 - r**5 / 30
