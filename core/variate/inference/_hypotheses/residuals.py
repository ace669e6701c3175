"""Rows less the means of their groups, factored without forming their sums of squares."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from variate._support.arrays import Array
from variate._support.tables import upper_factor
from variate._support.triangular import invert_lower


class Residuals:
    """The `centred` rows, which are in the columns' `units`, as Q R. R is the `factor`."""

    def __init__(self, centred: Array, units: Array, sizes: Sequence[int]) -> None:
        self.centred, self.units, self.sizes = centred, units, sizes
        self.df = len(centred) - len(sizes)
        self.factor: Array = upper_factor(centred)

    @cached_property
    def whitened(self) -> Array:
        """Q, whose columns are orthonormal."""
        return self.centred @ invert_lower(self.factor.T).T

    @cached_property
    def leverages(self) -> Array:
        """Each row's squared length in Q, over its upper limit of 1 - 1/(its group's size)."""
        room = np.repeat([1 - 1 / size for size in self.sizes], self.sizes)
        return np.asarray(np.einsum("ij,ij->i", self.whitened, self.whitened) / room)

    def log_det(self, units: Array | float) -> float:
        """Of the covariance, in these units. Units near the sds keep large logs from cancelling."""
        with np.errstate(over="ignore", divide="ignore"):
            return 2 * math.fsum(np.log(self.conditional_sds() / units).tolist())

    def conditional_sds(self) -> Array:
        """The standard deviation of each column, given those before it."""
        return np.asarray(self.factor.diagonal() / math.sqrt(self.df) * self.units)


def centred(values: Array, sizes: Sequence[int] = ()) -> tuple[Array, Array]:
    """Rows less the mean of their group, in units that put each column's values within ±2."""
    table = np.array(values, order="F")
    units = np.ldexp(1.0, np.frexp(np.maximum(table.max(axis=0), -table.min(axis=0)))[1] - 1)
    table /= units
    for part in np.split(table, np.cumsum(sizes[:-1], dtype=int)):
        for _ in range(2):  # The second pass removes the rounding of a large mean.
            part -= part.mean(axis=0)
    return table, units


def offsets(table: Array) -> Array:
    """For `check_rank`: roughly the most that `centred` can have taken from a column's length."""
    return np.full(table.shape[1], math.sqrt(len(table)))
