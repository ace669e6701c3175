"""The scalar laws whose tails come from inverting a cumulant function."""

from collections.abc import Sequence
from typing import Any

from variate._kernels.inversion.cumulants import Cumulants
from variate._kernels.inversion.laplace import invert_tail, invert_tails
from variate._support.arrays import Array
from variate.univariate.base import ScalarLaw, Tail

# The integrand's phase is a sum of terms as large as √df, so its rounding grows with the df.
# This keeps it far under the tolerance at which the integral counts as converged.
MOST_DF = 1e10
# With fewer degrees of freedom, a tail is about df times its integrand, and loses digits.
LEAST_DF = 1e-3
# One task of this many terms in all takes some milliseconds.
TERMS_PER_TASK = 4096


class InvertedLaw(ScalarLaw):
    """A law that supplies its `_cumulants`.

    Close to x = 0 the path of the integral would be longer than the doubles reach. So a law may
    set a `_zone` about 0, in which its `_tail_near_zero` continues it by its power of x.
    """

    _zone = 0.0
    _least_task = TERMS_PER_TASK // 4

    def _cumulants(self, *parameters: Any) -> Cumulants:
        """Of the law with these parameters. It is new, since threads cannot share one."""
        raise NotImplementedError

    def _tail_near_zero(self, x: float) -> Tail:
        raise NotImplementedError

    def _tail(self, x: float) -> Tail:
        if abs(x) < self._zone:
            return self._tail_near_zero(x)
        return invert_tail(self._cumulants(*self._values), x)

    def _tails(self, columns: list[Array]) -> Sequence[Any]:
        import numpy as np

        table = np.array(columns)
        x, parameters = table[0], table[1:]
        near_zero = np.flatnonzero(abs(x) < self._zone)
        points = x[near_zero].tolist()
        x[near_zero] = np.nan  # The kernel passes these by.
        tails = np.empty((3, len(x)))
        cumulants = self._cumulants(*(parameters[:, 0].tolist() if self.shape else self._values))
        invert_tails(cumulants, table if self.shape else table[:1], tails)
        laws = self._row_laws(list(parameters[:, near_zero]), len(points))
        for row, law, point in zip(near_zero, laws, points, strict=True):
            tails[:, row] = law._tail_near_zero(point)
        return list(tails)
