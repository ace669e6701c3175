"""The coefficients of every group in a hierarchical regression, drawn together with their mean.

Group g has y = X B + Z u + N(0, σ² I), where Z is the first k columns of X, and u ~ N(0, L L').
Its rows are reduced to k: [R r] in place of [X y], in which Z becomes an upper triangle T. With u
integrated out, r is N(R B, V) for V = σ² I + S S' and S = T L. Unlike a precision, V is well
conditioned for a tiny L or few rows.

The other rows hold only fixed columns and y. Those of all the groups make one triangle, `within`.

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

    def __init__(self, bits: Bits, columns: Array, within: Array) -> None:
        import numpy as np

        width, k, groups = columns.shape
        require_shapes(width > k and within.shape == (width - k, width - k))
        self.bits, self.columns, self.within = bits, columns, within
        self.k, self.size, self.groups = k, width - 1, groups
        self.within_products = np.einsum("ia,ib->ab", within, within)
        self.mean = np.empty(self.size)  # B
        self.spread = np.empty((k, k, groups))  # S
        self.low = np.empty((k, k, groups))  # V's lower factor C, with its diagonal inverted.
        self.precision = np.empty((self.size, self.size))  # Of B.
        self.whitened = whitened = np.empty((width, k, groups))  # C⁻¹ [R r], by columns.
        self.deviations = deviations = np.empty((k, groups))  # u
        self.residuals = residuals = np.empty((k, groups))  # r - R B - T u
        self.effect = effect = np.empty((k, groups))  # What a move of u does to T u.
        self.source = np.empty(groups)
        # The same again as vectors, for inner products.
        self.all_whitened, self.all_deviations = whitened.ravel(), deviations.ravel()
        self.all_residuals, self.all_effect = residuals.ravel(), effect.ravel()

    def draw(self, factor: Array, sigma: float) -> bool:
        """B with u integrated out, then u given B. Returns False if rounding has defeated it."""
        self._spread(factor)
        self._factor(sigma)
        if not self._draw_mean(sigma):
            return False
        self._draw_deviations(factor, sigma)
        return True

    def scatter(self, a: int, b: int) -> float:
        """Σ u[a] u[b] over the groups."""
        size = self.groups
        return inner_product(self.all_deviations, a * size, self.all_deviations, b * size, size)

    def squares(self) -> float:
        """The sum of squares of all the residuals."""
        total = inner_product(self.all_residuals, 0, self.all_residuals, 0, self.k * self.groups)
        fixed = self.size - self.k
        for i in range(fixed + 1):
            residual = self.within[i, fixed]
            for j in range(i, fixed):
                residual -= self.within[i, j] * self.mean[self.k + j]
            total += residual * residual
        return total

    def aim(self, c: int, along: Array, sigma: float) -> None:
        """Prepare to add h (along · u) to coefficient c of u, in every group.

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
        for g in range(self.groups):
            self.deviations[c, g] += h * self.source[g]
        for i in range((c + 1) * self.groups):
            self.all_residuals[i] -= h * self.all_effect[i]

    def _spread(self, factor: Array) -> None:
        for i in range(self.k):
            for j in range(self.k):
                for g in range(self.groups):
                    self.spread[i, j, g] = 0.0
                for m in range(max(i, j), self.k):
                    weight = factor[m, j]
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

    def _draw_mean(self, sigma: float) -> bool:
        """Under a flat prior, B is normal about its generalised least squares."""
        k, size, variance = self.k, self.size, sigma * sigma
        for c in range(size + 1):
            for i in range(k):
                for g in range(self.groups):
                    self.whitened[c, i, g] = self.columns[c, i, g]
            self._whiten(c)
        for a in range(size):
            for b in range(a + 1):
                self.precision[a, b] = self._whitened_product(a, b)
            self.mean[a] = self._whitened_product(a, size)
        for a in range(k, size):
            for b in range(k, a + 1):
                self.precision[a, b] += self.within_products[a - k, b - k] / variance
            self.mean[a] += self.within_products[a - k, size - k] / variance
        if not cholesky(self.precision, self.precision, size):
            return False
        draw_given_precision(self.bits, self.precision, self.mean, size)
        return True

    def _whitened_product(self, a: int, b: int) -> float:
        size = self.k * self.groups
        return inner_product(self.all_whitened, a * size, self.all_whitened, b * size, size)

    def _draw_deviations(self, factor: Array, sigma: float) -> None:
        """Matheron's rule: draw L z and noise e from the prior, and correct them by their misfit.

        With w = V⁻¹ (r - R B - S z - e), u is L (z + S' w), and the residual is e + σ² w.
        """
        k, last = self.k, self.size  # The last column of `whitened` is free again, and holds w.
        normals_into(self.bits, self.all_deviations, 0, k * self.groups)
        normals_into(self.bits, self.all_residuals, 0, k * self.groups)
        for i in range(k):
            for g in range(self.groups):
                self.residuals[i, g] *= sigma
                self.whitened[last, i, g] = self.columns[last, i, g] - self.residuals[i, g]
            for m in range(i, last):
                weight = self.mean[m]
                for g in range(self.groups):
                    self.whitened[last, i, g] -= weight * self.columns[m, i, g]
            for m in range(k):
                for g in range(self.groups):
                    self.whitened[last, i, g] -= self.spread[i, m, g] * self.deviations[m, g]
        self._whiten(last)
        for i in range(k - 1, -1, -1):
            for m in range(i + 1, k):
                for g in range(self.groups):
                    self.whitened[last, i, g] -= self.low[m, i, g] * self.whitened[last, m, g]
            for g in range(self.groups):
                self.whitened[last, i, g] *= self.low[i, i, g]
                self.residuals[i, g] += sigma * sigma * self.whitened[last, i, g]
            for m in range(k):
                for g in range(self.groups):
                    self.deviations[m, g] += self.spread[i, m, g] * self.whitened[last, i, g]
        for i in range(k - 1, -1, -1):
            weight = factor[i, i]
            for g in range(self.groups):
                self.deviations[i, g] *= weight
            for m in range(i):
                weight = factor[i, m]
                for g in range(self.groups):
                    self.deviations[i, g] += weight * self.deviations[m, g]
