"""How each covariance test makes new tables for which its hypothesis holds.

Each function gives a `Resample` of the test's statistic, on the scale of -2 log λ.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from variate._support.arrays import Array
from variate.inference._hypotheses.heavy_tails import Resample
from variate.inference._hypotheses.residuals import Residuals
from variate.inference._hypotheses.samples import helmert

if TYPE_CHECKING:
    from numpy.random import Generator


def dealing_rows(pooled: Residuals) -> Resample:
    """For equal covariances: the residuals are dealt to the groups afresh."""
    whitened, edges = pooled.whitened, _edges(pooled.sizes)
    dfs = [size - 1 for size in pooled.sizes]

    def resample(rng: "Generator", count: int) -> Array:
        order = rng.permuted(np.tile(np.arange(len(whitened)), (count, 1)), axis=1)
        dealt = whitened.take(order, axis=0)
        parts = [_scatters(dealt[:, start:stop]) for start, stop in edges]
        own = sum(df * _log_dets(part / df) for df, part in zip(dfs, parts, strict=True))
        return pooled.df * _log_dets(np.sum(parts, axis=0) / pooled.df) - own

    return resample


def flipping_blocks(rows: Array, sizes: Sequence[int]) -> Resample:
    """For independence: each row's blocks, of these sizes, get random signs.

    Shuffling them would also break the link between their sizes, which heavy-tailed rows have even
    when they are uncorrelated.
    """

    def resample(rng: "Generator", count: int) -> Array:
        signs = _signs(rng, (count, len(rows), len(sizes)))
        stack = _scatters(rows * np.repeat(signs, sizes, axis=2))
        own = sum(_log_dets(stack[:, start:stop, start:stop]) for start, stop in _edges(sizes))
        return (len(rows) - 1) * (own - _log_dets(stack))

    return resample


def turning_rows(rows: Array, sizes: Sequence[int]) -> Resample:
    """For sphericity: each row's values are shuffled, and get random signs.

    Every row keeps its length, on which the statistic's mean depends, and loses its direction.
    `sizes` are those of the groups.
    """

    def resample(rng: "Generator", count: int) -> Array:
        turned = _shuffled(rng, rows, count)
        turned *= _signs(rng, turned.shape)
        return _mauchly(_scatters(turned, sizes), len(rows) - len(sizes))

    return resample


def shuffling_conditions(contrasts: Array, sizes: Sequence[int]) -> Resample:
    """For the sphericity of contrasts: each subject's values are shuffled among the conditions."""
    basis = helmert(contrasts.shape[1] + 1)
    rows = contrasts @ basis.T

    def resample(rng: "Generator", count: int) -> Array:
        stack = _scatters(_shuffled(rng, rows, count), sizes)
        return _mauchly(basis.T @ stack @ basis, len(rows) - len(sizes))

    return resample


def turning_and_drawing(rows: Array) -> Resample:
    """For a given covariance, by which the rows have been whitened.

    The statistic is Mauchly's plus ν p (q - 1 - log q), where q is the mean variance. The first
    part is resampled as for sphericity, and q by a bootstrap of the rows' squared lengths.
    """
    turning = turning_rows(rows, [len(rows)])
    squares = np.einsum("ij,ij->i", rows, rows)
    squares /= squares.mean()
    weight = (len(rows) - 1) * rows.shape[1]

    def resample(rng: "Generator", count: int) -> Array:
        drawn = squares.take(rng.integers(len(rows), size=(count, len(rows))))
        q = drawn.mean(axis=1)
        # The variance of q grows with the kurtosis, so each statistic is rescaled from its own to
        # the data's. Without that, a sample that happens to lack wild rows is rejected too often.
        rescaling = squares.var() / (drawn.var(axis=1) / q**2)
        return np.asarray(turning(rng, count) + weight * (q - 1 - np.log(q)) * rescaling)

    return resample


def _shuffled(rng: "Generator", rows: Array, count: int) -> Array:
    copies = np.tile(rows, (count, 1, 1))
    return rng.permuted(copies, axis=2, out=copies)


def _signs(rng: "Generator", shape: tuple[int, ...]) -> Array:
    return np.asarray(2 * rng.integers(2, size=shape, dtype=np.int8) - 1)


def _mauchly(stack: Array, df: int) -> Array:
    dim = stack.shape[1]
    return np.asarray(df * (dim * np.log(np.einsum("bii->b", stack) / dim) - _log_dets(stack)))


def _scatters(stack: Array, sizes: Sequence[int] = ()) -> Array:
    """The sums of squares and products of each table in a stack, about the means of its groups."""
    if len(sizes) > 1:
        starts = [start for start, _ in _edges(sizes)]
        between = np.add.reduceat(stack, starts, axis=1) / np.sqrt(sizes)[:, None]
    else:  # A product is several times as fast.
        between = np.full((1, stack.shape[1]), stack.shape[1] ** -0.5) @ stack
    return np.asarray(stack.swapaxes(1, 2) @ stack - between.swapaxes(1, 2) @ between)


def _log_dets(stack: Array) -> Array:
    """Minus infinity for a matrix that is not positive definite."""
    signs, logs = np.linalg.slogdet(stack)
    return np.where(signs > 0, logs, -np.inf)


def _edges(sizes: Sequence[int]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(sizes, initial=0)))
