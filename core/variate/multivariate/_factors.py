"""Random factors F, of which F F' is a draw."""

import copy
import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from variate._kernels.linalg.forms import FORMS
from variate._kernels.random.bartlett import bartlett, draw_in_lanes, log_determinants
from variate._kernels.random.noncentral_bartlett import noncentral_rows
from variate._kernels.random.variates import Bits
from variate._random.streams import split
from variate._support.arrays import Array
from variate._support.hermitian import as_doubles
from variate._support.labels import Labels
from variate.multivariate import _products
from variate.multivariate._noncentrality import diagonalise
from variate.scale import Scale

# A pivot whose square underflows. Any smaller one gives the same correlations, partial correlations
# and shares, to the last bit. Unlike those, it can be a divisor.
NEGLIGIBLE_PIVOT = 1e-170
# Variates made from 64-bit words never pass their means by a factor anywhere near 1e50, so a draw
# cannot overflow if its mean is below this.
SAFE_MEAN = 1e250


class Factors(ABC):
    """What a matrix law supplies to be sampled. Every `emit` follows from it."""

    triangular = True
    dtype: type = float  # Or complex.
    threads = 1  # That share each product.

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
        """Fill `out` with one of the `FORMS` of each draw, such as its "correlation" matrix."""
        self.write(self.draw(rng, out), form, out)

    def write(self, roots: Array, form: str, out: Array) -> None:
        _products.in_form(roots, self.rank, self.triangular, form, out, self.threads)

    def room(self, count: int) -> Array:
        return np.empty((count, self.dim, self.dim), self.dtype)

    def bounded(self) -> "Factors":
        """The same draws, as far as their ratios show, but with no pivot that has underflowed."""
        return self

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
    least_pivot = 0.0

    def __init__(self, df: float, scale: Scale, span: int) -> None:
        """The draws lie in a space of `span` dimensions."""
        super().__init__(scale.dim, scale.labels)
        self.scale = scale
        self.rank = min(span, math.ceil(df))
        self.dfs = np.subtract(df, np.arange(self.rank), dtype=np.float64)  # Of the chi-squares.
        if scale.is_complex:
            self.dtype, self.dfs = complex, 2 * self.dfs

    def draw(self, rng: Generator, stack: Array) -> Array:
        if self.dim <= _products.KERNEL_DIM:
            self.fill("cholesky", rng, stack)
            return stack
        _bartlett(rng, self.dfs, self.least_pivot, 0, stack)
        if self.inverse:
            return _products.divide(self.scale.factor, stack, self.threads)
        return _products.multiply(self.scale.factor, stack, self.rank, self.threads)

    def fill(self, form: str, rng: Generator, out: Array) -> None:
        if self.dim <= _products.KERNEL_DIM:
            low, doubles = as_doubles(self.scale.factor), as_doubles(out)
            draw_in_lanes(
                *_sources(rng), self.dfs, self.least_pivot, low, self.inverse, FORMS[form], doubles
            )
        else:
            super().fill(form, rng, out)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        logs = _bartlett_logs(rng, self.dfs, count)
        if self.scale.is_complex:  # Each squared pivot is half a chi-square.
            logs -= self.rank * math.log(2)
        return self._scale_logdet - logs if self.inverse else self._scale_logdet + logs

    def bounded(self) -> Self:
        bounded = copy.copy(self)
        bounded.least_pivot = NEGLIGIBLE_PIVOT
        return bounded

    def can_overflow(self) -> bool:
        largest_df = max(self.dfs.tolist(), default=0)
        return self.inverse or max(self.scale.variances.tolist()) * (largest_df + 1) > SAFE_MEAN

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
        return _products.multiply_full(self.basis, self._in_basis(rng, stack))

    def fill(self, form: str, rng: Generator, out: Array) -> None:
        if form not in ("inverse", "partial"):
            return super().fill(form, rng, out)
        # The inverse has the factor B⁻ᵀ A⁻ᵀ, which stays one if its columns are reversed.
        standard = self._in_basis(rng, out)
        if form == "partial":
            pivots = _products.diagonals(standard)
            pivots.clip(min=NEGLIGIBLE_PIVOT, out=pivots)
        roots = _products.multiply_full(self._inverse_basis, _products.flipped_inverses(standard))
        if form == "partial":
            return _products.correlations(roots, self.dim, False, out, self.threads, negated=True)
        return self.write(roots, "matrix", out)

    def _in_basis(self, rng: Generator, stack: Array) -> Array:
        leading_bits = Bits(split(rng))
        _bartlett(rng, self.dfs, 0.0, len(self.means), stack)
        noncentral_rows(leading_bits, self.df, self.fixed, self.means, stack, np.empty(0))
        return stack

    def log_determinants(self, rng: Generator, count: int) -> Array:
        leading, no_matrices = np.empty(count), np.empty((0, self.dim, self.dim))
        noncentral_rows(Bits(split(rng)), self.df, self.fixed, self.means, no_matrices, leading)
        rest = _bartlett_logs(rng, self.dfs[len(self.means) :], count)
        return leading + (self._basis_logdet + rest)

    def varies(self) -> NDArray[np.bool_]:
        return np.asarray(self.scale.factor.any(axis=1) | self.noncentrality.factor.any(axis=1))

    @cached_property
    def _inverse_basis(self) -> Array:
        """B⁻ᵀ, with its columns reversed. It is found in units that make B's rows alike."""
        units = np.abs(self.basis).max(axis=1, keepdims=True)
        with _products.blas():
            return np.ascontiguousarray(np.linalg.inv(self.basis / units).T[:, ::-1] / units)

    @cached_property
    def _basis_logdet(self) -> float:
        with _products.blas():
            return 2 * float(np.linalg.slogdet(self.basis).logabsdet)


def _sources(rng: Generator) -> tuple[Bits, Bits]:
    """The bits of a Bartlett factor's diagonal, and those of its normals."""
    normal_bits = Bits(split(rng))
    return Bits(rng.bit_generator), normal_bits


def _bartlett(rng: Generator, dfs: Array, least_pivot: float, first_row: int, stack: Array) -> None:
    stack.view(np.uint8).fill(0)  # As bytes, NumPy clears it twice as fast.
    bartlett(*_sources(rng), dfs, least_pivot, first_row, as_doubles(stack))


def _bartlett_logs(rng: Generator, dfs: Array, count: int) -> Array:
    logs = np.empty(count)
    log_determinants(_sources(rng)[0], dfs, logs)
    return logs
