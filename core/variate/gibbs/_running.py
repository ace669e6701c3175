"""Running a model's chains: their seeds, burn-in, thinning and threads."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from variate._random.streams import generator
from variate._support.arrays import Array
from variate._support.parallel import ordered_map
from variate._support.progress import tracked
from variate.gibbs._run import Run
from variate.gibbs._schedule import Sampling, Schedule, make_schedule
from variate.gibbs._selection import select
from variate.gibbs.models.base import Model

__all__ = ["OVERDISPERSION", "Sampling", "block_sweeps", "run_model"]

OVERDISPERSION = 2.0  # Chains start this many times as scattered as their target.
VALUES_PER_BLOCK = 2**15
# The chains take turns of some blocks. Between turns, progress is reported and an interrupt gets
# through. The draws do not depend on their length.
FIRST_BLOCKS, MOST_BLOCKS, SECONDS_PER_TURN = 6, 32, 0.2
FEWEST_SWEEPS, MOST_SWEEPS = 8, 4096  # In a block.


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
    return min(max(VALUES_PER_BLOCK // values_per_sweep, FEWEST_SWEEPS), MOST_SWEEPS)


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

    is_small = variables * FEWEST_SWEEPS < VALUES_PER_BLOCK
    # The first round runs on this thread, so that a short run never starts any other.
    threads, most_blocks = 1, FIRST_BLOCKS if is_small else 1
    with tracked("sweeps", total * schedule.chains) as report:
        while min(done) < total:
            work = partial(advance, most_blocks=most_blocks)
            began = time.perf_counter()
            for sweeps in ordered_map(work, range(schedule.chains), threads):
                report(sweeps)
                if progress:
                    progress(sweeps / (total * schedule.chains))
            each_block = (time.perf_counter() - began) / (most_blocks * schedule.chains)
            most_blocks = int(np.clip(SECONDS_PER_TURN / (each_block or 1), 1, MOST_BLOCKS))
            threads = schedule.threads
    return kept, warm_up


def _store(block: Array, first_sweep: int, wanted: range, out: Array) -> None:
    """Copy to their places in `out` those sweeps of `block` that are `wanted`."""
    place = len(range(wanted.start, first_sweep, wanted.step))
    if place < len(wanted):
        chosen = block[wanted[place] - first_sweep : wanted.stop - first_sweep : wanted.step]
        out[place : place + len(chosen)] = chosen
