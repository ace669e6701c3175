"""The generalized chi-square distribution."""

import math
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from variate._kernels.inversion.chi_square_sums import ChiSquareSum
from variate._kernels.random.noncentral_variates import draw_ncx2
from variate._kernels.search.line import Line
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.labels import column_labels, matched
from variate._support.progress import tracked
from variate.errors import InputError
from variate.univariate._inverted import LEAST_DF, MOST_DF, TERMS_PER_TASK, InvertedLaw
from variate.univariate._quadratic_form import (
    Term,
    chi_square_sum,
    columns_by_df,
    leading_power,
    log_leading_constant,
    tail_near_cusp,
    tail_near_end,
    zone_about_zero,
)
from variate.univariate.base import Moments, Parameter, Tail

if TYPE_CHECKING:
    from numpy.random import Generator

# The sizes of the largest weight, or of sd, between which the saddle point cannot overflow.
LEAST_SIZE, MOST_SIZE = 1e-50, 1e50


class GeneralizedChiSquare(InvertedLaw):
    """The generalized chi-square distribution, the law of any quadratic form in normals.

    It is the sum of independent noncentral chi-squares, each times its weight, plus sd times a
    standard normal. Series of weights, df and ncp are matched by their labels.

    Parameters
    ----------
    weights : sequence of float
        One for each chi-square. They may have either sign.
    df : float or sequence of float
        The degrees of freedom: one for all the terms, or one for each.
    ncp : float or sequence of float
        The noncentralities: one for all the terms, or one for each.
    sd : array_like
        The standard deviation of the normal term.

    Examples
    --------
    >>> from variate import gchisq
    >>> round(gchisq.sf(2, [0.6, 0.3, 0.1]), 4)
    0.124
    >>> gchisq([2, -1], df=[3, 1]).mean()
    5.0
    """

    parameters = (
        Parameter("weights", -MOST_SIZE, MOST_SIZE, vector=True, example="0.6,0.3,0.1"),
        Parameter("df", LEAST_DF, MOST_DF, vector=True),
        Parameter("ncp", 0, MOST_DF, vector=True),
        Parameter("sd", LEAST_SIZE, MOST_SIZE, also=0),
    )
    weights: tuple[float, ...]
    df: tuple[float, ...]
    ncp: tuple[float, ...]
    sd: float
    _terms: list[Term]  # Those whose weight is not 0.
    _columns_of_terms: list[Any]  # The same as three arrays of doubles, in order of their df.

    def __init__(
        self, weights: ArrayLike, df: ArrayLike = 1, ncp: ArrayLike = 0, sd: ArrayLike = 0
    ) -> None:
        if terms := column_labels(weights) or column_labels(df):
            weights, df, ncp = (
                matched(values, name, terms, to="the other terms")
                for name, values in (("`weights`", weights), ("`df`", df), ("`ncp`", ncp))
            )
        super().__init__(weights, df, ncp, sd)

    def _check(self) -> None:
        rows = map(Term, self.weights, self._for_each("df"), self._for_each("ncp"))
        terms = [term for term in rows if term.weight]
        largest = max(*map(abs, self.weights), self.sd)
        if not largest:
            raise InputError("every one of the `weights` is 0; give one that is not, or an `sd`")
        if largest < LEAST_SIZE:
            raise InputError(
                f"the largest of the `weights` must be at least {LEAST_SIZE:g} in size, not "
                f"{largest:.15g}; multiply them all, and x, by one number"
            )
        lowest = -math.inf if self.sd or min(self.weights) < 0 else 0.0
        highest = math.inf if self.sd or max(self.weights) > 0 else 0.0
        self._freeze(
            _terms=terms,
            _columns_of_terms=columns_by_df(terms),
            _bounds=(lowest, highest),
            _least_task=math.ceil(TERMS_PER_TASK / (len(terms) + 4)),
            _zone=0.0 if self.sd else zone_about_zero(terms),
        )

    def _for_each(self, name: str) -> tuple[float, ...]:
        values: tuple[float, ...] = getattr(self, name)
        if len(values) not in (1, len(self.weights)):
            raise InputError(
                f"`{name}` has {len(values)} values for {len(self.weights)} weights; "
                "give one for each, or one for all"
            )
        return values * (len(self.weights) // len(values))

    def _cumulants(self, *parameters: Any) -> ChiSquareSum:
        return chi_square_sum(self._columns_of_terms, self.sd)

    def _tails(self, columns: list[Array]) -> Sequence[Any]:
        if not self.shape:
            return super()._tails(columns)
        import numpy as np

        x, sd = columns  # Each sd has a zone of its own.
        tails = map(GeneralizedChiSquare._tail, self._rows([sd]), x.tolist())
        return list(np.array(list(tails), float).T)

    def _tail_near_zero(self, x: float) -> Tail:
        if 0 in self._bounds:
            return tail_near_end(self._terms, x)
        return tail_near_cusp(self._terms, x, self._zone, self._tail)

    def _edge_log_density(self, end: float) -> float:
        power = leading_power(self._terms)
        if power == 1:
            return log_leading_constant(self._terms)
        return math.inf if power < 1 else -math.inf

    def _line(self) -> Line:
        """Where the density has a pole at 0, quantiles next to it are sought by their logarithm."""
        has_inner_pole = self._zone and 0 not in self._bounds and leading_power(self._terms) < 1
        return Line(*self._bounds, sys.float_info.min) if has_inner_pole else super()._line()

    def _guess(self, score: float) -> float:
        """From the normal law, or if the sign is fixed the log-normal, with our two moments."""
        mean, variance, *_ = self._known_moments
        if 0 not in self._bounds:
            return mean + score * math.sqrt(variance)
        spread = math.copysign(math.sqrt(math.log1p(variance / mean**2)), mean)
        return mean * math.exp(min(spread * score, 10) - spread**2 / 2)

    def _moments(self) -> Moments:
        return self._known_moments

    @cached_property
    def _known_moments(self) -> Moments:
        """The k-th cumulant of w χ²(df, ncp) is w^k 2^(k - 1) (k - 1)! (df + k ncp)."""
        mean, variance, third, fourth = (
            factor * math.fsum(w**k * (df + k * ncp) for w, df, ncp in self._terms)
            for k, factor in enumerate((1, 2, 8, 48), start=1)
        )
        variance += self.sd**2
        return mean, variance, third / variance**1.5, fourth / variance**2

    def _draw(self, rng: "Generator", out: Array) -> None:
        from numpy.random import Generator

        from variate._random.streams import split
        from variate._random.variates import independent_draws, normals

        out[:] = self.sd * normals(Generator(split(rng)), out) if self.sd else 0
        part = out.copy()
        with tracked("terms", len(self._terms)) as advance:
            for weight, df, ncp in self._terms:
                independent_draws(draw_ncx2, (df, ncp), rng, part)
                part *= weight
                out += part
                advance(1)


gchisq = Unfrozen("gchisq", GeneralizedChiSquare)
