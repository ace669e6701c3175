"""The chains of a hierarchical regression: y = x'B + z'u[group] + N(0, σ²), with u ~ N(0, D).

Here z is the first k entries of x. A group's own coefficients are b = B[:k] + u.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from variate._kernels.mcmc.group_effects import GroupEffects
from variate._kernels.mcmc.hierarchical_sweep import HierarchicalSweeper
from variate._kernels.random.variates import Bits
from variate._random import variates
from variate._support.arrays import Array, Indices
from variate.gibbs._linear import marginals
from variate.gibbs._linear.closed_form import standard_factors
from variate.gibbs._linear.grouped_data import NEGLIGIBLE, GroupedData
from variate.gibbs._linear.prediction import prediction_quantity, short_blocks
from variate.gibbs._running import block_sweeps
from variate.gibbs.models.base import Known, Model, Quantity, covariance_quantities, covariance_rows
from variate.tables import DataError

PRIOR_DF = 2.0  # With this ν, Huang and Wand's prior makes each correlation uniform.
PRIOR_REACH = 10.0  # The scale of each half-t sd, in units of sd(y) / sd(x).
# Where the others explain all but this share of a coefficient's variance, the rest has 3 digits.
LEAST_SHARE = 1e-13
ALL_MOMENTS_DF = 5  # With an sd whose tail is that of this t, even the variance has an sd.


class NewGroupedRows(NamedTuple):
    """Rows of X, and the group of each. Groups that the data lack are numbered after its own."""

    x: Array
    groups: Indices


class Sweeps(NamedTuple):
    """A block of sweeps, for the caller's own predictors."""

    means: Array  # B, with shape (coefficients, sweeps).
    deviations: Array  # u, with shape (k, groups, sweeps).
    roots: Array  # Each times its transpose is D. Their shape is (sweeps, k, k).
    sigmas: Array

    def part(self, some: slice) -> "Sweeps":
        return Sweeps(
            self.means[:, some], self.deviations[:, :, some], self.roots[some], self.sigmas[some]
        )


