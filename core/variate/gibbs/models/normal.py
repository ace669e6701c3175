"""A multivariate normal, sampled one coordinate at a time from its full conditionals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from variate._kernels.mcmc.normal_sweep import sweep_normal
from variate._kernels.random.variates import Bits
from variate._random import variates
from variate._support.arrays import Array
from variate._support.labels import Labels, NamedArrayLike, are_automatic, column_labels
from variate.errors import InputError
from variate.gibbs._inputs import as_vector, finite_array
from variate.gibbs._run import Run
from variate.gibbs._running import OVERDISPERSION, Sampling, block_sweeps, run_model
from variate.gibbs._schedule import make_schedule
from variate.gibbs.models.base import Model, Quantity
from variate.scale import Scale, ScaleLike, as_real_scale, variable_name
from variate.tables import axis_labels

FARTHEST = 1e100  # In standard deviations. Beyond it, a bound or a start could overflow a sweep.
VALUES_PER_PRODUCT = 2**17  # The sample covariance centres this many at a time, to spare memory.


@dataclass(frozen=True, eq=False, repr=False)
class NormalRun(Run):
    """A `Run` of `normal`, with its target.

    Attributes
    ----------
    mean : ndarray, shape (p,)
    cov : Scale
        Those of the normal law, before any truncation.
    box : ndarray, shape (p, 2)
        The lower and upper bound of each coordinate.

    Examples
    --------
    >>> normal([[4, 1], [1, 2]], n=50_000, seed=1).sample_covariance().round(1).tolist()
    [[4.0, 1.0], [1.0, 2.0]]
    """

    mean: Array
    cov: Scale
    box: Array

    @property
    def is_truncated(self) -> bool:
        return bool(np.isfinite(self.box).any())

    def sample_covariance(self) -> Array:
        """The covariance of all the kept draws together."""
        pooled = self.draws.transpose(2, 0, 1).reshape(self.cov.dim, -1)
        dim, count = pooled.shape
        if count == 1:
            return np.full((dim, dim), np.nan)
        mean, total = pooled.mean(axis=1, keepdims=True), np.zeros((dim, dim))
        step = max(VALUES_PER_PRODUCT // dim, dim)
        for first in range(0, count, step):
            centred = (pooled[:, first : first + step] - mean) / np.sqrt(count - 1)
            total += centred @ centred.T
        return total


def normal(
    cov: ScaleLike,
    mean: NamedArrayLike = 0.0,
    *,
    lower: NamedArrayLike = -np.inf,
    upper: NamedArrayLike = np.inf,
    init: "NamedArrayLike | None" = None,
    **sampling: Unpack[Sampling],
) -> NormalRun:
    """Sample a multivariate normal, which may be truncated to a box.

    Labelled vectors are matched with `cov` by name. One number stands for every coordinate.

    Parameters
    ----------
    cov : array_like, data frame or Scale
        The covariance matrix.
    mean : array_like, default 0
    lower, upper : array_like, optional
        The bounds of the box. An infinite one is no bound.
    init : array_like, optional
        A starting point, or one row for each chain. By default the chains start scattered more
        widely than the target, so that R-hat can see a failure to mix.
    **sampling
        See `Sampling`.

    Returns
    -------
    NormalRun
        Its one quantity is the vector `x`.

    Examples
    --------
    The mean of a half-normal is √(2/π):

    >>> round(normal(1.0, lower=0, n=20_000, seed=1).summary[0].mean, 2)
    0.8
    """
    scale = as_real_scale(cov, name="`cov`")
    # If the matrix has no names, the first vector that has some gives the order to the others.
    named = (column_labels(each) for each in (scale, mean, lower, upper, init))
    order = next((labels for labels in named if labels and not are_automatic(labels)), None)
    model = TruncatedNormal(scale, mean, lower, upper, order)
    if init is not None:
        model.start_at(init, make_schedule(sampling, model.cov.dim).chains)
    run = run_model(model, sampling)
    return NormalRun(**vars(run), mean=model.mean, cov=model.cov, box=model.box)


class TruncatedNormal(Model):
    def __init__(
        self,
        cov: Scale,
        mean: NamedArrayLike,
        lower: NamedArrayLike,
        upper: NamedArrayLike,
        order: Labels = None,
    ) -> None:
        own = axis_labels(cov.labels, cov.dim)
        self.cov, self.labels = cov, order if order and len(order) == cov.dim else own
        self.quantities = [Quantity("x", {"coordinate": own})]
        self.mean = as_vector("`mean`", mean, self.labels, to="`cov`")
        lower = as_vector("`lower`", lower, self.labels, to="`cov`", allow_infinite=True)
        upper = as_vector("`upper`", upper, self.labels, to="`cov`", allow_infinite=True)
        if (lower >= upper).any():
            i = int((lower >= upper).argmax())
            raise InputError(
                f"`lower` must be below `upper`, but {variable_name(i, cov.labels)} "
                f"has lower {lower[i]:g} and upper {upper[i]:g}"
            )
        self._check_reach("the box", np.clip(self.mean, lower, upper))
        self.box = np.column_stack([lower, upper])
        self.starts: Array | None = None
        precision = cov.inverse().matrix
        self.sd = precision.diagonal() ** -0.5
        self.slopes = np.eye(cov.dim) - precision / precision.diagonal()

    def start_at(self, init: NamedArrayLike, chains: int) -> None:
        if finite_array("`init`", init).shape == (chains, self.cov.dim):
            starts = finite_array("`init`", init, None, self.labels, to="`cov`")
        else:
            starts = np.tile(as_vector("`init`", init, self.labels, to="`cov`"), (chains, 1))
        lower, upper = self.box.T
        if (is_outside := (starts < lower) | (starts > upper)).any():
            chain, i = np.argwhere(is_outside)[0]
            raise InputError(
                f"`init` puts {variable_name(i, self.cov.labels)} at {starts[chain, i]:g}, "
                f"outside its bounds, {lower[i]:g} to {upper[i]:g}"
            )
        self._check_reach("`init`", starts)
        self.starts = starts

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        if self.starts is None:
            scattered = OVERDISPERSION * self.cov.factor @ rng.standard_normal(self.cov.dim)
            offset = np.clip(self.mean + scattered, *self.box.T) - self.mean
        else:
            offset = self.starts[number] - self.mean
        shifts = offset @ np.tril(self.slopes)
        bits = Bits(rng.bit_generator)
        draws = np.empty((block_sweeps(self.cov.dim), self.cov.dim))
        while True:
            variates.normals(rng, draws)
            sweep_normal(bits, self.mean, self.slopes, self.sd, self.box, shifts, draws)
            yield draws

    def _check_reach(self, name: str, points: Array) -> None:
        sds = np.sqrt(self.cov.matrix.diagonal())
        if (np.abs(points / 2 - self.mean / 2) > FARTHEST / 2 * sds).any():
            raise InputError(f"{name} lies over {FARTHEST:g} standard deviations from the mean")
