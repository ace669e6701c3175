"""What `maxeig`, `mineig` and `roy` share: each is the last of several roots that repel."""

import math
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from variate._kernels.roots.extremes import ExtremeRoots, count_roots
from variate._kernels.search.line import Line
from variate._support.arrays import Array
from variate.errors import InputError
from variate.univariate.base import Parameter, ScalarLaw, Tail

if TYPE_CHECKING:
    from numpy.random import Generator

MOST_ROOTS = 10_000  # The inner tail then takes a quarter of a second.
DIM = Parameter("dim", 1, 1e9, whole=True, example="3")
COMPLEX = Parameter("complex", switch=True, example="")
ROOTS_PER_PIECE = 200_000  # Drawing this many takes about 20 ms.

_kernel_for = cache(ExtremeRoots)


def degrees_of_freedom(name: str, example: str) -> Parameter:
    return Parameter(name, 1e-6, 1e12, example=example)


class ExtremeRoot(ScalarLaw):
    """The kernels' roots/ensemble.py describes `_size` roots by their shape `_first`."""

    dim: float
    complex = False
    _bounds = (0.0, math.inf)
    _is_pair: ClassVar[bool] = False
    _is_largest: ClassVar[bool] = True
    _size: int
    _first: float
    _row: tuple[float, float, float]  # The dimension, the df, and the df of the error matrix.

    def _edge(self, size: float, other: float) -> tuple[float, float]:
        """The centre and the signed scale, along the law's line, of its Tracy-Widom limit."""
        raise NotImplementedError

    def _count_roots(self, name: str, df: float, error_df: float = math.inf) -> None:
        if df <= self.dim - 1 and df % 1:
            raise InputError(
                f"{name} must be a whole number, or above dim - 1 = {self.dim - 1:.15g}, "
                f"not {df:.15g}"
            )
        size, first = count_roots(self.dim, df)
        if size > MOST_ROOTS:
            raise InputError(
                f"the smaller of dim and {name} must be at most {MOST_ROOTS:,}, not {size:,}"
            )
        self._freeze(_size=size, _first=first, _row=(self.dim, df, error_df))

    @property
    def _kernel(self) -> ExtremeRoots:
        return _kernel_for(self._is_pair, self._is_largest, self.complex)

    @property
    def _least_task(self) -> int:  # type: ignore[override]
        """A row of the inner tail takes about 20 µs, and 2 ns for each pair of roots."""
        size = self._flat_sizes().max(initial=1) if self.shape else self._size
        return max(int(0.02 / (2e-5 + 2e-9 * size * size)), 1)

    def _flat_sizes(self) -> Array:
        dim, df, *_ = self._flat_columns()
        sizes: Array = dim.clip(max=df)
        return sizes

    def _tail(self, x: float) -> Tail:
        return self._kernel.tail(x, *self._row)

    def _tails(self, columns: list[Array]) -> tuple[Array, Array, Array]:
        import numpy as np

        x, dim, df = columns[:3]
        error_df = columns[3] if self._is_pair else np.full(len(x), math.inf)
        out = np.empty((3, len(x)))
        self._kernel.tails(x, dim, df, error_df, out)
        return out[0] > 0, out[1], out[2]

    def _guess(self, score: float) -> float:
        """The quadratics are rough fits to the Tracy-Widom quantiles."""
        score = min(max(score if self._is_largest else -score, -6), 6)
        if self.complex:
            distance = -1.80 + score * (0.90 + 0.033 * score)
        else:
            distance = -1.27 + score * (1.25 + 0.06 * score)
        centre, scale = self._edge(self._size - 0.5, self._size + max(self._first, 1) - 1.5)
        return Line(*self._bounds).point(centre + scale * distance)

    def _draw(self, rng: "Generator", out: Array) -> None:
        from variate._kernels.random.bidiagonal import draw_extreme_roots
        from variate._kernels.random.variates import Bits

        dim, _, error_df = self._row
        law = self._size, self._first, error_df - (dim - 1), self._is_largest, self.complex
        bits, piece = Bits(rng.bit_generator), ROOTS_PER_PIECE // self._size
        for start in range(0, len(out), piece):
            draw_extreme_roots(bits, *law, out[start : start + piece])
