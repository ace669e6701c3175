"""Seeded streams of draws, in which draw k depends only on the seed, the parameters and k."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import SFC64, Generator, SeedSequence
from numpy.random.bit_generator import ISeedSequence

from variate._support.arguments import whole_number
from variate._support.arrays import Array
from variate._support.parallel import ordered_map, thread_count
from variate.errors import InputError

Result = TypeVar("Result")
Fill = Callable[[Generator, Array], None]

SEED_BITS = 53  # A generated seed survives a JSON reader that keeps numbers as doubles.
LONGEST_RUN = 16  # Blocks that a thread collects before it reports back.


def resolve_seed(seed: int | None) -> int:
    """`seed`, or a fresh one from the operating system."""
    if seed is None:
        return int.from_bytes(os.urandom(8)) >> (64 - SEED_BITS)
    return whole_number("the seed", seed)


def generator(seed: int, *key: int) -> Generator:
    """The generator of one block or chain, independent of those with another key."""
    return Generator(SFC64(SeedSequence(seed, spawn_key=key)))


class _SeedWords(ISeedSequence):
    def __init__(self, rng: Generator) -> None:
        self.rng = rng

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return self.rng.bit_generator.random_raw(n_words).astype(dtype)


def split(rng: Generator) -> SFC64:
    """A second source of bits, seeded by the next words of `rng`. It costs less than `spawn`."""
    return SFC64(_SeedWords(rng))  # type: ignore[arg-type]


class Sampler(NamedTuple):
    """A law, as a stream needs it.

    `fill(rng, out)` writes the first `len(out)` draws of a block. They must not depend on
    `len(out)`, and `block_size` may depend on the parameters alone. With an `overflow_remedy`,
    a draw that is not finite is an error, which ends with that advice. `shared_fill(threads)`
    gives a `fill` with the same results that spreads one block over threads.
    """

    fill: Fill
    shape: tuple[int, ...]
    block_size: int
    overflow_remedy: str | None = None
    shared_fill: Callable[[int], Fill] | None = None


class Draws:
    """Draws number `start` to `start + count` of a seed's stream, made block by block."""

    def __init__(self, sampler: Sampler, count: int, seed: int | None, start: int = 0) -> None:
        self.sampler = sampler
        self.shape = sampler.shape
        self.count = whole_number("n", count)
        self.start = whole_number("start", start)
        self.seed = resolve_seed(seed)

    def map(self, convert: Callable[[Array], Result], threads: int | None) -> Iterator[Result]:
        """`convert` of each block, in order. It runs on the thread that drew the block."""
        blocks = self._blocks()
        fill = self._fill_for(len(blocks), threads)

        def work(block: int) -> Result:
            part = self._part(block)
            return convert(self._draw(fill, block, np.empty((part.stop - part.start, *self.shape))))

        return ordered_map(work, blocks, threads)

    def collect(self, threads: int | None) -> Array:
        """All the draws, with shape (count, *shape)."""
        draws = np.empty((self.count, *self.shape))
        blocks = self._blocks()
        fill = self._fill_for(len(blocks), threads)
        if len(blocks) == 1 and threads in (None, 1):
            return self._draw(fill, blocks[0], draws)
        # Runs of neighbouring blocks spare the threads a handover, and each other's memory pages.
        run = min(len(blocks) // (8 * thread_count(threads)) + 1, LONGEST_RUN)

        def store(first: int) -> None:
            for block in blocks[first : first + run]:
                self._draw(fill, block, draws[self._part(block)])

        for _ in ordered_map(store, range(0, len(blocks), run), threads):
            pass
        return draws

    def _fill_for(self, blocks: int, threads: int | None) -> Fill:
        """With fewer blocks than threads, the spare threads help inside each block."""
        if blocks and self.sampler.shared_fill:
            return self.sampler.shared_fill(max(thread_count(threads) // blocks, 1))
        return self.sampler.fill

    def _blocks(self) -> range:
        size = self.sampler.block_size
        last = (self.start + self.count - 1) // size
        return range(self.start // size, last + 1) if self.count else range(0)

    def _part(self, block: int) -> slice:
        """Which of the `count` draws come from a block."""
        offset = block * self.sampler.block_size - self.start
        return slice(max(offset, 0), min(offset + self.sampler.block_size, self.count))

    def _draw(self, fill: Fill, block: int, out: Array) -> Array:
        size, remedy = self.sampler.block_size, self.sampler.overflow_remedy
        rng = generator(self.seed, block)
        skipped = max(self.start - block * size, 0)
        if skipped:
            leading = np.empty((skipped + len(out), *self.shape))
            fill(rng, leading)
            out[...] = leading[skipped:]
        else:
            fill(rng, out)
        if remedy and not np.isfinite(out).all():
            number = block * size + skipped + int(np.isfinite(out).argmin()) // out[0].size + 1
            raise InputError(f"draw {number} overflows a double; {remedy}")
        return out
