"""A Gibbs sampler made of the caller's own full conditionals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, Unpack

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import listed
from variate.errors import InputError
from variate.gibbs._inputs import finite_array
from variate.gibbs._run import Run
from variate.gibbs._running import Sampling, run_model
from variate.gibbs._schedule import make_schedule
from variate.gibbs.models.base import Model, Quantity
from variate.tables import axis_labels

State = Mapping[str, Any]
Conditional = Callable[[State, np.random.Generator], Any]

SWEEPS_PER_BLOCK = 64


def sample(
    conditionals: Mapping[str, Conditional],
    init: State | Sequence[State],
    **sampling: Unpack[Sampling],
) -> Run:
    """Run a Gibbs sampler made of your own full conditionals.

    Parameters
    ----------
    conditionals : mapping of str to callable
        For each parameter, a function of `(state, rng)` that draws it: a number or an array.
        `state` maps every name to its latest value, and `rng` is the chain's NumPy generator,
        which this library's own samplers take as `rng=`. A sweep calls them in this order.
    init : mapping, or sequence of mappings
        A starting value for each parameter, or one such mapping for each chain.
    **sampling
        See `Sampling`. The functions are Python, so they run on one thread unless `threads` is set.

    Returns
    -------
    Run
        `run[name]` has the shape (chains, n) followed by the parameter's own.

    Examples
    --------
    The mean and covariance of 30 rows, under a flat prior and an inverse Wishart one:

    >>> from variate import invwishart
    >>> data = np.random.default_rng(1).normal(size=(30, 2))
    >>> def draw_mu(state, rng):
    ...     return rng.multivariate_normal(data.mean(axis=0), state["Sigma"] / 30)
    >>> def draw_sigma(state, rng):
    ...     residuals = data - state["mu"]
    ...     return invwishart.sample(3 + 30, np.eye(2) + residuals.T @ residuals, 1, rng=rng)[0]
    >>> start = {"mu": np.zeros(2), "Sigma": np.eye(2)}
    >>> conditionals = {"mu": draw_mu, "Sigma": draw_sigma}
    >>> sample(conditionals, start, n=50, burn_in=10, seed=1)["Sigma"].shape
    (4, 50, 2, 2)
    """
    starts = [init] if isinstance(init, Mapping) else list(init)
    if not (conditionals and starts):
        raise InputError("give at least one conditional, and a starting value for each")
    for start in starts:
        if unmatched := sorted(start.keys() ^ conditionals.keys()):
            raise InputError(f"{listed(unmatched)} must be in both init and the conditionals")
    sampling["threads"] = sampling.get("threads") or 1
    if not isinstance(init, Mapping):
        sampling.setdefault("chains", len(starts))
    schedule = make_schedule(sampling, 1)
    if len(starts) not in (1, schedule.chains):
        raise InputError(f"init has {len(starts)} starting points for {schedule.chains} chains")
    return run_model(OwnConditionals(conditionals, starts, schedule.kept.stop), sampling)


class OwnConditionals(Model):
    """The caller's functions may be slow, so a chain stops at the `sweeps` that the run needs."""

    def __init__(
        self, conditionals: Mapping[str, Conditional], starts: Sequence[State], sweeps: int
    ) -> None:
        self.conditionals, self.starts, self.sweeps = conditionals, starts, sweeps
        self.quantities = [_quantity(name, starts[0][name]) for name in conditionals]

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        state = deepcopy(dict(self.starts[number % len(self.starts)]))
        for done in range(0, self.sweeps, SWEEPS_PER_BLOCK):
            block = self._block(state, rng, min(SWEEPS_PER_BLOCK, self.sweeps - done))
            if not np.isfinite(block).all():
                sweep, i = np.argwhere(~np.isfinite(block))[0]
                raise InputError(
                    f"the conditional of {self.variables[i]} returned {block[sweep, i]} "
                    f"in sweep {done + sweep + 1} of chain {number + 1}"
                )
            yield block

    def _block(self, state: dict[str, Any], rng: np.random.Generator, count: int) -> Array:
        steps = [
            (q.name, self.conditionals[q.name], q.shape, np.empty((count, *q.shape)))
            for q in self.quantities
        ]
        for sweep in range(count):
            for name, conditional, shape, draws in steps:
                value = state[name] = conditional(state, rng)
                found = () if isinstance(value, float) else np.shape(value)
                if found != shape:
                    raise InputError(
                        f"the conditional of {name} returned shape {found}, "
                        f"but init has shape {shape}"
                    )
                draws[sweep] = value
        return np.hstack([draws.reshape(count, -1) for *_, draws in steps])


def _quantity(name: str, start: Any) -> Quantity:
    shape = finite_array(f"init[{name!r}]", start).shape
    return Quantity(name, {f"{name}_dim_{i}": axis_labels(None, n) for i, n in enumerate(shape)})
