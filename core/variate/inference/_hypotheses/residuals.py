"""Rows less the means of their groups, factored without forming their sums of squares."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from variate._support.arrays import Array
from variate._support.triangular import invert_lower
from variate.tables import upper_factor


class Residuals:
    """The `centred` rows, which are in the columns' `units`, as Q R. R is the `factor`."""

    def __init__(self, centred: Array, units: Array, sizes: Sequence[int], df: int) -> None:
        self.centred, self.units, self.sizes, self.df = centred, units, sizes, df
        self.factor: Array = upper_factor(centred)
        self.dim = len(self.factor)

    @cached_property
    def whitened(self) -> Array:
        """Q, whose columns are orthonormal."""
        return self.centred @ invert_lower(self.factor.T).T

    @cached_property
    def leverages(self) -> Array:
        """Each row's squared length in Q, over its upper limit of 1 - 1/(its group's size)."""
        room = np.repeat([1 - 1 / size for size in self.sizes], self.sizes)
        return np.asarray(np.einsum("ij,ij->i", self.whitened, self.whitened) / room)

    @property
    def conditional_sds(self) -> Array:
        """The standard deviation of each column in its unit, given the columns before it."""
        return np.asarray(self.factor.diagonal() / math.sqrt(self.df))

    def log_det(self, sds: Array | float, units: Array | float = 1.0) -> float:
        """Of the covariance, once each column is divided by `sds` times `units`, a power of two.

        Powers of two are taken apart, so that no ratio overflows and no large logarithms cancel.
        """
        fractions, powers = np.frexp(sds)
        fractions, own_powers = np.frexp(self.conditional_sds / fractions)
        powers = own_powers - powers + np.frexp(self.units)[1] - np.frexp(units)[1]
        is_near_one = np.abs(powers) < 100
        ratios = np.ldexp(fractions, np.where(is_near_one, powers, 0))
        return 2 * (math.fsum(np.log(ratios)) + math.log(2) * int(powers[~is_near_one].sum()))


def in_units(values: Array) -> tuple[Array, Array]:
    """A copy, in units that are powers of two and put each column within ±2; and those units."""
    table = np.array(values, order="F")
    units = np.ldexp(1.0, np.frexp(np.maximum(table.max(axis=0), -table.min(axis=0)))[1] - 1)
    table /= units
    return table, units


def centred(values: Array, sizes: Sequence[int] = ()) -> tuple[Array, Array]:
    """As `in_units`, less the mean of each row's group."""
    table, units = in_units(values)
    for part in np.split(table, np.cumsum(sizes[:-1], dtype=int)):
        for _ in range(2):  # The second pass removes the rounding of a large mean.
            part -= part.mean(axis=0)
    return table, units


def offsets(table: Array) -> Array:
    """For `check_rank`: roughly the most that `centred` can have taken from a column's length."""
    return np.full(table.shape[1], math.sqrt(len(table)))
