"""The coefficients of every group in a hierarchical regression, drawn together with their mean.

Group g has y = X (B + T u) + N(0, σ² I), with u ~ N(0, D) and D = L L'. Its rows are reduced to k:
an upper triangle R in place of X, and r in place of y. With u integrated out, r is N(R B, V) for
V = σ² I + S S' and S = R T L. Unlike a precision, V is well conditioned for a tiny D or few rows.

X is centred, which keeps B's digits. But u belongs to the caller's predictors, for which D is a
matrix of moderate correlations however small its variances. T adds offsets · u to the intercept.

The groups lie along the last axis of every array, so that the innermost loops vectorise.
"""

from variate._kernels.libm import sqrt
from variate._kernels.linalg.dense import cholesky
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.conjugate import draw_given_precision
from variate._kernels.mcmc.inner_product import inner_product
from variate._kernels.random.bulk import normals_into
from variate._kernels.random.variates import Bits
from variate._support.arrays import Array


class GroupEffects:
    """One chain's B and u. `columns[c, i, g]` is entry (i, c) of group g's [R r]."""

    def __init__(self, bits: Bits, columns: Array, offsets: Array) -> None:
        import numpy as np

        width, k, groups = columns.shape
        require_shapes(width == k + 1 and offsets.shape == (k,))
        self.bits, self.columns, self.offsets = bits, columns, offsets
        self.k, self.groups = k, groups
        self.mean = np.empty(k)  # B
        self.spread = np.empty((k, k, groups))  # S
        self.low = np.empty((k, k, groups))  # V's lower factor C, with its diagonal inverted.
        self.precision = np.empty((k, k))  # Of B.
        self.whitened = whitened = np.empty((k + 1, k, groups))  # C⁻¹ [R r], by columns.
        self.deviations = deviations = np.empty((k, groups))  # u
        self.residuals = residuals = np.empty((k, groups))  # r - R (B + T u)
        self.effect = effect = np.empty((k, groups))  # What a move of u does to R T u.
        self.source = np.empty(groups)
        # The same again as vectors, for inner products.
        self.all_whitened, self.all_deviations = whitened.ravel(), deviations.ravel()
        self.all_residuals, self.all_effect = residuals.ravel(), effect.ravel()

    def draw(self, factor: Array, sigma: float) -> bool:
        """B with u integrated out, then u given B. Returns False if rounding has defeated it."""
        self._spread(factor)
        self._factor(sigma)
        if not self._draw_mean():
            return False
        self._draw_deviations(factor, sigma)
        return True

    def scatter(self, a: int, b: int) -> float:
        """Σ u[a] u[b] over the groups."""
        size = self.groups
        return inner_product(self.all_deviations, a * size, self.all_deviations, b * size, size)

    def squares(self) -> float:
        return inner_product(self.all_residuals, 0, self.all_residuals, 0, self.k * self.groups)

    def aim(self, c: int, along: Array, sigma: float) -> None:
        """Prepare to add h (along · u) to coefficient c of T u, in every group.

        The log likelihood of that move is `slope` h - `curvature` h² / 2.
        """
        for g in range(self.groups):
            self.source[g] = 0.0
        for d in range(self.k):
            weight = along[d]
            if weight != 0.0:
                for g in range(self.groups):
                    self.source[g] += weight * self.deviations[d, g]
        for i in range(c + 1):
            for g in range(self.groups):
                self.effect[i, g] = self.columns[c, i, g] * self.source[g]
        size, variance = (c + 1) * self.groups, sigma * sigma
        self.curvature = inner_product(self.all_effect, 0, self.all_effect, 0, size) / variance
        self.slope = inner_product(self.all_effect, 0, self.all_residuals, 0, size) / variance

    def move(self, c: int, h: float) -> None:
        """Make the move that `aim` prepared."""
        back = h * self.offsets[c]
        for g in range(self.groups):
            self.deviations[c, g] += h * self.source[g]
        for g in range(self.groups):
            self.deviations[0, g] -= back * self.source[g]
        for i in range((c + 1) * self.groups):
            self.all_residuals[i] -= h * self.all_effect[i]

    def _spread(self, factor: Array) -> None:
        for i in range(self.k):
            for j in range(self.k):
                for g in range(self.groups):
                    self.spread[i, j, g] = 0.0
                for m in range(i, self.k):
                    weight = factor[m, j]
                    for d in range(1, self.k if m == 0 else 0):
                        weight += self.offsets[d] * factor[d, j]
                    for g in range(self.groups):
                        self.spread[i, j, g] += weight * self.columns[m, i, g]

    def _factor(self, sigma: float) -> None:
        """Cholesky's method on each V, whose entries are made as they are needed."""
        for i in range(self.k):
            for j in range(i + 1):
                noise = sigma * sigma if i == j else 0.0
                for g in range(self.groups):
                    self.low[i, j, g] = noise
                for m in range(self.k):
                    for g in range(self.groups):
                        self.low[i, j, g] += self.spread[i, m, g] * self.spread[j, m, g]
                for m in range(j):
                    for g in range(self.groups):
                        self.low[i, j, g] -= self.low[i, m, g] * self.low[j, m, g]
                if j < i:
                    for g in range(self.groups):
                        self.low[i, j, g] *= self.low[j, j, g]
            for g in range(self.groups):
                self.low[i, i, g] = 1.0 / sqrt(self.low[i, i, g])

    def _whiten(self, c: int) -> None:
        """Multiply column c of `whitened` by C⁻¹."""
        for i in range(self.k):
            for m in range(i):
                for g in range(self.groups):
                    self.whitened[c, i, g] -= self.low[i, m, g] * self.whitened[c, m, g]
            for g in range(self.groups):
                self.whitened[c, i, g] *= self.low[i, i, g]

    def _draw_mean(self) -> bool:
        """Under a flat prior, B is normal about its generalised least squares."""
        k = self.k
        for c in range(k + 1):
            for i in range(k):
                for g in range(self.groups):
                    self.whitened[c, i, g] = self.columns[c, i, g]
            self._whiten(c)
        for a in range(k):
            for b in range(a + 1):
                self.precision[a, b] = self._whitened_product(a, b)
            self.mean[a] = self._whitened_product(a, k)
        if not cholesky(self.precision, self.precision, k):
            return False
        draw_given_precision(self.bits, self.precision, self.mean, k)
        return True

    def _whitened_product(self, a: int, b: int) -> float:
        size = self.k * self.groups
        return inner_product(self.all_whitened, a * size, self.all_whitened, b * size, size)

    def _draw_deviations(self, factor: Array, sigma: float) -> None:
        """Matheron's rule: draw L z and noise e from the prior, and correct them by their misfit.

        With w = V⁻¹ (r - R B - S z - e), u is L (z + S' w), and the residual is e + σ² w.
        """
        k = self.k  # The last column of `whitened` is free again, and holds w.
        normals_into(self.bits, self.all_deviations, 0, k * self.groups)
        normals_into(self.bits, self.all_residuals, 0, k * self.groups)
        for i in range(k):
            for g in range(self.groups):
                self.residuals[i, g] *= sigma
                self.whitened[k, i, g] = self.columns[k, i, g] - self.residuals[i, g]
            for m in range(k):
                weight = self.mean[m]
                for g in range(self.groups):
                    fitted = weight * self.columns[m, i, g]
                    self.whitened[k, i, g] -= fitted + self.spread[i, m, g] * self.deviations[m, g]
        self._whiten(k)
        for i in range(k - 1, -1, -1):
            for m in range(i + 1, k):
                for g in range(self.groups):
                    self.whitened[k, i, g] -= self.low[m, i, g] * self.whitened[k, m, g]
            for g in range(self.groups):
                self.whitened[k, i, g] *= self.low[i, i, g]
                self.residuals[i, g] += sigma * sigma * self.whitened[k, i, g]
            for m in range(k):
                for g in range(self.groups):
                    self.deviations[m, g] += self.spread[i, m, g] * self.whitened[k, i, g]
        for i in range(k - 1, -1, -1):
            weight = factor[i, i]
            for g in range(self.groups):
                self.deviations[i, g] *= weight
            for m in range(i):
                weight = factor[i, m]
                for g in range(self.groups):
                    self.deviations[i, g] += weight * self.deviations[m, g]
