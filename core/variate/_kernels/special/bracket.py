"""The steps of Chandrupatla's (1997) root finder, Advances in Engineering Software 28, 145-149.

A bracket is three samples (x, f(x)): the newest, one of the opposite sign, and the one last
dropped. To start, give the first sample again as the third.
"""

from typing import TypeAlias

from variate._kernels.libm import fabs

Sample: TypeAlias = tuple[float, float]
Bracket: TypeAlias = tuple[Sample, Sample, Sample]


def narrow(bracket: Bracket, newest: Sample) -> Bracket:
    if (newest[1] > 0) == (bracket[0][1] > 0):
        return newest, bracket[1], bracket[0]
    return newest, bracket[0], bracket[1]


def is_tight(bracket: Bracket) -> bool:
    a, fa = bracket[0]
    b, fb = bracket[1]
    return fa == 0 or fb == 0 or fabs(b - a) <= 2 * _tolerance(bracket)


def best_point(bracket: Bracket) -> float:
    a, fa = bracket[0]
    b, fb = bracket[1]
    return a if fabs(fa) < fabs(fb) else b


def next_point(bracket: Bracket) -> float:
    """By inverse quadratic interpolation where that is monotone, and else the midpoint."""
    a, fa = bracket[0]
    b, fb = bracket[1]
    c, fc = bracket[2]
    place, height = (a - b) / (c - b), (fa - fb) / (fc - fb)
    if not (height * height < place and (1 - height) * (1 - height) < 1 - place):
        return 0.5 * a + 0.5 * b
    move = fa / (fb - fa) * fc / (fb - fc) * (b - a) + fa / (fc - fa) * fb / (fc - fb) * (c - a)
    margin = _tolerance(bracket)
    return min(max(a + move, min(a, b) + margin), max(a, b) - margin)


def _tolerance(bracket: Bracket) -> float:
    return 4.5e-16 * min(fabs(bracket[0][0]), fabs(bracket[1][0])) + 5e-324
