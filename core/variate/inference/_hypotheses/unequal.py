"""Tests of means for groups whose covariance matrices may differ.

Under the hypothesis, H has the mean Ω = Σ a_g Σ_g, for each group's share a_g of the term. Wilks'
test estimates Ω from the pooled covariance, which weighs the groups by their sizes instead. Here
each group's own covariance is used. H and that estimate are then taken for Wishart matrices, with
the degrees of freedom that match their total variances (Zhang and Xiao 2012). For two groups this
is the test of Krishnamoorthy and Yu (2004), and for two groups and one response it is Welch's.

The statistics take stacks of studies on their leading axes.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.inference._hypotheses.null_laws import wilks_log_p
from variate.univariate.ncf import ncf
from variate.univariate.ncx2 import ncx2

UNEQUAL = "unequal-cov"  # The name of this kind of p-value, beside "exact".
# The adjusted test leads unless `p_of_equality` is above one of these. With groups of one size,
# Wilks' test withstands all but a gross difference. With others it fails at a slight one, so it
# leads only if the covariances are more alike than most samples from one law would be.
LEVEL_IF_BALANCED, LEVEL_IF_UNBALANCED = 0.001, 0.75
BOX_DF_PER_RESPONSE = 2  # In each group. With fewer, Box's approximation rejects too often.
# The estimate of Ω is inverted only if it rests on this many more df than there are responses.
# With fewer, simulated tests at 5% rejected 10% to 80% of true hypotheses.
SPARE_DF = 2
LEAST_EIGENVALUE = 1e-12  # Over the largest, of a matrix that is to be inverted.


class Spreads(NamedTuple):
    """Each group's covariance matrix, its degrees of freedom, and its number of rows."""

    covariances: Array
    dfs: Array
    sizes: Sequence[int]

    @classmethod
    def of(cls, residuals: Array, sizes: Sequence[int], dfs: Array) -> "Spreads":
        """From residuals that have each group's rows together."""
        parts = np.split(residuals, np.cumsum(sizes[:-1]))
        return cls(np.array([part.T @ part for part in parts]) / dfs[:, None, None], dfs, sizes)

    @property
    def dim(self) -> int:
        return int(self.covariances.shape[-1])

    def of_responses(self, place: slice) -> "Spreads":
        return self._replace(covariances=self.covariances[:, place, place])

    def combined(self, weights: Array) -> Array:
        return np.asarray(np.einsum("g,...gij->...ij", weights, self.covariances))

    def whitened_by(self, matrix: Array) -> Array:
        """The covariances times the inverse of `matrix`, which is all that their traces need."""
        return np.asarray(np.linalg.inv(matrix)[..., None, :, :] @ self.covariances)


class Weights(NamedTuple):
    """How the groups enter H = Y'AY, where A is a projection.

    `shares` has the sum of A's diagonal over each group. Let b_gh be the sum of A's squared entries
    in the rows of g and the columns of h. `mixed` takes x_h, on the last axis, to Σ b_gh x_h.
    """

    shares: Array
    mixed: Callable[[Array], Array]

    @classmethod
    def one_way(cls, sizes: Sequence[int]) -> "Weights":
        """Here b_gh = (δ_gh - √(π_g π_h))², for the groups' proportions π of the rows."""
        pi = np.divide(sizes, sum(sizes))
        return cls(1 - pi, lambda x: (1 - 2 * pi) * x + pi * (x @ pi)[..., None])

    @classmethod
    def of_basis(cls, basis: Array, sizes: Sequence[int]) -> "Weights":
        """For A = basis basis', with each group's rows together."""
        parts = [_fewest_rows(part) for part in np.split(basis, np.cumsum(sizes[:-1]))]
        starts = np.cumsum([0, *map(len, parts[:-1])])
        rows = np.vstack(parts)
        b = np.add.reduceat(np.add.reduceat((rows @ rows.T) ** 2, starts), starts, axis=1)
        return cls(b.sum(axis=1), lambda x: x @ b)


def should_adjust(spreads: Spreads) -> Any:
    """Whether the adjusted test leads. For one response it is Welch's, and costs little power."""
    if len(set(spreads.sizes)) == 1:
        return p_of_equality(spreads) <= LEVEL_IF_BALANCED
    return spreads.dim == 1 or p_of_equality(spreads) <= LEVEL_IF_UNBALANCED


def p_of_equality(spreads: Spreads) -> Any:
    """Roughly, that the covariances are equal.

    Bartlett's test of their overall sizes is quick to see what harms Wilks' test most, and needs
    no large group. Box's M, given rows enough, sees any difference. Each gets half of the level.
    """
    dfs, dim = spreads.dfs, spreads.dim
    overall = _trace(spreads.whitened_by(spreads.combined(dfs)))
    of_sizes = _box_p(Spreads(overall[..., None, None], dfs * dim, spreads.sizes))
    if dim == 1 or dfs.min() < BOX_DF_PER_RESPONSE * dim:
        return of_sizes
    return 2 * np.minimum(of_sizes, _box_p(spreads))


