"""The continued fraction for I(p)/(p d(p)): DiDonato and Morris's (1992) BFRAC.

It is 1/(β(0) + α(1)/(β(1) + α(2)/(β(2) + ...))). With the shortfall g = p y - b x,

    share(m) = (p + m)/(p + 2m + 1),  part(m) = m (b - m) x/(p + 2m - 1),
    α(m) = share(m - 1) (p + b + m - 1) x part(m),
    β(m) = m + part(m) + share(m) (g + 1 + m (2 - x)).

Written in g, the terms do not cancel when p is large and x is near 1.

The gamma function has fractions that need no division: α(m) = m (b - m) x and
β(m) = g + 1 + m (1 + x). For an infinite p that is Legendre's, and the same as the above. For an
infinite b it is Perron's, whose value is (I(p)/d(p) - 1)/(b x) instead.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import fabs, nan

LEVELS_PER_PASS: Final = 4
MOST_FRACTION_PASSES: Final = 250  # The rows that come here need up to about 60.


@struct
class Fractions(Chunk):
    """The rows that are still open. One that has converged makes room for the last."""

    all_gamma: bool
    row: list[int]
    p: list[float]
    x: list[float]
    bx: list[float]
    gap: list[float]  # The shortfall.
    tolerance: list[float]  # The change in `value` that no longer matters.
    value: list[float]  # The latest convergent of the fraction's reciprocal.
    # Wallis's recurrence, rescaled so that the latest denominator is 1 and its numerator is 0.
    old_top: list[float]
    old_bottom: list[float]
    inverse: list[float]  # 1/(p + 2m + 1) at the latest level m.
    slack: list[float]  # Negative until the row has converged.
    finished: list[int]


def start_fraction(
    fractions: Fractions, i: int, p: float, bx: float, x: float, gap: float, dilution: float
) -> None:
    """The result will be added to `dilution`, and needs only the digits that show in that sum."""
    inverse = 1 / (p + 1)
    first = (gap + 1) * (1.0 if fractions.all_gamma else p * inverse)
    tolerance = 7e-17 * first * (1 + dilution * first)  # A third of a unit in the last place.
    fractions.row[i], fractions.p[i], fractions.x[i], fractions.bx[i] = i, p, x, bx
    fractions.gap[i], fractions.tolerance[i], fractions.value[i] = gap, tolerance, first
    fractions.old_top[i], fractions.old_bottom[i], fractions.inverse[i] = 1.0, 0.0, inverse
    fractions.slack[i] = tolerance - first


def solve_fractions(fractions: Fractions, count: int, values: list[float]) -> None:
    """The reciprocal of each row's fraction, or NaN if it does not converge."""
    for done in range(MOST_FRACTION_PASSES):
        count = _retire_fractions(fractions, count, values)
        if count == 0:
            return
        if fractions.all_gamma:
            for i in range(count):
                _deepen(fractions, i, done * LEVELS_PER_PASS, True)
        else:
            for i in range(count):
                _deepen(fractions, i, done * LEVELS_PER_PASS, False)
    for i in range(count):
        values[fractions.row[i]] = nan


def _deepen(fractions: Fractions, i: int, m: float, is_gamma: bool) -> None:
    """Add a pass of levels after level m. Only the change in the value is found, and rounded."""
    p, x, bx, gap = fractions.p[i], fractions.x[i], fractions.bx[i], fractions.gap[i]
    old_top, old_bottom = fractions.old_top[i], fractions.old_bottom[i]
    top, bottom, inverse = 0.0, 1.0, fractions.inverse[i]
    share = (p + m) * inverse
    pace = 1 + x if is_gamma else 2 - x
    falling, rising, base = bx - m * x, bx + (p + m) * x, gap + 1 + m * pace
    for _ in range(LEVELS_PER_PASS):
        m += 1
        falling, base = falling - x, base + pace
        alpha, beta = m * falling, base
        if not is_gamma:
            part = alpha * inverse
            alpha = share * rising * part
            rising += x
            inverse = 1 / (p + (2 * m + 1))
            share = (p + m) * inverse
            beta = m + part + share * base
        old_top, top = top, beta * top + alpha * old_top
        old_bottom, bottom = bottom, beta * bottom + alpha * old_bottom
    scale = 1 / bottom
    change = top * scale
    old_top, old_bottom = (old_top - change * old_bottom) * scale, old_bottom * scale
    fractions.value[i] += change
    fractions.old_top[i], fractions.old_bottom[i] = old_top, old_bottom
    fractions.inverse[i] = inverse
    # The last level changed the value by old_top/old_bottom.
    fractions.slack[i] = fractions.tolerance[i] * old_bottom - fabs(old_top)


def _retire_fractions(fractions: Fractions, count: int, values: list[float]) -> int:
    """Hand over the rows that have converged, and return how many are left."""
    finished = 0
    for i in range(count):  # With no branch, because it could not be predicted.
        fractions.finished[finished] = i
        finished += not fractions.slack[i] < 0
    for k in range(finished - 1, -1, -1):
        i = fractions.finished[k]
        values[fractions.row[i]] = fractions.value[i]
        count -= 1
        fractions.row[i], fractions.p[i] = fractions.row[count], fractions.p[count]
        fractions.x[i], fractions.bx[i] = fractions.x[count], fractions.bx[count]
        fractions.gap[i], fractions.tolerance[i] = fractions.gap[count], fractions.tolerance[count]
        fractions.value[i], fractions.inverse[i] = fractions.value[count], fractions.inverse[count]
        fractions.old_top[i] = fractions.old_top[count]
        fractions.old_bottom[i] = fractions.old_bottom[count]
    return count
