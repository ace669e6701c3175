"""Seeded streams of draws, in which draw k depends only on the seed, the parameters and k."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import SFC64, Generator, SeedSequence
from numpy.random.bit_generator import ISeedSequence

from variate._kernels.linalg.screening import first_not_finite
from variate._kernels.random.variates import Bits, seed_words
from variate._support import blas
from variate._support.arguments import whole_number
from variate._support.arrays import Array
from variate._support.parallel import ordered_map, thread_count
from variate.errors import InputError

Result = TypeVar("Result")
Fill = Callable[[Generator, Array], None]
Words = tuple[int, int, int]

SEED_BITS = 53  # A generated seed survives a JSON reader that keeps numbers as doubles.
LONGEST_RUN = 16  # The most neighbouring blocks that `collect` gives a thread as one task.


def resolve_seed(seed: int | None) -> int:
    """`seed`, or a fresh one from the operating system."""
    if seed is None:
        return int.from_bytes(os.urandom(8)) >> (64 - SEED_BITS)
    if isinstance(seed, Generator):
        raise InputError("`seed` is a whole number; pass a generator as `rng`")
    return whole_number("the seed", seed)


def generator(seed: int, *key: int) -> Generator:
    """The generator of one block or chain, independent of those with another key."""
    return Generator(SFC64(SeedSequence(seed, spawn_key=key)))


class _SeedWords(ISeedSequence):
    """Three random words, which SFC64 takes as they are. Hashing them would be slower."""

    def __init__(self, words: Words) -> None:
        self.words = words

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return np.array(self.words, np.uint64)


def _next_words(rng: Generator) -> Words:
    with rng.bit_generator.lock:
        return seed_words(Bits(rng.bit_generator))


def split(rng: Generator) -> SFC64:
    """A second source of bits, seeded by the next words of `rng`. It costs less than `spawn`."""
    return SFC64(_SeedWords(_next_words(rng)))  # type: ignore[arg-type]


class Sampler(NamedTuple):
    """How a stream draws from a law. The stream can be pickled if these functions can.

    `fill(rng, out)` writes the first `len(out)` draws of a block. They must not depend on
    `len(out)`, and `block_size` may depend on the parameters alone. With an `overflow_remedy`,
    a draw that is not finite is an error, which ends with that advice. `shared_fill(threads)`
    gives a `fill` with the same results that spreads one block over threads. A fill that
    `uses_blas` runs with BLAS held to one thread.
    """

    fill: Fill
    shape: tuple[int, ...]
    block_size: int
    overflow_remedy: str | None = None
    shared_fill: Callable[[int], Fill] | None = None
    uses_blas: bool = False
    dtype: type = float  # Or complex.


class Draws:
    """Draws number `start` to `start + count` of a seed's stream, made block by block.

    Given `rng`, any NumPy generator, the stream is seeded at once by that generator's next words.
    A stream can be pickled, and gives the same draws each time that it is read.
    """

    def __init__(
        self,
        sampler: Sampler,
        count: int,
        seed: int | None,
        start: int = 0,
        rng: Generator | None = None,
    ) -> None:
        self.sampler = sampler
        self.shape = sampler.shape
        self.dtype = sampler.dtype
        self.count = whole_number("n", count)
        self.start = whole_number("start", start)
        self._origin = (
            resolve_seed(seed) if rng is None else _words_for_stream(rng, seed, self.start)
        )

    @property
    def seed(self) -> int:
        """The seed that gives these draws again, whether it was given or generated."""
        if isinstance(self._origin, tuple):
            raise InputError("these draws come from `rng`, so no seed gives them again")
        return self._origin

    @property
    def block_count(self) -> int:
        """How many blocks the draws come in."""
        return len(self._blocks())

    def block(self, index: int, threads: int = 1) -> Array:
        """One block of the draws, made without those before it.

        Parameters
        ----------
        index : int
            From 0 to `block_count` - 1.
        threads : int
            How many threads are at work on the whole stream.

        Returns
        -------
        ndarray of shape (draws, *shape)

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2.draws(3, 2, 10, seed=1).block(0).shape
        (10,)
        """
        block = self._blocks()[index]
        part = self._part(block)
        return self._draw(block, self._room(part.stop - part.start), threads)

    def map(
        self, convert: Callable[[Array], Result], threads: int | None = None
    ) -> Iterator[Result]:
        """Apply a function to the draws, a block at a time and in constant memory.

        Parameters
        ----------
        convert : function
            Takes an array of shape (draws, *shape). It runs on the thread that drew the block.
        threads : int, optional
            By default, every CPU is used.

        Returns
        -------
        iterator
            The function's results, in order.

        Examples
        --------
        >>> from variate import ncx2
        >>> sum(ncx2.draws(3, 2, 100_000, seed=1).map(len))
        100000
        """
        blocks, workers = range(self.block_count), thread_count(threads)

        def work(index: int) -> Result:
            return convert(self.block(index, workers))

        def results() -> Iterator[Result]:
            needs_limit = self.sampler.uses_blas and min(len(blocks), workers) > 1
            with blas.on_behalf_of_workers() if needs_limit else nullcontext():
                yield from ordered_map(work, blocks, workers)

        return results()

    def collect(self, threads: int | None = None) -> Array:
        """All the draws at once.

        Parameters
        ----------
        threads : int, optional
            By default, every CPU is used.

        Returns
        -------
        ndarray of shape (count, *shape)

        Examples
        --------
        >>> from variate import wishart
        >>> wishart.draws(3, [[1, 0], [0, 1]], 5, seed=1).collect().shape
        (5, 2, 2)
        """
        draws, blocks = self._room(self.count), self._blocks()
        if len(blocks) == 1 and threads in (None, 1):
            return self._draw(blocks[0], draws, threads)
        workers = thread_count(threads)
        # Giving a thread neighbouring blocks saves handovers, and threads share fewer memory pages.
        run = min(len(blocks) // (8 * workers) + 1, LONGEST_RUN)

        def store(first: int) -> None:
            for block in blocks[first : first + run]:
                self._draw(block, draws[self._part(block)], workers)

        with self._blas_limit():
            for _ in ordered_map(store, range(0, len(blocks), run), workers):
                pass
        return draws

    def _room(self, count: int) -> Array:
        return np.empty((count, *self.shape), self.dtype)

    def _blas_limit(self) -> AbstractContextManager[None]:
        return blas.single_threaded() if self.sampler.uses_blas else nullcontext()

    def _fill_for(self, block: int, threads: int | None) -> Fill:
        """A block's `fill`. Threads that the last round leaves idle help inside its blocks."""
        if not self.sampler.shared_fill:
            return self.sampler.fill
        blocks, workers = self._blocks(), thread_count(threads)
        left_over = len(blocks) % workers
        is_left_over = block >= blocks.stop - left_over
        return self.sampler.shared_fill(workers // left_over if is_left_over else 1)

    def _blocks(self) -> range:
        size = self.sampler.block_size
        last = (self.start + self.count - 1) // size
        return range(self.start // size, last + 1) if self.count else range(0)

    def _part(self, block: int) -> slice:
        """Which of the `count` draws come from a block."""
        offset = block * self.sampler.block_size - self.start
        return slice(max(offset, 0), min(offset + self.sampler.block_size, self.count))

    def _generator(self, block: int) -> Generator:
        if isinstance(self._origin, int):
            return generator(self._origin, block)
        if block:
            return generator(*self._origin, block)
        return Generator(SFC64(_SeedWords(self._origin)))  # type: ignore[arg-type]

    def _draw(self, block: int, out: Array, threads: int | None) -> Array:
        first = block * self.sampler.block_size
        skipped = max(self.start - first, 0)
        leading = self._room(skipped + len(out)) if skipped else out
        with self._blas_limit():
            self._fill_for(block, threads)(self._generator(block), leading)
        if skipped:
            out[...] = leading[skipped:]
        remedy = self.sampler.overflow_remedy
        doubles = out.reshape(-1) if self.dtype is float else out.reshape(-1).view(float)
        if remedy and (place := first_not_finite(doubles)) >= 0:
            number = first + skipped + place * len(out) // len(doubles) + 1
            raise InputError(f"draw {number} overflows a double; {remedy}")
        return out


def _words_for_stream(rng: Generator, seed: int | None, start: int) -> Words:
    if not isinstance(rng, Generator):
        raise InputError(
            f"`rng` must be a numpy.random.Generator, not {type(rng).__name__}; "
            "use numpy.random.default_rng(), or pass a whole number as `seed`"
        )
    if seed is not None:
        raise InputError("give `seed` or `rng`, not both")
    if start:
        raise InputError("`start` counts along the stream of a `seed`, so it cannot go with `rng`")
    return _next_words(rng)
