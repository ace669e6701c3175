"""What `maxeig` and `roy` share: each is the largest of several roots that repel one another."""

import math
from typing import TYPE_CHECKING

from variate._kernels.roots.lower import root_lower_tail
from variate._kernels.roots.upper import root_tails
from variate._support.arrays import Array
from variate.errors import InputError, NoSolutionError
from variate.univariate._line import Line
from variate.univariate.base import Parameter, ScalarLaw, Tail

if TYPE_CHECKING:
    from numpy.random import Generator

MOST_ROOTS = 10_000  # A far lower tail then takes half a second.
DIM = Parameter("dim", 1, 1e9, whole=True, example="3")
# Below this cdf, the one-pass method would lose more than a digit or two.
LOG_SMALL_CDF = math.log(0.1)
# With more roots than this, the lower tail's own method takes over a millisecond. So it waits
# until the cdf is below the number of roots times the second figure, where the other errs by 1e-8.
MANY_ROOTS, LEAST_CDF_PER_ROOT = 300, 1e-7


def degrees_of_freedom(name: str, example: str) -> Parameter:
    return Parameter(name, 1e-6, 1e12, example=example)


class LargestRoot(ScalarLaw):
    """The kernels' ensemble.py describes `_size` roots by the shapes `_first` and `_second`."""

    dim: float
    _size: int
    _first: float
    _second: float

    def _one_root(self, x: float, verb: str, multiple: int = 1) -> float:
        """The log of a verb of the law that a single root would have, with multiplied shapes."""
        raise NotImplementedError

    def _edge(self, size: float, other: float) -> tuple[float, float]:
        """The centre and scale, along the law's line, of its Tracy-Widom limit."""
        raise NotImplementedError

    def _count_roots(self, name: str, df: float, second: float) -> None:
        """A Wishart matrix with fewer df than dimensions has the roots of its transpose."""
        singular = df <= self.dim - 1
        if singular and df % 1:
            raise InputError(
                f"{name} must be a whole number, or above dim - 1 = {self.dim - 1:.15g}, "
                f"not {df:.15g}"
            )
        size, other = (df, self.dim) if singular else (self.dim, df)
        if size > MOST_ROOTS:
            raise InputError(
                f"the smaller of dim and {name} must be at most {MOST_ROOTS:,}, not {size:,.0f}"
            )
        self._freeze(_size=int(size), _first=other - (size - 1), _second=second)

    def _tail(self, x: float) -> Tail:
        log_density, log_sf = self._one_root(x, "pdf"), self._one_root(x, "sf")
        if self._size == 1:
            upper = log_sf < -1
            return upper, log_sf if upper else self._one_root(x, "cdf"), log_density
        roots = self._size, self._first, self._second
        log_front = log_density + math.log(Line(*self._bounds).stretch(x))
        cut = math.exp(self._one_root(x, "sf", multiple=2))
        log_cdf, log_sf, log_density = root_tails(x, *roots, (log_front, log_sf, cut))
        if log_sf < -1:
            return True, log_sf, log_density
        usable = log_cdf > math.log(LEAST_CDF_PER_ROOT * self._size)
        if not usable or (log_cdf < LOG_SMALL_CDF and self._size <= MANY_ROOTS):
            lower = root_lower_tail(x, *roots, self._one_root(x, "cdf", multiple=2))
            if not math.isnan(lower[0]):
                return False, *lower
        if not usable:
            raise NoSolutionError(
                f"the cdf at {x!r} is small, and this near 1 its digits cannot be had"
            )
        return False, log_cdf, log_density

    def _guess(self, score: float) -> float:
        """The quadratic is a rough fit to the Tracy-Widom quantiles."""
        score = min(max(score, -6), 6)
        centre, scale = self._edge(self._size - 0.5, self._size + max(self._first, 1) - 1.5)
        return Line(*self._bounds).point(centre + scale * (-1.27 + score * (1.25 + 0.06 * score)))

    def _draw(self, rng: "Generator", out: Array) -> None:
        from variate._kernels.random.variates import Bits
        from variate._kernels.roots.bidiagonal import draw_largest_root

        draw_largest_root(Bits(rng.bit_generator), self._size, self._first, self._second, out)
