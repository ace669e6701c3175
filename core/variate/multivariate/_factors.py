"""Random factors F, of which F F' is a draw."""

import copy
import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from variate._kernels.linalg.lanes import FORMS
from variate._kernels.random.bartlett import bartlett, draw_in_lanes, log_determinants
from variate._kernels.random.noncentral_bartlett import noncentral_rows
from variate._kernels.random.variates import Bits
from variate._random.streams import split
from variate._support.arrays import Array
from variate._support.labels import Labels
from variate.multivariate import _products
from variate.multivariate._noncentrality import diagonalise
from variate.scale import Scale


class Factors(ABC):
    """What a matrix law supplies to be sampled. Every `emit` follows from it."""

    triangular = True
    threads = 1  # That share each product.
    dfs: Array  # Of the chi-squares on the diagonal, in a law that has one Bartlett factor.

    def __init__(self, dim: int, labels: Labels) -> None:
        self.dim, self.labels = dim, labels
        self.rank = dim  # Of each draw. Later columns of F are zero.

    @abstractmethod
    def draw(self, rng: Generator, stack: Array) -> Array:
        """As many factors as `stack` holds. It is overwritten, and may be the result."""

    @abstractmethod
    def log_determinants(self, rng: Generator, count: int) -> Array:
        """log det F F' of the factors that `draw` would give, which must have full rank."""

    def fill(self, form: str, rng: Generator, out: Array) -> None:
        """Fill `out` with each draw's "matrix", "cholesky" factor or "correlation" matrix."""
        self.write(self.draw(rng, out), form, out)

    def write(self, roots: Array, form: str, out: Array) -> None:
        _products.in_form(roots, self.rank, self.triangular, form, out, self.threads)

    def can_overflow(self) -> bool:
        return True

    def varies(self) -> NDArray[np.bool_]:
        """For each variable, whether it is ever other than 0."""
        return np.ones(self.dim, dtype=bool)

    def shared_by(self, threads: int) -> Self:
        shared = copy.copy(self)
        shared.threads = threads
        return shared


class WishartFactors(Factors):
    """F = L A, from the scale's factor L and a Bartlett factor A."""

    inverse = False

    def __init__(self, df: float, scale: Scale, span: int) -> None:
        """The draws lie in a space of `span` dimensions."""
        super().__init__(scale.dim, scale.labels)
        self.scale = scale
        self.rank = min(span, math.ceil(df))
        self.dfs = np.subtract(df, np.arange(self.rank), dtype=np.float64)

    def draw(self, rng: Generator, stack: Array) -> Array:
        if self.dim <= _products.KERNEL_DIM:
            self.fill("cholesky", rng, stack)
            return stack
        _bartlett(rng, self.dfs, 0, stack)
        if self.inverse:
            return _products.divide(self.scale.factor, stack, self.threads)
        return _products.multiply(self.scale.factor, stack, self.rank, self.threads)

    def fill(self, form: str, rng: Generator, out: Array) -> None:
        if self.dim <= _products.KERNEL_DIM:
            draw_in_lanes(
                *_sources(rng), self.dfs, self.scale.factor, self.inverse, FORMS[form], out
            )
        else:
            super().fill(form, rng, out)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        logs = _bartlett_logs(rng, self.dfs, count)
        return self._scale_logdet - logs if self.inverse else self._scale_logdet + logs

    def can_overflow(self) -> bool:
        """Variates made from 64-bit words never pass their means by a factor anywhere near 1e50."""
        largest = max(self.scale.matrix.diagonal().tolist()) * (
            max(self.dfs.tolist(), default=0) + 1
        )
        return bool(self.inverse or largest > 1e250)

    def varies(self) -> NDArray[np.bool_]:
        return np.asarray(self.scale.factor.any(axis=1))

    @cached_property
    def _scale_logdet(self) -> float:
        return self.scale.logdet


class InverseWishartFactors(WishartFactors):
    """F = L A⁻¹, with the degrees of freedom of A in rising order."""

    inverse = True

    def __init__(self, df: float, scale: Scale) -> None:
        super().__init__(df, scale, scale.dim)
        self.dfs = self.dfs[::-1].copy()


class NoncentralFactors(Factors):
    """F = B A, in a basis B where only the leading rows of A differ from the central law's."""

    triangular = False

    def __init__(self, df: float, scale: Scale, noncentrality: Scale) -> None:
        super().__init__(scale.dim, scale.labels)
        self.df, self.scale, self.noncentrality = df, scale, noncentrality
        self.basis, self.means, self.fixed = diagonalise(scale, noncentrality)
        self.rank = min(scale.rank + self.fixed, math.ceil(df))
        self.dfs = np.subtract(df, np.arange(self.rank), dtype=np.float64)

    def draw(self, rng: Generator, stack: Array) -> Array:
        leading_bits = Bits(split(rng))
        _bartlett(rng, self.dfs, len(self.means), stack)
        noncentral_rows(leading_bits, self.df, self.fixed, self.means, stack, np.empty(0))
        return _products.multiply_full(self.basis, stack)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        leading, no_matrices = np.empty(count), np.empty((0, self.dim, self.dim))
        noncentral_rows(Bits(split(rng)), self.df, self.fixed, self.means, no_matrices, leading)
        rest = _bartlett_logs(rng, self.dfs[len(self.means) :], count)
        return leading + (self._basis_logdet + rest)

    def varies(self) -> NDArray[np.bool_]:
        return np.asarray(self.scale.factor.any(axis=1) | self.noncentrality.factor.any(axis=1))

    @cached_property
    def _basis_logdet(self) -> float:
        with _products.blas():
            return 2 * float(np.linalg.slogdet(self.basis).logabsdet)


def _sources(rng: Generator) -> tuple[Bits, Bits]:
    """The bits of a Bartlett factor's diagonal, and those of its normals."""
    normal_bits = Bits(split(rng))
    return Bits(rng.bit_generator), normal_bits


def _bartlett(rng: Generator, dfs: Array, first_row: int, stack: Array) -> None:
    stack.view(np.uint8).fill(0)  # As bytes, NumPy clears it twice as fast.
    bartlett(*_sources(rng), dfs, first_row, stack)


def _bartlett_logs(rng: Generator, dfs: Array, count: int) -> Array:
    logs = np.empty(count)
    log_determinants(_sources(rng)[0], dfs, logs)
    return logs
