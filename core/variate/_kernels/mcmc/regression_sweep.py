"""Gibbs sweeps for Y = Q Θ' + E, where Q'Q = I and the rows of E are N(0, Σ).

Θ is p x k, and measured from the least-squares fit. Complete rows enter only through the scatter
matrix, so they cost nothing in a sweep.
"""

from variate._kernels.linalg.dense import cholesky
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.conjugate import (
    draw_given_precision,
    draw_inverse_wishart,
    invert_from_factor,
)
from variate._kernels.random.variates import Bits, normal
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


class RegressionSweeper:
    """One chain's state. `scatter` is the prior scale plus Y'Y, with missing cells taken as 0."""

    def __init__(self, bits: Bits, scatter: Array, coefficients: Array, factor: Array) -> None:
        import numpy as np

        p, k = coefficients.shape
        require_shapes(scatter.shape == factor.shape == (p, p))
        self.bits = bits
        self.p, self.k = p, k
        self.scatter = scatter
        self.coefficients = coefficients  # Θ
        self.factor = factor  # Lower triangular F, with F F' = Σ.
        self.precision = np.empty((p, p))  # Σ⁻¹
        self.fit = np.zeros((p, k))  # Y'Q, the least-squares Θ of the completed data.
        self.added = np.zeros((p, p))  # Imputed cells add this and its transpose to Y'Y.
        self.work = np.empty((p, p))
        self.vector = np.empty(p * k)
        self.fitted = np.empty(p)
        self.residual = np.empty(p)
        self.incomplete_rows = 0
        self.prior_groups = 0
        invert_from_factor(self.factor, self.work, self.precision)

    def set_prior(self, precisions: Array, shift: Array) -> None:
        """An independent normal prior on Θ, as `NormalPrior` holds it."""
        groups, size = precisions.shape[:2]
        require_shapes(groups in (1, self.k) and groups * size == self.p * self.k)
        require_shapes(precisions.shape[2] == size and shift.shape == (self.p, self.k))
        self.prior_precisions, self.prior_shift = precisions, shift
        self.joint = precisions[0].copy()
        self.prior_groups = len(precisions)

    def set_gaps(self, basis: Array, responses: Array, gaps: Indices, starts: Indices) -> None:
        """The incomplete rows of Q and of Y, which has zeros in its gaps.

        Rows starts[g] to starts[g + 1] all lack the columns in gaps[g], which ends with -1.
        """
        rows = len(basis)
        require_shapes(basis.shape == (rows, self.k) and responses.shape == (rows, self.p))
        require_shapes(gaps.shape == (len(starts) - 1, self.p))
        require_shapes(bool((gaps < self.p).all() and (gaps[:, self.p - 1] < 0).all()))
        require_shapes(0 <= starts.min() <= starts.max() <= rows)
        self.basis, self.responses, self.gaps, self.starts = basis, responses, gaps, starts
        self.incomplete_rows = basis.shape[0]

    def run(self, coefficients: Array, factors: Array) -> bool:
        """Fill `coefficients` with draws of Θ, and turn factors of IW(df, I) into those of Σ.

        Returns False if a matrix has lost its definiteness to rounding.
        """
        require_shapes(coefficients.shape[1] == self.p and coefficients.shape[2] == self.k)
        require_shapes(factors.shape[1] == self.p and factors.shape[2] == self.p)
        require_shapes(factors.shape[0] == coefficients.shape[0])
        self.coefficient_draws, self.factor_draws = coefficients, factors
        sound = True
        with cython.nogil:
            for t in range(coefficients.shape[0]):
                sound = sound and self._sweep(t)
        return sound

    def _sweep(self, t: int) -> bool:
        if self.incomplete_rows and not self._impute():
            return False
        if not self._draw_covariance(t):
            return False
        if not self.prior_groups:
            self._draw_flat_coefficients()
        for group in range(self.prior_groups):
            if not self._draw_coefficients(group):
                return False
        for i in range(self.p):
            for c in range(self.k):
                self.coefficient_draws[t, i, c] = self.coefficients[i, c]
        return True

    def _impute(self) -> bool:
        """Draw each row's gaps given its other cells: Schafer (1997), section 5.4."""
        for i in range(self.p):
            for j in range(self.p):
                self.added[i, j] = 0.0
            for c in range(self.k):
                self.fit[i, c] = 0.0
        for group in range(self.gaps.shape[0]):
            size = 0
            while self.gaps[group, size] >= 0:
                for b in range(size + 1):
                    i, j = self.gaps[group, size], self.gaps[group, b]
                    self.work[size, b] = self.precision[i, j]
                size += 1
            if not cholesky(self.work, self.work, size):
                return False
            for row in range(self.starts[group], self.starts[group + 1]):
                self._condition_on_row(row, group, size)
                draw_given_precision(self.bits, self.work, self.vector, size)
                self._add_row(row, group, size)
        return True

    def _condition_on_row(self, row: int, group: int, size: int) -> None:
        """Set `vector` to -Σ⁻¹[gaps, observed] times the observed residuals."""
        for j in range(self.p):
            total = 0.0
            for c in range(self.k):
                total += self.basis[row, c] * self.coefficients[j, c]
            self.fitted[j] = total
            self.residual[j] = self.responses[row, j] - total
        for a in range(size):
            self.residual[self.gaps[group, a]] = 0.0
        for a in range(size):
            i, total = self.gaps[group, a], 0.0
            for j in range(self.p):
                total -= self.precision[i, j] * self.residual[j]
            self.vector[a] = total

    def _add_row(self, row: int, group: int, size: int) -> None:
        """Count the cells whose residuals are in `vector` into `fit` and `added`."""
        for a in range(size):
            self.vector[a] += self.fitted[self.gaps[group, a]]
        for a in range(size):
            i, value = self.gaps[group, a], self.vector[a]
            for c in range(self.k):
                self.fit[i, c] += value * self.basis[row, c]
            for j in range(self.p):
                self.added[i, j] += value * self.responses[row, j]
            for b in range(size):
                self.added[i, self.gaps[group, b]] += 0.5 * value * self.vector[b]

    def _draw_covariance(self, t: int) -> bool:
        """Σ given Θ. Under a flat prior Θ is integrated out, which mixes better."""
        for i in range(self.p):
            for j in range(i + 1):
                total = self.scatter[i, j] + self.added[i, j] + self.added[j, i]
                for c in range(self.k):
                    total -= self.fit[i, c] * self.fit[j, c]
                    if self.prior_groups:
                        distance = self.coefficients[i, c] - self.fit[i, c]
                        total += distance * (self.coefficients[j, c] - self.fit[j, c])
                self.work[i, j] = total
        if not draw_inverse_wishart(self.work, self.factor_draws, t, self.factor):
            return False
        invert_from_factor(self.factor, self.work, self.precision)
        return True

    def _draw_flat_coefficients(self) -> None:
        """Θ given Σ is fit + F Z."""
        for c in range(self.k):
            for i in range(self.p):
                self.vector[i] = normal(self.bits)
                total = self.fit[i, c]
                for j in range(i + 1):
                    total += self.factor[i, j] * self.vector[j]
                self.coefficients[i, c] = total

    def _draw_coefficients(self, group: int) -> bool:
        """A group of Θ's columns given Σ: normal, with the prior's precision plus I ⊗ Σ⁻¹."""
        size = self.joint.shape[0]
        width = size // self.p
        first = group * width
        for i in range(size):
            for j in range(i + 1):
                self.joint[i, j] = self.prior_precisions[group, i, j]
        for i in range(self.p):
            for c in range(width):
                total = self.prior_shift[i, first + c]
                for j in range(self.p):
                    self.joint[c * self.p + i, c * self.p + j] += self.precision[i, j]
                    total += self.precision[i, j] * self.fit[j, first + c]
                self.vector[c * self.p + i] = total
        if not cholesky(self.joint, self.joint, size):
            return False
        draw_given_precision(self.bits, self.joint, self.vector, size)
        for i in range(self.p):
            for c in range(width):
                self.coefficients[i, first + c] = self.vector[c * self.p + i]
        return True
