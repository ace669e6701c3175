"""Processes that each make their own blocks of text, and write them in turn.

orjson holds the GIL while it prints numbers, so threads would only wait for one another. Forked
processes share the open destination. They stand in a ring of pipes and pass a baton round it:
whoever holds the baton writes. One that fails passes its error on in the baton's place.
"""

import math
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, NoReturn, TypeVar

from variate._support.parallel import thread_count
from variate.errors import InputError
from variate_cli.output import leftovers

if TYPE_CHECKING:
    from variate._random.streams import Draws

Block = TypeVar("Block")

NUMBERS_PER_WORKER = 250_000  # Printing these takes about twice as long as a fork costs.
LOST_WORKER = "a process that was writing the output was killed; try again with --threads 1"


def worthwhile_workers(draws: "Draws", threads: int | None) -> int:
    """How many processes should print these draws."""
    if sys.platform != "linux":  # Windows cannot fork, and macOS's libraries do not survive it.
        return 1
    numbers = draws.count * math.prod(draws.shape)
    # With few blocks, threads do better: they can share the work of one.
    return max(min(thread_count(threads), numbers // NUMBERS_PER_WORKER, draws.block_count // 2), 1)


def in_turn(
    make: Callable[[int], Block], write: Callable[[int, Block], None], count: int, workers: int
) -> None:
    """`write(index, make(index))` for each index below `count`, with the writes in order.

    This process is worker 0. It raises the first error that any worker meets.
    """

    def work(worker: int, inbox: BinaryIO, outbox: BinaryIO) -> BaseException | None:
        # Every worker takes part in every round, so that the baton always comes back to the first.
        for first in range(0, count, workers):
            index = first + worker
            block, own_error = _attempt(make, index) if index < count else (None, None)
            starts_the_relay = index == 0
            error = (None if starts_the_relay else _receive(inbox)) or own_error
            if error is None and block is not None:
                _, error = _attempt(write, index, block)
            if error and worker == 0:
                return error
            _send(outbox, error)
            if error:
                return error
        return _receive(inbox) if worker == 0 else None

    with ExitStack() as stack:
        # Worker k reads from pipe k, and writes to the next.
        pipes = [_pipe(stack) for _ in range(workers)]
        for worker in range(1, workers):
            start = partial(_fork, partial(_as_worker, work, worker, pipes))
            stack.enter_context(leftovers.temporary(start, _end))
        if error := work(0, *_own_ends(0, pipes)):
            raise error


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return (
        stack.enter_context(os.fdopen(reading, "rb")),
        stack.enter_context(os.fdopen(writing, "wb", buffering=0)),
    )


def _own_ends(worker: int, pipes: list[tuple[BinaryIO, BinaryIO]]) -> tuple[BinaryIO, BinaryIO]:
    """The other ends are closed, so that a worker's death shows as the end of its pipe."""
    inbox, outbox = pipes[worker][0], pipes[(worker + 1) % len(pipes)][1]
    for pipe in pipes:
        for end in pipe:
            if end not in (inbox, outbox):
                end.close()
    return inbox, outbox


def _fork(child: Callable[[], NoReturn]) -> int:
    process = os.fork()
    if process == 0:
        child()
    return process


def _as_worker(
    work: Callable[[int, BinaryIO, BinaryIO], object],
    worker: int,
    pipes: list[tuple[BinaryIO, BinaryIO]],
) -> NoReturn:
    try:
        # The first worker alone answers signals, and then ends the others.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        work(worker, *_own_ends(worker, pipes))
    finally:
        os._exit(0)


def _end(process: int) -> None:
    with suppress(OSError):  # It is gone already if our caller has set SIGCHLD to be ignored.
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)


def _attempt(
    step: Callable[..., Block], *arguments: object
) -> tuple[Block | None, Exception | None]:
    try:
        return step(*arguments), None
    except Exception as error:
        return None, error


def _send(outbox: BinaryIO, error: BaseException | None) -> None:
    with suppress(BrokenPipeError):  # The next worker has died, which the one after it will see.
        outbox.write(pickle.dumps(error))


def _receive(inbox: BinaryIO) -> BaseException | None:
    try:
        error: BaseException | None = pickle.load(inbox)
    except (EOFError, pickle.UnpicklingError):
        return InputError(LOST_WORKER)
    return error
