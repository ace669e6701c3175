"""The small parts of log Γ, which a difference of two log gammas would lose."""

from variate._kernels.libm import fabs, isinf, log, log1p

# B(2k) / (2k (2k - 1)), DLMF 5.11.1.
STIRLING_SERIES = [
    1 / 12.0,
    -1 / 360.0,
    1 / 1260.0,
    -1 / 1680.0,
    1 / 1188.0,
    -691 / 360360.0,
    1 / 156.0,
    -3617 / 122400.0,
]


def stirling_remainder(x: float) -> float:
    """log Γ(x) - (x - 1/2) log x + x - log √(2π), for x > 0."""
    if x < 1:
        return stirling_remainder(x + 1) + (x + 0.5) * (log1p(x) - log(x)) - 1
    return 1 / (12 * x) if x > 1e9 else fitted_stirling_remainder(x)


def fitted_stirling_remainder(x: float) -> float:
    """The same from 1 to 1e30, with no branch. The fit is from tests/reference/fit_rationals.py."""
    top = 2.1875144025719546 + x * (
        1.3038591051410018 + x * (0.4441521218711447 + x * 0.08333333333333334)
    )
    top = 0.3742768270808767 + x * (1.3174829453626355 + x * (2.257707981718305 + x * top))
    top = 3.9519546405199954e-06 + x * (0.022397315301678086 + x * top)
    base = 26.427833680565044 + x * (15.67964259501067 + x * (5.329825462453825 + x))
    base = 5.269313187170285 + x * (16.63996356258002 + x * (27.605626691818554 + x * base))
    base = 0.01405447193356278 + x * (0.6098986668392401 + x * base)
    return top / (x * base)


def x_minus_log1p(x: float) -> float:
    """x - log(1 + x), to full relative accuracy."""
    if not -0.5 < x < 1:
        return x - log1p(x)
    s = x / (2 + x)  # log(1 + x) = 2 artanh s, and x - 2s = xs.
    square = s * s
    power, odd, series = square, 3.0, 0.0
    while power > 1e-17 * fabs(s):
        series += power / odd
        power *= square
        odd += 2
    return s * (x - 2 * series)


def small_x_minus_log1p(x: float) -> float:
    """The same for |x| up to 0.1, with no branch."""
    s = x / (2 + x)
    square = s * s
    series = 1 / 9.0 + square * (1 / 11.0 + square * (1 / 13.0))
    series = 1 / 3.0 + square * (1 / 5.0 + square * (1 / 7.0 + square * series))
    return s * (x - 2 * square * series)


def log_rising_excess(x: float, step: float) -> float:
    """log(Γ(x + step) / Γ(x)) - step log(x + step), accurate relative to a step in (0, 1]."""
    if isinf(x):
        return 0.0
    shifted, growth = x, 0.0
    while shifted < 10:
        growth += (1 + growth) * (step / shifted)
        shifted += 1
    ratio = step / shifted
    excess = step * log((shifted + step) / (x + step)) - log1p(growth)
    excess -= shifted * x_minus_log1p(ratio) + 0.5 * log1p(ratio)
    # Stirling's series at shifted + step, less the same at shifted, term by term.
    power, fall = 1 / shifted, ratio / (1 + ratio)
    square, double_fall = power * power, fall * (2 - fall)
    for k in range(8):
        excess -= STIRLING_SERIES[k] * power * fall
        power *= square
        fall += (1 - fall) * double_fall
    return excess
