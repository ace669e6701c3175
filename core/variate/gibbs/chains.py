"""Running chains: their seeds, burn-in, thinning and threads."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypedDict

import numpy as np

from variate._random.streams import generator, resolve_seed
from variate._support.arguments import whole_number
from variate._support.arrays import Array
from variate._support.parallel import ordered_map, thread_count
from variate._support.wording import counted
from variate.errors import InputError

DEFAULT_DRAWS = 2000
DEFAULT_CHAINS = 4
DEFAULT_BURN_IN = 500
OVERDISPERSION = 2.0  # Chains start this many times as scattered as their target.
MOST_CHAINS = 1000
MOST_VALUES = 500_000_000  # All the kept draws are held in memory, at 8 bytes each.
BURN_IN_KEPT = 250  # At most this many evenly spaced sweeps, to show in a trace.
VALUES_PER_BLOCK = 2**15
BLOCKS_PER_ROUND = 32  # Between rounds, progress is reported and an interrupt gets through.

# Given its generator and its number, a chain yields blocks of shape (sweeps, variables) without
# end. Their size depends on the model alone, so a longer run extends a shorter one.
Chain = Callable[[np.random.Generator, int], Iterator[Array]]


class Sampling(TypedDict, total=False):
    """The keywords that every sampler takes."""

    n: int  # Kept draws per chain.
    chains: int
    burn_in: int | None  # Sweeps dropped first. By default none if the draws are independent.
    thin: int  # Keep the last of every `thin` sweeps.
    seed: int | None
    threads: int | None
    progress: Callable[[float], None]  # Called with the share of the work just done.


class Schedule(NamedTuple):
    n: int
    chains: int
    burn_in: int
    thin: int
    seed: int
    threads: int
    progress: Callable[[float], None]

    @property
    def kept(self) -> range:
        """The sweeps that are kept, counted from 0."""
        return range(self.burn_in + self.thin - 1, self.burn_in + self.n * self.thin, self.thin)

    @property
    def warm_up(self) -> range:
        """The sweeps of the burn-in that are kept for a trace."""
        return range(0, self.burn_in, -(-self.burn_in // BURN_IN_KEPT) or 1)


def make_schedule(sampling: Sampling, variables: int, direct: bool = False) -> Schedule:
    """Check `sampling` and fill in its defaults. Direct draws need no burn-in."""
    for name in sampling.keys() - Sampling.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    burn_in = sampling.get("burn_in")
    if burn_in is None:
        burn_in = 0 if direct else DEFAULT_BURN_IN
    schedule = Schedule(
        whole_number("n", sampling.get("n", DEFAULT_DRAWS), 1),
        whole_number("chains", sampling.get("chains", DEFAULT_CHAINS), 1),
        whole_number("burn-in", burn_in),
        whole_number("thin", sampling.get("thin", 1), 1),
        resolve_seed(sampling.get("seed")),
        thread_count(sampling.get("threads")),
        sampling.get("progress", lambda share: None),
    )
    if schedule.chains > MOST_CHAINS:
        raise InputError(f"chains must be at most {MOST_CHAINS}, not {schedule.chains}")
    if schedule.kept.stop >= 2**63:
        raise InputError(f"{schedule.kept.stop:,} sweeps are too many; lower --thin or --burn-in")
    room = MOST_VALUES // (schedule.chains * variables) - len(schedule.warm_up)
    if schedule.n > room:
        remedy = f"keep at most -n {room}" if room > 0 else "use fewer chains or columns"
        raise InputError(
            f"{schedule.chains} x {schedule.n:,} draws of {counted(variables, 'variable')} are "
            f"past the limit of {MOST_VALUES:,} values ({MOST_VALUES * 8e-9:g} GB); {remedy}"
        )
    return schedule


def block_sweeps(values_per_sweep: int) -> int:
    """Sweeps in a block: enough to hide Python's overhead, and few enough to stay in the cache."""
    return min(max(VALUES_PER_BLOCK // values_per_sweep, 8), 4096)


def run_chains(chain: Chain, variables: int, schedule: Schedule) -> tuple[Array, Array]:
    """The kept draws and the burn-in's, each with shape (chains, draws, variables)."""
    # Each variable's draws lie together, as the summary reads them.
    kept = np.empty((variables, schedule.chains, schedule.n)).transpose(1, 2, 0)
    warm_up = np.empty((schedule.chains, len(schedule.warm_up), variables))
    total = schedule.kept.stop
    blocks = [chain(generator(schedule.seed, number), number) for number in range(schedule.chains)]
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
    threads, most_blocks = 1, 4
    while min(done) < total:
        work = partial(advance, most_blocks=most_blocks)
        for sweeps in ordered_map(work, range(schedule.chains), threads):
            schedule.progress(sweeps / (total * schedule.chains))
        threads, most_blocks = schedule.threads, BLOCKS_PER_ROUND
    return kept, warm_up


def _store(block: Array, first_sweep: int, wanted: range, out: Array) -> None:
    """Copy to their places in `out` those sweeps of `block` that are `wanted`."""
    place = len(range(wanted.start, first_sweep, wanted.step))
    if place < len(wanted):
        chosen = block[wanted[place] - first_sweep : wanted.stop - first_sweep : wanted.step]
        out[place : place + len(chosen)] = chosen
