"""Gibbs sweeps for a regression whose coefficients vary by group: b = B + u, with u ~ N(0, D).

The prior of D is that of Huang and Wand (2013), Bayesian Analysis 8, 439-452: IW(ν + k - 1, diag ψ)
with each √(ψ / ν) half-normal of scale A. `GroupEffects` draws B and u.

Where the data say little about u, D given u and u given D hold each other in place. So each sweep
also moves all the u together, with D following: u becomes M u, and D becomes M D M'. These are
generalised Gibbs steps (Liu and Sabatti 2000, Biometrika 87, 353-369). In each, M = I + h e v' for
a drawn h, where the unit vector e picks the coefficient c that moves.
"""

from variate._kernels.libm import exp, fabs, log, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mcmc.conjugate import draw_inverse_wishart, invert_from_factor
from variate._kernels.mcmc.group_effects import GroupEffects
from variate._kernels.random.variates import Bits, chi_square, normal, uniform
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


class HierarchicalSweeper:
    """One chain's state, which starts from D's lower `factor` and from `sigma`."""

    def __init__(self, bits: Bits, effects: GroupEffects, factor: Array, sigma: float) -> None:
        import numpy as np

        k: int = effects.k
        self.k = k
        require_shapes(factor.shape == (k, k))
        self.bits, self.effects, self.factor, self.sigma = bits, effects, factor, sigma
        self.precision = np.empty((k, k))  # P = D⁻¹
        self.work = np.empty((k, k))
        self.psi = np.empty(k)
        self.along = np.empty(k)  # v
        self.pull = np.empty(k)  # P e, as it was before a move.

    def set_model(self, rows: float, df: float, reach: float) -> None:
        """The number of rows, and the prior's ν and A."""
        self.rows, self.df = rows, df
        self.psi_precision = 1.0 / (df * reach * reach)  # That of the normal √ψ.

    def run(self, means: Array, deviations: Array, factors: Array, sigmas: Array) -> bool:
        """Fill a block, and turn its factors of IW(ν + k - 1 + groups, I) into those of D.

        In sweep t, `means[c, t]` is B[c] and `deviations[c, g, t]` is group g's u[c].
        Returns False if a matrix has lost its definiteness to rounding.
        """
        k, groups = self.k, self.effects.groups
        sweeps: int = sigmas.shape[0]
        require_shapes(means.shape[0] == self.effects.size and means.shape[1] == sweeps)
        require_shapes(deviations.shape[0] == k and deviations.shape[1] == groups)
        require_shapes(deviations.shape[2] == sweeps and factors.shape[0] == sweeps)
        require_shapes(factors.shape[1] == k and factors.shape[2] == k)
        t = 0
        with cython.nogil:
            while t < sweeps and self._sweep(factors, t):
                sigmas[t] = self.sigma
                for c in range(self.effects.size):
                    means[c, t] = self.effects.mean[c]
                for c in range(k):
                    for g in range(groups):
                        deviations[c, g, t] = self.effects.deviations[c, g]
                t += 1
        return t == sweeps

    def _sweep(self, factors: Array, t: int) -> bool:
        if not self.effects.draw(self.factor, self.sigma):
            return False
        self.sigma = sqrt(self.effects.squares() / chi_square(self.bits, self.rows))
        invert_from_factor(self.factor, self.work, self.precision)
        for c in range(self.k):
            self._stretch_own_part(c)
        for c in range(self.k):  # Huang and Wand, section 4.
            rate = self.precision[c, c] + self.psi_precision
            self.psi[c] = chi_square(self.bits, self.df + self.k) / rate
        for c in range(self.k):
            for d in range(self.k):
                if d != c:
                    self._shear(c, d)
            self._stretch(c)
        for c in range(self.k):
            for d in range(c + 1):
                self.work[c, d] = self.effects.scatter(c, d)
            self.work[c, c] += self.psi[c]
        return draw_inverse_wishart(self.work, factors, t, self.factor)

    def _shear(self, c: int, d: int) -> None:
        """Add h times coefficient d to c. In the prior, only exp(-tr(P Ψ) / 2) changes."""
        for m in range(self.k):
            self.along[m] = m == d
        psi = self.psi[d]
        h = self._draw_normal_step(c, psi * self.precision[c, c], psi * self.precision[c, d])
        self._move(c, h, h)

    def _stretch(self, c: int) -> None:
        """Multiply u[c] and √ψ[c] by 1 + h. The prior's terms in ψ[c] are quadratic in h."""
        for m in range(self.k):
            self.along[m] = m == c
        precision = self.psi[c] * self.psi_precision
        h = self._draw_normal_step(c, precision, -precision)
        self._move(c, h, h / (1.0 + h))
        self.psi[c] *= (1.0 + h) * (1.0 + h)

    def _stretch_own_part(self, c: int) -> None:
        """Multiply by a ratio the part of coefficient c that the others do not predict.

        This frees a correlation near 1. With ψ integrated out, the ratio's law is not normal, so it
        takes two Metropolis steps: one proposed by the likelihood, and one for when that is flat.
        """
        stiffness = self._set_pull(c)
        for m in range(self.k):
            self.along[m] = self.pull[m] / stiffness
        self.effects.aim(c, self.along, self.sigma)
        curvature, slope = self.effects.curvature, self.effects.slope
        ratio, prior = 1.0, self._log_prior(1.0)
        proposed = 1.0 + (slope + sqrt(curvature) * normal(self.bits)) / curvature
        other = self._log_prior(proposed)
        if log(uniform(self.bits)) < other - prior:
            ratio, prior = proposed, other
        step = normal(self.bits)
        proposed = ratio * exp(step)
        gain = (proposed - ratio) * (slope - 0.5 * curvature * (proposed + ratio - 2.0))
        if log(uniform(self.bits)) < gain + step + self._log_prior(proposed) - prior:
            ratio = proposed
        self._move(c, ratio - 1.0, 1.0 - 1.0 / ratio)

    def _log_prior(self, ratio: float) -> float:
        """Of that ratio: Huang and Wand's marginal density of D, times the Jacobian |ratio|."""
        change, total = 1.0 / (ratio * ratio) - 1.0, 0.0
        for m in range(self.k):
            diagonal = self.precision[m, m] + change * self.pull[m] * self.along[m]
            total += log(diagonal + self.psi_precision)
        return (1.0 - self.df - 2 * self.k) * log(fabs(ratio)) - 0.5 * (self.df + self.k) * total

    def _set_pull(self, c: int) -> float:
        """Set `pull` to P e, and return e' P e."""
        for m in range(self.k):
            self.pull[m] = self.precision[m, c]
        stiffness: float = self.pull[c]
        return stiffness

    def _draw_normal_step(self, c: int, precision: float, shift: float) -> float:
        """The h of a move whose log prior is shift h - precision h² / 2."""
        self.effects.aim(c, self.along, self.sigma)
        precision += self.effects.curvature
        return (shift + self.effects.slope + sqrt(precision) * normal(self.bits)) / precision

    def _move(self, c: int, h: float, back: float) -> None:
        """Replace each u by M u and P by M⁻ᵀ P M⁻¹, where M⁻¹ = I - back e v'."""
        self.effects.move(c, h)
        stiffness = self._set_pull(c)
        for i in range(self.k):
            for j in range(self.k):
                cross = self.along[i] * self.pull[j] + self.pull[i] * self.along[j]
                own = back * stiffness * (self.along[i] * self.along[j])
                self.precision[i, j] += back * (own - cross)
