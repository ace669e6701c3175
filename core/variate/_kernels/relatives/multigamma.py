"""The terms of sums over a Wishart matrix's rows, such that nothing cancels at a large df."""

from variate._kernels.libm import log, log1p
from variate._kernels.special.gamma import stirling_remainder

# B(2k) / 2k, the coefficients of the asymptotic series of the digamma function (DLMF 5.11.2).
DIGAMMA_SERIES = [1 / 12.0, -1 / 120.0, 1 / 252.0, -1 / 240.0, 1 / 132.0, -691 / 32760.0, 1 / 12.0]


def normaliser_term(df: float, j: int) -> float:
    """What is left of -log Γ((df - j)/2) once Stirling's leading terms are taken out."""
    a = (df - j) / 2
    return (0.5 - a) * _log_share_left(df, j) - stirling_remainder(a)


def log_ratio_term(df: float, j: int) -> float:
    """E log(x / df), for a chi-square x with df - j degrees of freedom."""
    return _digamma_less_log((df - j) / 2) + _log_share_left(df, j)


def _log_share_left(df: float, j: int) -> float:
    """log(1 - j/df)."""
    return log1p(-j / df) if 2 * j < df else log((df - j) / df)


def _digamma_less_log(a: float) -> float:
    steps, recurrence = 0, 0.0
    while a + steps < 12:  # From there, the series has all the digits of a double.
        recurrence += 1 / (a + steps)
        steps += 1
    shifted, series = a + steps, 0.0
    for k in range(6, -1, -1):
        series = (series + DIGAMMA_SERIES[k]) / shifted / shifted
    return log(shifted / a) - recurrence - 0.5 / shifted - series
