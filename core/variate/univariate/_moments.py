"""The first four moments: standardised from exact raw ones, or integrated from the tails."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from variate._kernels.libm import exp
from variate._kernels.search.line import Line
from variate.errors import NoSolutionError

if TYPE_CHECKING:
    from decimal import Decimal

# The mean, variance, skewness and excess kurtosis, as far as they exist.
Moments: TypeAlias = Sequence[float]

ORDERS = range(1, 5)
NORMAL_SHAPE = {3: 0, 4: 3}  # The normal law's third and fourth moments.
NEGLIGIBLE = 1e-16
# Halving the step of a double-exponential rule doubles its digits.
AGREEMENT = 1e-8
STEPS = tuple(0.5**halvings for halvings in range(2, 9))
FIRST_NODE = -3.75  # Its distance from the centre is 1e-20 of the spread.
QUARTILE, FAR_SCORE = 0.6745, 6.0  # The normal scores of tails of a quarter, and of 1e-9.
WIDEST_SPREAD = 3.0  # Between the quartiles, along the line. A chi-square's on 1 df is 2.6.
LEAST_MARGIN = 1e-6  # From the centre to an end, as a share of the width between the far scores.


def completed(moments: Moments, lowest: float, highest: float) -> Moments:
    """All four, from those that exist: infinite where one diverges, and NaN where it is undefined.

    An odd moment diverges if the support has one infinite end. With two it is ∞ - ∞.
    """
    if math.isfinite(lowest):
        odd = math.inf
    elif math.isfinite(highest):
        odd = -math.inf
    else:
        odd = math.nan
    mean = moments[0] if moments else odd
    if math.isnan(mean):
        return [math.nan] * 4
    variance = moments[1] if len(moments) > 1 else math.inf
    has_a_unit = 0 < variance < math.inf  # The last two are measured in standard deviations.
    absent = (odd, math.inf) if has_a_unit else (math.nan, math.nan)
    return [mean, variance, *moments[2:], *absent[len(moments[2:]) :]]


def shifted(raw: Sequence[Any], shift: Any) -> list[Any]:
    """The moments of X + shift, from those of X."""
    moments = [1, *raw]
    return [
        sum((math.comb(k, i) * moments[i] * shift ** (k - i) for i in range(k)), moments[k])
        for k in range(1, len(moments))
    ]


def standardised(raw: Sequence[Any]) -> Moments:
    """From the raw moments, which may be floats or decimals. A constant has no shape."""
    if len(raw) < 2:
        return [float(mean) for mean in raw]
    _, variance, *higher = shifted(raw, -raw[0])
    if not variance:
        return [float(raw[0]), 0.0]
    sd = variance.sqrt() if hasattr(variance, "sqrt") else math.sqrt(variance)
    shape = [moment / sd**k - NORMAL_SHAPE[k] for k, moment in enumerate(higher, start=3)]
    return [float(value) for value in (raw[0], variance, *shape)]


def in_decimals(raw: Callable[..., Sequence["Decimal"]], *parameters: float) -> Moments:
    """From a function for the raw moments, run with digits enough that centring loses nothing."""
    from decimal import Context, Decimal, localcontext

    sizes = [abs(value) for value in parameters if 0 < abs(value) < math.inf]
    magnitude = max((abs(math.log10(size)) for size in sizes), default=0)
    with localcontext(Context(prec=60 + int(10 * magnitude))):
        return standardised(raw(*map(Decimal, parameters)))


def from_tails(
    log_tail: Callable[[float, bool], float], quantile: Callable[[float], float], line: Line
) -> Moments:
    """E (X - c)^k is the integral of k (x - c)^(k - 1) times the tail beyond x, for any centre c.

    Unlike the density, a tail has no pole at an end of the support. `quantile` takes a score.
    """
    centre, spread, unit = _frame_of(quantile, line)
    terms = [_terms(log_tail, line, centre, side * spread, unit) for side in (-1, 1)]
    before: list[float] = []
    for step in STEPS:
        below, above = (_integrals(term, step) for term in terms)
        raw = [a + b for a, b in zip(above, below, strict=False)]
        sizes = [abs(a) + abs(b) for a, b in zip(above, below, strict=False)]
        if len(before) == len(raw) and all(
            abs(a - b) <= AGREEMENT * size for a, b, size in zip(raw, before, sizes, strict=True)
        ):
            moments = list(standardised(raw))
            scaled = [centre + unit * mean for mean in moments[:1]]
            return scaled + [unit * unit * variance for variance in moments[1:2]] + moments[2:]
        before = raw
    raise NoSolutionError("the integrals for the moments did not converge")


def _frame_of(quantile: Callable[[float], float], line: Line) -> tuple[float, float, float]:
    """The centre of the integrals, their spread along the line, and a unit for x.

    The centre is the median, unless the law has a spike at an end of its support. The median then
    lies so many orders of magnitude from the rest that no rule would resolve both.
    """
    low, median, high = (line.inside(quantile(score)) for score in (-QUARTILE, 0.0, QUARTILE))
    spread = line.place(high) - line.place(low)
    if low < median < high and spread <= WIDEST_SPREAD:
        return median, spread, high - low
    width = line.inside(quantile(FAR_SCORE)) - line.inside(quantile(-FAR_SCORE))
    margin = LEAST_MARGIN * width
    centre = min(max(median, line.lowest + margin), line.highest - margin)
    unit = max(high - low, abs(centre - median))
    is_resolved = spread > WIDEST_SPREAD or centre != median
    if not (is_resolved and line.lowest < centre < line.highest):
        raise NoSolutionError("the law is too narrow for its moments to be found in doubles")
    return centre, WIDEST_SPREAD, unit


def _terms(
    log_tail: Callable[[float, bool], float], line: Line, centre: float, spread: float, unit: float
) -> Callable[[float], list[float] | None]:
    """The integrands on one side, at a node t of Takahasi and Mori's (1974) exp(t - exp(-t)).

    They are None where x has left the doubles. Distances are in the `unit`.
    """
    from functools import cache

    @cache
    def terms(t: float) -> list[float] | None:
        step = spread * math.exp(t - math.exp(-t))
        x = line.moved(centre, step)
        if math.isinf(x):
            return None
        if not line.lowest < x < line.highest:
            return [0.0 for _ in ORDERS]
        log_weight = log_tail(x, spread > 0) + math.log(line.stretch(x)) - math.log(unit)
        log_distance = math.log(abs(x - centre) or math.ulp(0)) - math.log(unit)
        slope, sign = abs(step) * (1 + math.exp(-t)), math.copysign(1, spread)
        return [k * sign**k * slope * exp(log_weight + (k - 1) * log_distance) for k in ORDERS]

    return terms


def _integrals(terms: Callable[[float], list[float] | None], step: float) -> list[float]:
    """The trapezoidal sums whose terms have died away before x leaves the doubles."""
    sums = [0.0 for _ in ORDERS]
    t, ended = FIRST_NODE, 0
    while ended < len(sums) and (found := terms(t)) is not None:
        sums = [total + term for total, term in zip(sums, found, strict=True)]
        small = (abs(a) <= NEGLIGIBLE * abs(b) < math.inf for a, b in zip(found, sums, strict=True))
        ended = sum(small) if t > 0 else 0
        t += step
    return [step * total for total in sums[:ended]]