def adjusted_log_p(explained: Array, spreads: Spreads, weights: Weights, log_p: Any) -> Any:
    """The p-value for H = explained'explained. `log_p` is Wilks', and E must be the identity.

    A group with too few rows says little about its covariance. Then H is compared with Ω by their
    traces alone, and the larger of that p-value and Wilks' is taken.
    """
    if can_invert(spreads, weights):
        return _each_wilks_log_p(spreads.dim, *_adjusted_wilks(explained, spreads, weights))
    return np.maximum(log_p, trace_log_p(explained, spreads, weights))


def can_invert(spreads: Spreads, weights: Weights) -> bool:
    """Whether the groups that matter to the term have rows enough to estimate all of Ω."""
    shares = weights.shares
    df_if_equal = shares.sum() ** 2 / np.sum(shares**2 / spreads.dfs)
    eigenvalues = np.linalg.eigvalsh(spreads.combined(shares))
    is_regular = (eigenvalues[..., 0] > LEAST_EIGENVALUE * eigenvalues[..., -1]).all()
    return bool(is_regular and (spreads.dim == 1 or df_if_equal >= spreads.dim + SPARE_DF))


def trace_log_p(explained: Array, spreads: Spreads, weights: Weights) -> Any:
    """Of F = tr H / tr Ω, with the degrees of freedom of Box (1954) and Huynh (1978).

    For groups of one covariance those are Greenhouse and Geisser's.
    """
    covariances, shares = spreads.covariances, weights.shares
    expected = _trace(covariances) @ shares
    df1 = expected**2 / _trace_of_product(covariances, _mixed(covariances, weights)).sum(axis=-1)
    df2 = expected**2 / (_trace_of_product(covariances, covariances) @ (shares**2 / spreads.dfs))
    return ncf.sf(np.sum(explained**2, axis=(-2, -1)) / expected, df1, df2, 0, log=True)


def _adjusted_wilks(explained: Array, spreads: Spreads, weights: Weights) -> tuple[Any, Any, Any]:
    """-log Λ, and the degrees of freedom of the hypothesis and of the error."""
    dim, omega = spreads.dim, spreads.combined(weights.shares)
    own = spreads.whitened_by(omega)

    def variance(first: Array, second: Array) -> Array:
        """Summed over the entries of a Wishart matrix on 1 df, if both are its scale."""
        return _trace_of_product(first, second) + _trace(first) * _trace(second)

    df1 = dim * (dim + 1) / variance(own, _mixed(own, weights)).sum(axis=-1)
    df2 = dim * (dim + 1) / (variance(own, own) @ (weights.shares**2 / spreads.dfs))
    df2 = np.minimum(df2, spreads.dfs.sum())
    ratio = np.linalg.solve(np.linalg.cholesky(omega), explained.swapaxes(-1, -2))
    roots = np.linalg.svd(ratio, compute_uv=False) ** 2
    return np.log1p(roots * (df1 / df2)[..., None]).sum(axis=-1), df1, df2


def _each_wilks_log_p(dim: int, statistics: Any, df1: Any, df2: Any) -> Any:
    """Where the error is left with too few degrees of freedom for a law, nothing is shown."""
    rows = zip(*(np.ravel(column).tolist() for column in (statistics, df1, df2)), strict=True)
    logs = [wilks_log_p(x, dim, h, e) if e > dim - 1 else 0.0 for x, h, e in rows]
    return np.reshape(logs, np.shape(statistics))


def _box_p(spreads: Spreads) -> Any:
    """Box's (1949) chi-square approximation to the p-value of M."""
    dfs, dim, others = spreads.dfs, spreads.dim, len(spreads.dfs) - 1
    pooled = np.linalg.slogdet(spreads.combined(dfs / dfs.sum())).logabsdet
    m = dfs.sum() * pooled - np.linalg.slogdet(spreads.covariances).logabsdet @ dfs
    excess = (np.sum(1 / dfs) - 1 / dfs.sum()) * (2 * dim**2 + 3 * dim - 1) / (6 * (dim + 1))
    corrected = np.maximum(m, 0) * (1 - excess / others)
    return ncx2.sf(corrected, others * math.comb(dim + 1, 2), 0)


def _mixed(matrices: Array, weights: Weights) -> Array:
    return np.moveaxis(weights.mixed(np.moveaxis(matrices, -3, -1)), -1, -3)


def _fewest_rows(rows: Array) -> Array:
    """Rows with the same sums of squares and products. A cell with no covariate needs only one."""
    _, lengths, directions = np.linalg.svd(np.linalg.qr(rows, mode="r"), full_matrices=False)
    kept = max(np.count_nonzero(lengths > 1e-8), 1)  # Against the basis' own lengths of 1.
    return np.asarray(lengths[:kept, None] * directions[:kept])


def _trace(matrices: Array) -> Array:
    return np.asarray(np.einsum("...ii->...", matrices))


def _trace_of_product(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("...ij,...ji->...", first, second))
