"""Random factors F, of which F F' is a draw."""

import copy
import math
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from variate._kernels.random.bartlett import bartlett, log_determinants
from variate._kernels.random.noncentral_bartlett import noncentral_rows
from variate._kernels.random.variates import Bits
from variate._random.streams import split
from variate._support.arrays import Array
from variate.multivariate import products
from variate.multivariate._noncentrality import diagonalise
from variate.scale import Scale

Flags = NDArray[np.bool_]


class WishartFactors:
    """F = L A, from the scale's factor L and a Bartlett factor A."""

    triangular = True
    first_row = 0  # Of those that the Bartlett step fills.
    threads = 1  # That share each product.

    def __init__(self, df: float, scale: Scale, span: int) -> None:
        """The draws lie in a space of `span` dimensions."""
        self.scale = scale
        self.dim = scale.dim
        self.rank = min(span, math.ceil(df))  # Of each draw. Later columns of F are zero.
        self.dfs = np.subtract(df, np.arange(self.rank), dtype=np.float64)

    def draw(self, rng: Generator, stack: Array) -> Array:
        """As many factors as `stack` holds. It is overwritten, and may be the result."""
        self._bartlett(rng, stack)
        return products.multiply(self.scale.factor, stack, self.rank, self.threads)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        """log det F F' of the factors that `draw` would give, which must have full rank."""
        return self._left_logdet + self._bartlett_logs(rng, count)

    def square(self, roots: Array, out: Array) -> None:
        """Set `out` to F F'."""
        products.gram(roots, self.rank, self.triangular, out, self.threads)

    def varies(self) -> Flags:
        """For each variable, whether it is ever other than 0."""
        return np.asarray(self.scale.factor.any(axis=1))

    def shared_by(self, threads: int) -> Self:
        shared = copy.copy(self)
        shared.threads = threads
        return shared

    @cached_property
    def _left_logdet(self) -> float:
        return self.scale.logdet

    def _bartlett(self, rng: Generator, stack: Array) -> None:
        normal_bits, diagonal_bits = Bits(split(rng)), Bits(rng.bit_generator)
        stack.view(np.uint8).fill(0)  # As bytes, NumPy clears it twice as fast.
        bartlett(diagonal_bits, normal_bits, self.dfs, self.first_row, stack)

    def _bartlett_logs(self, rng: Generator, count: int) -> Array:
        split(rng)  # The normals' bits, so that the diagonal's are those of `_bartlett`.
        logs = np.empty(count)
        log_determinants(Bits(rng.bit_generator), self.dfs[self.first_row :], logs)
        return logs


class InverseWishartFactors(WishartFactors):
    """F = L A⁻¹, with the degrees of freedom of A in rising order."""

    def __init__(self, df: float, scale: Scale) -> None:
        super().__init__(df, scale, scale.dim)
        self.dfs = self.dfs[::-1].copy()

    def draw(self, rng: Generator, stack: Array) -> Array:
        self._bartlett(rng, stack)
        return products.divide(self.scale.factor, stack, self.threads)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        return self._left_logdet - self._bartlett_logs(rng, count)


class NoncentralFactors(WishartFactors):
    """F = B A, in a basis B where only the leading rows of A differ from the central law's."""

    triangular = False

    def __init__(self, df: float, scale: Scale, noncentrality: Scale) -> None:
        self.df, self.noncentrality = df, noncentrality
        self.basis, self.means, self.fixed = diagonalise(scale, noncentrality)
        self.first_row = len(self.means)
        super().__init__(df, scale, scale.rank + self.fixed)

    def draw(self, rng: Generator, stack: Array) -> Array:
        leading_bits = Bits(split(rng))
        self._bartlett(rng, stack)
        self._leading_rows(leading_bits, stack)
        with products.blas():
            return self.basis @ stack

    def log_determinants(self, rng: Generator, count: int) -> Array:
        corners = np.empty((count, self.first_row, self.first_row))
        leading = self._leading_rows(Bits(split(rng)), corners)
        return leading + super().log_determinants(rng, count)

    def varies(self) -> Flags:
        return np.asarray(super().varies() | self.noncentrality.factor.any(axis=1))

    @cached_property
    def _left_logdet(self) -> float:
        with products.blas():
            return 2 * float(np.linalg.slogdet(self.basis).logabsdet)

    def _leading_rows(self, bits: Bits, stack: Array) -> Array:
        """Fill them, and return their log determinants."""
        logs = np.empty(len(stack))
        noncentral_rows(bits, self.df, self.fixed, self.means, stack, logs)
        return logs
