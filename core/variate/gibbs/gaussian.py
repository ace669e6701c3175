"""A multivariate normal, sampled one coordinate at a time from its full conditionals."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from variate._kernels.mcmc.normal_sweep import sweep
from variate._kernels.random.variates import Bits
from variate._random import variates
from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError
from variate.gibbs.chains import OVERDISPERSION, Sampling, block_sweeps, make_schedule
from variate.gibbs.inputs import as_numbers, as_vector, axis_labels
from variate.gibbs.run import Model, Run
from variate.scale import Scale, ScaleLike, as_scale, variable_name

FARTHEST = 1e100  # In standard deviations. Beyond it, a bound or a start could overflow a sweep.


class NormalRun(Run):
    """`mean` and `cov` are the target's before any truncation to `box`, of shape (p, 2)."""

    def __init__(
        self, mean: Array, cov: Scale, box: Array, init: ArrayLike | None, sampling: Sampling
    ) -> None:
        self.mean, self.cov, self.box = mean, cov, box
        self.is_truncated = bool(np.isfinite(box).any())
        schedule = make_schedule(sampling, cov.dim)
        self._starts = None if init is None else self._checked_starts(init, schedule.chains)
        precision = cov.inverse().matrix
        self._sd = precision.diagonal() ** -0.5
        self._slopes = np.eye(cov.dim) - precision / precision.diagonal()
        names = [f"x[{label}]" for label in axis_labels(cov.labels, cov.dim)]
        super().__init__(Model(names, self._chain), schedule)

    def sample_covariance(self) -> Array:
        """Of all the kept draws together."""
        pooled = self.draws.transpose(2, 0, 1).reshape(self.cov.dim, -1)
        if pooled.shape[1] == 1:
            return np.full_like(self.cov.matrix, np.nan)
        centred = pooled - pooled.mean(axis=1, keepdims=True)
        centred /= np.sqrt(pooled.shape[1] - 1)
        return np.asarray(centred @ centred.T)

    def _chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        if self._starts is None:
            scattered = OVERDISPERSION * self.cov.factor @ rng.standard_normal(self.cov.dim)
            offset = np.clip(self.mean + scattered, *self.box.T) - self.mean
        else:
            offset = self._starts[number] - self.mean
        shifts = offset @ np.tril(self._slopes)
        bits = Bits(rng.bit_generator)
        draws = np.empty((block_sweeps(self.cov.dim), self.cov.dim))
        while True:
            variates.normals(rng, draws)
            sweep(bits, self.mean, self._slopes, self._sd, self.box, shifts, draws)
            yield draws

    def _checked_starts(self, init: ArrayLike, chains: int) -> Array:
        starts = as_numbers("init", init)
        if starts.shape != (chains, self.cov.dim):
            starts = np.tile(as_vector("init", starts, self.cov.dim), (chains, 1))
        lower, upper = self.box.T
        for chain, i in np.argwhere((starts < lower) | (starts > upper))[:1]:
            raise InputError(
                f"init puts {variable_name(i, self.cov.labels)} at {starts[chain, i]:g}, "
                f"outside its bounds, {lower[i]:g} to {upper[i]:g}"
            )
        _check_reach("init", starts, self.mean, self.cov)
        return starts


def normal(
    cov: ScaleLike,
    mean: ArrayLike = 0.0,
    *,
    lower: ArrayLike = -np.inf,
    upper: ArrayLike = np.inf,
    init: ArrayLike | None = None,
    **sampling: Unpack[Sampling],
) -> NormalRun:
    """Sample N(mean, cov), truncated to the box from `lower` to `upper`.

    `init` is a starting point, or one row for each chain. By default the chains start scattered
    more widely than the target, so that R-hat can see a failure to mix.
    """
    scale = as_scale(cov, name="cov")
    centre = as_vector("mean", mean, scale.dim)
    lower = as_vector("lower", lower, scale.dim, allow_infinite=True)
    upper = as_vector("upper", upper, scale.dim, allow_infinite=True)
    for i in np.flatnonzero(lower >= upper)[:1]:
        raise InputError(
            f"lower must be below upper, but {variable_name(i, scale.labels)} "
            f"has lower {lower[i]:g} and upper {upper[i]:g}"
        )
    _check_reach("the box", np.clip(centre, lower, upper), centre, scale)
    return NormalRun(centre, scale, np.column_stack([lower, upper]), init, sampling)


def _check_reach(name: str, points: Array, mean: Array, cov: Scale) -> None:
    if (np.abs(points / 2 - mean / 2) > FARTHEST / 2 * np.sqrt(cov.matrix.diagonal())).any():
        raise InputError(f"{name} lies over {FARTHEST:g} standard deviations from the mean")
