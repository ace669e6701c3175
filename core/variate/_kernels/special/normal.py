"""The standard normal cdf, to full relative accuracy in the far tail."""

from typing import Final

from variate._kernels.libm import exp, fabs, log, log1p
from variate._kernels.special.pairs import exact_product

NORMAL_PEAK: Final = 0.3989422804014327  # 1/√(2π)


def mills_ratio(z: float) -> float:
    """The upper tail over the density, for z >= 0."""
    return 1 / z if z > 1e9 else fitted_mills_ratio(z)


def fitted_mills_ratio(z: float) -> float:
    """The same up to 1e25, with no branch.

    The fit is from tests/reference/fit_rationals.py, rounded so that the cdf at 0 is 1/2.
    """
    top = 0.00035157814254248407 + z * (2.413809313619211e-05 + z * 8.209933948208978e-07)
    top = 0.10490046532791822 + z * (0.021693181243067357 + z * (0.003288924505699986 + z * top))
    top = 1.818661059734544 + z * (0.9858948747905378 + z * (0.3758558305980012 + z * top))
    top = 1.2533141373155001 + z * (2.1478760241147494 + z * top)
    base = 0.00035239913593729065 + z * (2.413809313619214e-05 + z * 8.209933948208978e-07)
    base = 0.10814111366601752 + z * (0.022043117398523143 + z * (0.00331306259883904 + z * base))
    base = 2.1545850433477955 + z * (1.08445889524006 + z * (0.3968540647087665 + z * base))
    base = 1.0 + z * (2.5116416789626688 + z * (2.9550816988088116 + z * base))
    return top / base


def normal_cdf(x: float) -> float:
    if fabs(x) > 40:
        return 1.0 if x > 0 else 0.0
    square = exact_product(x, x)
    density = NORMAL_PEAK * (1 - 0.5 * square.low)
    tail = mills_ratio(fabs(x)) * density * exp(-0.5 * square.high)
    return 1 - tail if x > 0 else tail


def normal_log_cdf(x: float) -> float:
    if x > 0:
        return log1p(-normal_cdf(-x))
    return log(NORMAL_PEAK * mills_ratio(-x)) - 0.5 * x * x
