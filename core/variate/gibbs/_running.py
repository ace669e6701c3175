"""Running a model's chains: their seeds, burn-in, thinning and threads."""

from collections.abc import Callable
from functools import partial

import numpy as np

from variate._random.streams import generator
from variate._support.arrays import Array
from variate._support.parallel import ordered_map
from variate.gibbs._run import Run
from variate.gibbs._schedule import Sampling, Schedule, make_schedule
from variate.gibbs._selection import select
from variate.gibbs.models.base import Model

__all__ = ["OVERDISPERSION", "Sampling", "block_sweeps", "run_model"]

OVERDISPERSION = 2.0  # Chains start this many times as scattered as their target.
VALUES_PER_BLOCK = 2**15
BLOCKS_PER_ROUND = 32  # Between rounds, progress is reported and an interrupt gets through.


def run_model(model: Model, sampling: Sampling) -> Run:
    """Sample `model`. Whatever can be refused is refused before the first sweep."""
    quantities = tuple(model.quantities)
    size = sum(quantity.size for quantity in quantities)
    schedule = make_schedule(sampling, size, model.direct)
    patterns = sampling.get("variables")
    chosen = None if patterns is None else select(quantities, patterns)
    known = model.known()
    draws, warm_up = _run_chains(model, size, schedule, sampling.get("progress"))
    variables = tuple(model.variables)
    return Run(draws, variables, quantities, schedule, warm_up, model.direct, known, chosen)


def block_sweeps(values_per_sweep: int) -> int:
    """Sweeps in a block: enough to hide Python's overhead, and few enough to stay in the cache."""
    return min(max(VALUES_PER_BLOCK // values_per_sweep, 8), 4096)


def _run_chains(
    model: Model, variables: int, schedule: Schedule, progress: Callable[[float], None] | None
) -> tuple[Array, Array]:
    """The kept draws and the burn-in's, each with shape (chains, draws, variables)."""
    # Each variable's draws lie together, as the summary reads them.
    kept = np.empty((variables, schedule.chains, schedule.n)).transpose(1, 2, 0)
    warm_up = np.empty((schedule.chains, len(schedule.warm_up), variables))
    total = schedule.kept.stop
    blocks = [model.chain(generator(schedule.seed, i), i) for i in range(schedule.chains)]
    done = [0] * schedule.chains

    def advance(number: int, most_blocks: int) -> int:
        before = done[number]
        for _ in range(most_blocks):
            if done[number] < total:
                block = next(blocks[number])
                _store(block, done[number], schedule.warm_up, warm_up[number])
                _store(block, done[number], schedule.kept, kept[number])
                done[number] = min(done[number] + len(block), total)
        return done[number] - before

    # The first round runs on this thread, so that a short run never starts any other.
    threads, most_blocks = 1, 6
    while min(done) < total:
        work = partial(advance, most_blocks=most_blocks)
        for sweeps in ordered_map(work, range(schedule.chains), threads):
            if progress:
                progress(sweeps / (total * schedule.chains))
        threads, most_blocks = schedule.threads, BLOCKS_PER_ROUND
    return kept, warm_up


def _store(block: Array, first_sweep: int, wanted: range, out: Array) -> None:
    """Copy to their places in `out` those sweeps of `block` that are `wanted`."""
    place = len(range(wanted.start, first_sweep, wanted.step))
    if place < len(wanted):
        chosen = block[wanted[place] - first_sweep : wanted.stop - first_sweep : wanted.step]
        out[place : place + len(chosen)] = chosen
