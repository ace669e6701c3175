"""A Gibbs sampler made of the caller's own full conditionals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, Unpack

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import listed
from variate.errors import InputError
from variate.gibbs.chains import Sampling, make_schedule
from variate.gibbs.inputs import as_numbers
from variate.gibbs.run import Model, Run

State = Mapping[str, Any]
Conditional = Callable[[State, np.random.Generator], Any]

SWEEPS_PER_BLOCK = 64


def sample(
    conditionals: Mapping[str, Conditional],
    init: State | Sequence[State],
    **sampling: Unpack[Sampling],
) -> Run:
    """Draw each parameter in turn as `conditionals[name](state, rng)`.

    A parameter is a number or an array. `state` maps every name to its latest value, starting
    from `init`, which is one such mapping or one for each chain. The functions are Python, so
    they run on one thread unless `threads` is given.
    """
    starts = [init] if isinstance(init, Mapping) else list(init)
    if not (conditionals and starts):
        raise InputError("give at least one conditional, and a starting value for each")
    for start in starts:
        if unmatched := sorted(start.keys() ^ conditionals.keys()):
            raise InputError(f"{listed(unmatched)} must be in both init and the conditionals")
    shapes = {name: as_numbers(f"init[{name!r}]", starts[0][name]).shape for name in conditionals}
    variables = [
        f"{name}[{','.join(str(i + 1) for i in index)}]" if index else name
        for name, shape in shapes.items()
        for index in np.ndindex(shape)
    ]
    sampling["threads"] = sampling.get("threads") or 1
    if not isinstance(init, Mapping):
        sampling.setdefault("chains", len(starts))
    schedule = make_schedule(sampling, len(variables))
    if len(starts) not in (1, schedule.chains):
        raise InputError(f"init has {len(starts)} starting points for {schedule.chains} chains")

    def chain(rng: np.random.Generator, number: int) -> Iterator[Array]:
        state = deepcopy(dict(starts[number % len(starts)]))
        for done in range(0, schedule.kept.stop, SWEEPS_PER_BLOCK):
            count = min(SWEEPS_PER_BLOCK, schedule.kept.stop - done)
            block = _sweeps(conditionals, shapes, state, rng, count)
            for sweep, i in np.argwhere(~np.isfinite(block))[:1]:
                raise InputError(
                    f"the conditional of {variables[i]} returned {block[sweep, i]} "
                    f"in sweep {done + sweep + 1} of chain {number + 1}"
                )
            yield block

    return Run(Model(variables, chain), schedule)


def _sweeps(
    conditionals: Mapping[str, Conditional],
    shapes: Mapping[str, tuple[int, ...]],
    state: dict[str, Any],
    rng: np.random.Generator,
    count: int,
) -> Array:
    steps = [
        (name, conditional, shapes[name], np.empty((count, *shapes[name])))
        for name, conditional in conditionals.items()
    ]
    for sweep in range(count):
        for name, conditional, shape, draws in steps:
            value = state[name] = conditional(state, rng)
            found = () if isinstance(value, float) else np.shape(value)
            if found != shape:
                raise InputError(
                    f"the conditional of {name} returned shape {found}, but init has shape {shape}"
                )
            draws[sweep] = value
    return np.hstack([draws.reshape(count, -1) for *_, draws in steps])
