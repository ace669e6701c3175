"""The standard normal quantile, from a probability or its logarithm.

The three rational approximations are those of Wichura (1988), Algorithm AS 241, Applied
Statistics 37, 477-484. They hold to about 1e-16 down to the smallest double.
"""

from variate._kernels.libm import exp, expm1, fabs, isinf, log, log1p, sqrt


def normal_quantile(p: float) -> float:
    """The x at which the normal cdf is p: infinite at 0 and 1, NaN beyond."""
    if fabs(p - 0.5) <= 0.425:
        return _central(p - 0.5)
    return -_tail(log(p)) if p < 0.5 else _tail(log(1.0 - p))


def normal_quantile_from_log(log_p: float) -> float:
    """The x at which the logarithm of the normal cdf is log_p, however far out."""
    if log_p < -2.59:
        return -_tail(log_p)
    if log_p > -0.078:
        return _tail(log(-expm1(log_p)))
    return _central(exp(log_p) - 0.5)


def _central(offset: float) -> float:
    """The quantile of 1/2 + offset, for |offset| up to 0.425."""
    r = 0.180625 - offset * offset
    top = 67265.7709270087 + r * (33430.57558358813 + r * 2509.0809287301227)
    top = 13731.69376550946 + r * (45921.95393154987 + r * top)
    top = 3.3871328727963665 + r * (133.14166789178438 + r * (1971.5909503065513 + r * top))
    bottom = 39307.89580009271 + r * (28729.085735721943 + r * 5226.495278852854)
    bottom = 5394.196021424751 + r * (21213.794301586597 + r * bottom)
    bottom = 1.0 + r * (42.31333070160091 + r * (687.1870074920579 + r * bottom))
    return offset * top / bottom


def _tail(log_tail: float) -> float:
    """The positive x whose upper tail has this logarithm, for tails up to 0.075."""
    r = sqrt(-log_tail)
    if r <= 5.0:
        return _near_tail(r - 1.6)
    if r <= 27.0:
        return _far_tail(r - 5.0)
    return r if isinf(r) else _beyond_doubles(log_tail)


def _near_tail(r: float) -> float:
    top = 0.2417807251774506 + r * (0.022723844989269184 + r * 0.0007745450142783414)
    top = 3.6478483247632045 + r * (1.2704582524523684 + r * top)
    top = 1.4234371107496835 + r * (4.630337846156546 + r * (5.769497221460691 + r * top))
    bottom = 0.015198666563616457 + r * (0.0005475938084995345 + r * 1.0507500716444169e-09)
    bottom = 0.6897673349851 + r * (0.14810397642748008 + r * bottom)
    bottom = 1.0 + r * (2.053191626637759 + r * (1.6763848301838038 + r * bottom))
    return top / bottom


def _far_tail(r: float) -> float:
    top = 0.0012426609473880784 + r * (2.7115555687434876e-05 + r * 2.0103343992922881e-07)
    top = 0.29656057182850487 + r * (0.026532189526576124 + r * top)
    top = 6.657904643501103 + r * (5.463784911164114 + r * (1.7848265399172913 + r * top))
    bottom = 1.8463183175100548e-05 + r * (1.421511758316446e-07 + r * 2.0442631033899397e-15)
    bottom = 0.014875361290850615 + r * (0.0007868691311456133 + r * bottom)
    bottom = 1.0 + r * (0.599832206555888 + r * (0.1369298809227358 + r * bottom))
    return top / bottom


def _beyond_doubles(log_tail: float) -> float:
    """Iterate x²/2 = -log tail - log(x √(2π)) + log(1 - 1/x² + 3/x⁴ - ...).

    The series is Abramowitz and Stegun 26.2.12. From x = 38 up, each pass gains three digits.
    """
    half_square = -log_tail
    for _ in range(5):
        s = 0.5 / half_square
        series = s * (-1.0 + s * (3.0 + s * (-15.0 + s * (105.0 - 945.0 * s))))
        half_square = -log_tail - 0.5 * log(half_square) - 1.2655121234846454 + log1p(series)
    return 2.0 * sqrt(0.5 * half_square)