class HierarchicalModel(Model):
    def __init__(self, data: GroupedData, new: NewGroupedRows | None) -> None:
        self.data, self.new = data, new
        spread, correlations = covariance_quantities("D", "predictor", data.varying)
        has_fixed = data.size > data.k
        self.quantities = [
            Quantity("B", {"coefficient" if has_fixed else "predictor": data.predictors}),
            spread,
            Quantity("sd", {"predictor": data.varying}),
            correlations,
            Quantity("sigma"),
            Quantity("b", {"group": data.groups, "predictor": data.varying}),
            *([] if new is None else [prediction_quantity(len(new.x), (data.response,))]),
        ]

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        # With a generator of their own, predictions leave the other draws as they were.
        noise_rng = rng if self.new is None else rng.spawn(1)[0]
        for sweeps in self._blocks(rng):
            block = _rows_of_draws(sweeps)
            if self.new is None:
                yield block.T
                continue
            for some in short_blocks(len(sweeps.sigmas), self.new.x.size):
                predicted = _predictions(self.new, noise_rng, sweeps.part(some))
                yield np.vstack([block[:, some], predicted]).T

    def known(self) -> dict[str, Known]:
        """With very few groups the prior's heavy tails remain, and some moments do not exist."""
        data = self.data
        known = {"sigma": marginals.absent_moments(data.count - data.size, positive=True)}
        if PRIOR_DF + data.fewest_contrasts() >= ALL_MOMENTS_DF:
            return known
        mean_tails, sd_tails = self._tail_dfs()
        figures = [
            *map(marginals.absent_moments, mean_tails),
            *marginals.absent_covariance_moments(sd_tails),
            *(marginals.absent_moments(df, positive=True) for df in sd_tails),
        ]
        return known | dict(zip(self.variables, figures, strict=False))

    def _tail_dfs(self) -> tuple[list[float], list[float]]:
        """Each entry of B, and each sd, has the tail of a t with these df.

        It is the heaviest among the tails of the centred coefficients' sds that bear on it.
        """
        data = self.data
        means, sds = np.full(data.size, np.inf), np.full(data.k, np.inf)
        for c in range(data.k):
            contrasts, absorbed = data.contrasts(c)
            moves = np.linalg.norm(data.conversion @ absorbed.T, axis=1)
            moved = moves > NEGLIGIBLE * np.linalg.norm(data.conversion, axis=1)
            mixed_in = data.conversion[: data.k, c] != 0
            means[moved] = np.minimum(means[moved], PRIOR_DF + contrasts)
            sds[mixed_in] = np.minimum(sds[mixed_in], PRIOR_DF + contrasts)
        return means.tolist(), sds.tolist()

    def _blocks(self, rng: np.random.Generator) -> Iterator[Sweeps]:
        data, k, groups = self.data, self.data.k, len(self.data.groups)
        bits = Bits(rng.bit_generator)
        # The chain starts with σ and D's sds scattered about a third of the response's sd.
        sigma, *sds = np.exp(rng.standard_normal(k + 1) - 1)
        effects = GroupEffects(bits, data.columns, data.within)
        sweeper = HierarchicalSweeper(bits, effects, np.diag(sds), sigma)
        sweeper.set_model(data.count, PRIOR_DF, PRIOR_REACH)
        count = block_sweeps(k * (groups + k) + data.size)
        means, deviations = np.empty((data.size, count)), np.empty((k, groups, count))
        sigmas, varying = np.empty(count), data.conversion[:k, :k]
        for factors in standard_factors(rng, PRIOR_DF + k - 1 + groups, k, count):
            if not sweeper.run(means, deviations, factors, sigmas) or _nearly_singular(factors):
                raise DataError(
                    "the coefficients' correlations are too near 1 to compute with; leave out any "
                    "predictor that the others nearly determine"
                )
            yield Sweeps(
                np.einsum("ac,ct->at", data.conversion, means) + data.base[:, None],
                np.einsum("ac,cgt->agt", varying, deviations),
                np.ascontiguousarray(np.einsum("ac,tcj->taj", varying, factors)),
                sigmas * data.response_unit,
            )


def _nearly_singular(factors: Array) -> bool:
    unexplained = factors.diagonal(axis1=1, axis2=2) ** 2
    return bool((unexplained < LEAST_SHARE * np.einsum("tij,tij->ti", factors, factors)).any())


def _rows_of_draws(sweeps: Sweeps) -> Array:
    """A row for each variable but the predictions."""
    k, _, count = sweeps.deviations.shape
    spread, correlations = np.split(covariance_rows(sweeps.roots, False), [k * (k + 1) // 2])
    rows, columns = np.triu_indices(k)
    sds = np.sqrt(spread[rows == columns])
    own = (sweeps.deviations + sweeps.means[:k, None]).swapaxes(0, 1).reshape(-1, count)
    # Far from the origin, the intercept's correlations are so near 1 that rounding can pass it.
    return np.vstack([sweeps.means, spread, sds, correlations.clip(-1, 1), sweeps.sigmas, own])


def _predictions(new: NewGroupedRows, rng: np.random.Generator, sweeps: Sweeps) -> Array:
    """A row of draws for each new row."""
    k, known, count = sweeps.deviations.shape
    is_new = new.groups >= known
    new_groups = max(new.groups.max() + 1 - known, 0)
    fresh = sweeps.roots @ variates.normals(rng, np.empty((count, k, new_groups)))
    deviations = sweeps.deviations[:, np.where(is_new, 0, new.groups)]
    deviations[:, is_new] = fresh.transpose(1, 2, 0)[:, new.groups[is_new] - known]
    centres = new.x @ sweeps.means + np.einsum("rk,krt->rt", new.x[:, :k], deviations)
    return np.asarray(centres + sweeps.sigmas * variates.normals(rng, np.empty(centres.shape)))
