"""The matrix-normal inverse Wishart law, which is the posterior under a flat or conjugate prior."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from variate._random import variates
from variate._support.arrays import Array
from variate.gibbs._running import block_sweeps
from variate.multivariate.parts import InverseWishartFactors, multiply
from variate.scale import identity

FIRST_CUTS = 64, 512  # The sweeps after which a first block may pause.

# Sweeps of the transposed coefficients, (sweeps, p, k), and of lower factors of Σ, (sweeps, p, p).
Block = tuple[Array, Array]


def standard_factors(rng: np.random.Generator, df: float, dim: int, count: int) -> Iterator[Array]:
    """Blocks of `count` lower factors of IW(df, I), without end. Each replaces the last."""
    law, factors = InverseWishartFactors(df, identity(dim)), np.empty((count, dim, dim))
    while True:
        law.fill("cholesky", rng, factors)
        yield factors


class ClosedForm(NamedTuple):
    """Σ ~ IW(df, factor factor'), and vec(B) | Σ ~ N(vec(mean), Σ ⊗ root root')."""

    df: float
    factor: Array
    mean: Array
    root: Array

    @property
    def marginal_df(self) -> float:
        """That of each coefficient's t, and of each variance's inverse chi-square."""
        return self.df - len(self.factor) + 1

    def project(self, weights: Array) -> "ClosedForm":
        """The posterior for the single response Y weights."""
        spread = np.full((1, 1), float(np.linalg.norm(weights @ self.factor)))
        return ClosedForm(self.marginal_df, spread, self.mean @ weights[:, None], self.root)

    def blocks(
        self, rng: np.random.Generator, more_work: int = 0, gradual: bool = False
    ) -> Iterator[Block]:
        """Independent draws. `more_work` counts a sweep's other values, to size the blocks."""
        for normals, standard in self.standard_blocks(rng, more_work, gradual):
            factors = multiply(self.factor, standard, len(self.factor))
            yield self.coefficients(factors @ variates.normals(rng, normals)), factors

    def standard_blocks(
        self, rng: np.random.Generator, more_work: int, gradual: bool
    ) -> Iterator[Block]:
        """Room for the coefficients, beside factors of IW(df, I).

        With `gradual`, the first block comes in parts, so that a short run need not finish it.
        The draws are the same, unless the caller also draws from `rng` between blocks.
        """
        k, p = self.mean.shape
        sweeps = block_sweeps(p * (p + k) + more_work)
        room = np.empty((sweeps, p, k))
        cuts = [0, *(cut for cut in FIRST_CUTS if gradual and 2 * cut < sweeps), sweeps]
        for factors in standard_factors(rng, self.df, p, sweeps):
            yield from ((room[start:stop], factors[start:stop]) for start, stop in pairwise(cuts))
            cuts = [0, sweeps]

    def coefficients(self, whitened: Array) -> Array:
        """B' = mean' + Θ root', for a block of Θ."""
        offsets = whitened.reshape(-1, len(self.root)).dot(self.root.T)
        return np.asarray(offsets.reshape(whitened.shape) + self.mean.T)
