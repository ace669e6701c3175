"""The limit of a slowly converging iteration on whiteners, by Anderson's extrapolation."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from variate._support.arrays import Array
from variate.tables import DataError

Progress = Callable[[float], None]  # Called with the share of the work just done.

PATIENCE = 200  # Steps within which the change must halve.
MOST_REMEMBERED, VALUES_REMEMBERED = 12, 2**22  # Steps, and the entries of all their matrices.
ROUNDING = 1e-15


class UnsettledError(DataError):
    """The iteration has no limit, or none within reach."""

    def __init__(
        self, reason: str = "the estimate does not settle; leave out the columns with the most gaps"
    ) -> None:
        super().__init__(reason)


def fixed_point(
    step: Callable[[Array], Array], start: Array, tolerance: float, progress: Progress | None = None
) -> Array:
    """Iterate until no row of the whitener changes by `tolerance` times its diagonal entry.

    Each guess is the mixture of the latest images whose changes most nearly cancel (Walker and Ni
    2011, "Anderson acceleration for fixed-point iterations").
    """
    memory = min(max(VALUES_REMEMBERED // start.size, 3), MOST_REMEMBERED)
    images: deque[Array] = deque(maxlen=memory)
    changes: deque[Array] = deque(maxlen=memory)
    guess, done, milestone, idle = start, 0.0, math.inf, 0
    while idle < PATIENCE:
        image = step(guess)
        change = (image - guess) / image.diagonal()[:, None]
        distance = np.abs(change).max()
        # Rounding in a step grows with the condition number, and no limit is sharper than that.
        goal = max(tolerance, ROUNDING * image.diagonal().max() ** 2)
        reached = max(done, math.log(max(distance, goal)) / math.log(goal))
        if progress:
            progress(reached - done)
        if distance <= goal:
            return image
        done = reached
        milestone, idle = (distance / 2, 0) if distance < milestone else (milestone, idle + 1)
        images.append(image)
        changes.append(change.ravel())
        guess, previous = _extrapolated(images, changes), guess
        # A guess that goes against the step could lead to a saddle point of the likelihood.
        advance = np.vdot((guess - previous) / image.diagonal()[:, None], change)
        if advance <= 0 or guess.diagonal().min() <= 0:
            guess = image
            images.clear()
            changes.clear()
    raise UnsettledError


def _extrapolated(images: deque[Array], changes: deque[Array]) -> Array:
    *earlier, latest = images
    if not earlier:
        return latest
    differences = np.array(changes)[:-1]
    differences -= changes[-1]
    gram = differences @ differences.T
    lengths = np.sqrt(gram.diagonal()).clip(np.finfo(float).tiny ** 0.5)
    wanted = -(differences @ changes[-1]) / lengths
    shares = np.linalg.lstsq(gram / np.outer(lengths, lengths), wanted, rcond=1e-12)[0] / lengths
    guess = latest.copy()
    for share, image in zip(shares, earlier, strict=True):
        guess += share * (image - latest)
    return guess
