"""Moments in decimal arithmetic, with digits enough that centring them loses nothing."""

import math
from collections.abc import Callable
from decimal import Context, Decimal, getcontext, localcontext

ORDERS = range(1, 5)

Moment = float | None


def standardise(
    moments: Callable[..., list[Decimal]], parameters: tuple[float, ...]
) -> tuple[Moment, Moment, Moment, Moment]:
    """The mean, variance, skewness and excess kurtosis, from a function for the raw moments."""
    *shapes, ncp = parameters
    magnitude = max(abs(math.log10(size)) for size in (*shapes, 1 + abs(ncp)))
    with localcontext(Context(prec=60 + int(10 * magnitude))):
        raw = moments(*(Decimal(float(parameter)) for parameter in parameters))
        if len(raw) < 2:
            return float(raw[0]) if raw else None, None, None, None
        _, variance, *higher = shifted(raw, -raw[0])
        skewness = float(higher[0] / variance / variance.sqrt()) if higher else None
        kurtosis = float(higher[1] / variance**2 - 3) if higher[1:] else None
        return float(raw[0]), float(variance), skewness, kurtosis


def shifted(raw: list[Decimal], shift: Decimal) -> list[Decimal]:
    """The moments of X + shift, from those of X."""
    moments = [Decimal(1), *raw]
    return [
        sum((math.comb(k, i) * moments[i] * shift ** (k - i) for i in range(k)), moments[k])
        for k in range(1, len(moments))
    ]


def ncx2(df: Decimal, ncp: Decimal) -> list[Decimal]:
    """From the cumulants 2^(k - 1) (k - 1)! (df + k ncp)."""
    variance = 2 * (df + 2 * ncp)
    central = [Decimal(0), variance, 8 * (df + 3 * ncp), 48 * (df + 4 * ncp) + 3 * variance**2]
    return shifted(central, df + ncp)


def ncf(df1: Decimal, df2: Decimal, ncp: Decimal) -> list[Decimal]:
    return [
        top * (df2 / df1) ** k / math.prod(df2 - 2 * i for i in range(1, k + 1))
        for k, top in zip(ORDERS, ncx2(df1, ncp), strict=True)
        if df2 > 2 * k
    ]


def nct(df: Decimal, ncp: Decimal) -> list[Decimal]:
    """E (Z + ncp)^k times E S^-k, where df S² is chi-square."""
    if df <= 1:
        return []
    inverse = [Decimal(1), (df / 2).sqrt() * _gamma_ratio(df)]
    inverse += [inverse[k - 2] * df / (df - k) for k in (2, 3) if df > k]
    if df > 4:
        inverse.append(inverse[2] * df / (df - 4))
    normal = shifted(list(map(Decimal, (0, 1, 0, 3))), ncp)
    return [top * bottom for top, bottom in zip(normal, inverse[1:], strict=False)]


def ncbeta(a: Decimal, b: Decimal, ncp: Decimal) -> list[Decimal]:
    """Given the Poisson count J, E (1 - X)^k is (b)_k / (a + b + J)_k, in partial fractions."""
    reciprocals = [_poisson_reciprocal(a + b + i, ncp / 2) for i in range(4)]
    of_x_less_one = [
        (-1) ** k
        * math.prod(b + i for i in range(k))
        * sum(((-1) ** i * math.comb(k - 1, i) * reciprocals[i] for i in range(k)), Decimal(0))
        / math.factorial(k - 1)
        for k in ORDERS
    ]
    return shifted(of_x_less_one, Decimal(1))


def _gamma_ratio(df: Decimal) -> Decimal:
    """Γ((df - 1)/2) / Γ(df/2), by the continued fraction for Γ((x + 1)/4)² / Γ((x + 3)/4)².

    That is 4/(x + 1²/(2x + 3²/(2x + ...))), which converges fast once df has been raised.
    """
    factor = Decimal(1)
    while df < 200:
        factor *= df / (df - 1)
        df += 2
    x, tail = 2 * df - 3, Decimal(0)
    for k in range(199, 0, -2):
        tail = k * k / (2 * x + tail)
    return factor * (4 / (x + tail)).sqrt()


def _poisson_reciprocal(n: Decimal, mu: Decimal) -> Decimal:
    """E 1/(n + J), by the Charlier polynomials' fraction 1/(n + μ - μ/(n + μ + 1 - 2μ/...))."""
    total = change = quotient = 1 / (n + mu)
    k = 0
    while change and change.adjusted() > total.adjusted() - getcontext().prec:
        k += 1
        carried = k * mu * quotient
        quotient = 1 / (n + mu + k - carried)
        change *= carried * quotient
        total += change
    return total
