"""The generalized chi-square distribution."""

import math
from array import array
from typing import TYPE_CHECKING, Any

from variate._kernels.inversion.chi_square_sums import ChiSquareSum
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.labels import column_labels, matched
from variate.errors import InputError
from variate.univariate._inverted import LEAST_DF, MOST_DF, InvertedLaw
from variate.univariate._tails import inverted_tail
from variate.univariate.base import Moments, Parameter, Tail

if TYPE_CHECKING:
    from numpy.random import Generator

# Sizes of a weight or of sd between which the saddle point cannot overflow.
LEAST_SIZE, MOST_SIZE = 1e-50, 1e50
# Nearer to 0 than this share of the smallest weight, a tail's second term is under rounding.
POWER_ZONE = 1e-40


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
    _terms: list[tuple[float, ...]]  # The weight, df and ncp of each term whose weight is not 0.
    _columns_of_terms: list[Any]  # The same, as three arrays of doubles.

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
        rows = zip(self.weights, self._for_each("df"), self._for_each("ncp"), strict=True)
        terms = [term for term in rows if term[0]]
        columns = [array("d", [term[k] for term in terms]) for k in range(3)]
        weights, dfs, _ = columns
        if not (terms or self.sd):
            raise InputError("every one of the `weights` is 0; give one that is not, or an `sd`")
        if (smallest := min(map(abs, weights), default=1)) < LEAST_SIZE:
            raise InputError(
                f"a weight must be 0 or at least {LEAST_SIZE:g} in size, not {smallest}"
            )
        lowest = -math.inf if self.sd or min(weights) < 0 else 0.0
        highest = math.inf if self.sd or max(weights) > 0 else 0.0
        self._freeze(
            _terms=terms,
            _columns_of_terms=columns,
            _bounds=(lowest, highest),
            _power=math.fsum(dfs) / 2,
            _power_zone=POWER_ZONE * smallest if 0 in (lowest, highest) else 0.0,
        )

    def _for_each(self, name: str) -> tuple[float, ...]:
        values: tuple[float, ...] = getattr(self, name)
        if len(values) not in (1, len(self.weights)):
            raise InputError(
                f"`{name}` has {len(values)} values for {len(self.weights)} weights; "
                "give one for each, or one for all"
            )
        return values * (len(self.weights) // len(values))

    def _cumulants(self) -> ChiSquareSum:
        weights, dfs, ncps = self._columns_of_terms
        return ChiSquareSum(weights, dfs, ncps, self.sd, weights * 2)

    def _tail(self, x: float) -> Tail:
        if x == 0 and not self.sd and self._power <= 1:  # The density has a pole there.
            return inverted_tail(self._cumulants(), x, with_density=False)
        return super()._tail(x)

    def _guess(self, score: float) -> float:
        """From the normal law, or if the sign is fixed the log-normal, with our two moments."""
        mean, variance, *_ = self._moments()
        if 0 not in self._bounds:
            return mean + score * math.sqrt(variance)
        spread = math.copysign(math.sqrt(math.log1p(variance / mean**2)), mean)
        return mean * math.exp(min(spread * score, 10) - spread**2 / 2)

    def _moments(self) -> Moments:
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
        from variate._random.variates import normals
        from variate.univariate.ncx2 import ncx2

        out[:] = self.sd * normals(Generator(split(rng)), out) if self.sd else 0
        for weight, df, ncp in self._terms:
            out += weight * ncx2.sample(df, ncp, len(out), rng=Generator(split(rng)), threads=1)


gchisq = Unfrozen("gchisq", GeneralizedChiSquare)
