"""Searches that are written for one row, and run on one row without NumPy or on many at once.

A search is a generator. It yields the point at which it wants a probability, is sent that
probability, and returns its solution. Many searches advance together in rounds, so that each
round is one call of a distribution on arrays.
"""

import math
from collections.abc import Callable, Generator, Iterable
from itertools import count, islice
from typing import Any, TypeAlias

from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array, Indices
from variate.errors import NoSolutionError

Search: TypeAlias = Generator[float, float, float]

ROWS_AT_ONCE = 8192  # Bounds the memory that the open searches hold.
EXACT_MISS = 4e-15  # In normal scores. A smaller miss is the rounding of the probability.
SECANT_TRIALS = 8  # Without a bracket after so many, a search takes ever longer strides.
TRIALS_BEFORE_HALVING = 12  # After so many, every other trial halves the bracket.


def finish(search: Search, probability: Callable[[Any], float]) -> float:
    """The solution of one search."""
    try:
        point = next(search)
        while True:
            point = search.send(probability(point))
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def finish_all(
    searches: Iterable[Search], probabilities: Callable[[Array, Indices], Array]
) -> tuple[Array, dict[int, str]]:
    """The solutions, and for each row that has none (a NaN among them) the reason.

    `probabilities` takes the points of the searches that are still open, and their rows.
    """
    import numpy as np

    solutions: list[float] = []
    failures: dict[int, str] = {}
    waiting = enumerate(searches)
    while batch := dict(islice(waiting, ROWS_AT_ONCE)):
        solutions += [math.nan] * len(batch)
        rows, replies = list(batch), [None] * len(batch)
        while rows:
            asked, rows, points = rows, [], []
            for row, reply in zip(asked, replies, strict=True):
                try:
                    points.append(batch[row].send(reply))  # type: ignore[arg-type]
                    rows.append(row)
                except StopIteration as end:
                    solutions[row] = end.value
                except NoSolutionError as error:
                    failures[row] = error.reason
            if rows:
                replies = probabilities(np.array(points), np.array(rows)).tolist()
    return np.array(solutions, float), failures


def reach(target: float, start: float, unit: float, low: float, high: float) -> Search:
    """Where a rising probability equals `target`; -∞ if that is below `low`, ∞ if above `high`.

    The probability's normal score should rise by very roughly 1 in each `unit`. It is then near
    enough to a line for the secant method to need about six trials. A NaN marks a point that is
    too high to compute.
    """
    wanted = normal_quantile(target)
    below, above, out_of_range = -math.inf, math.inf, False
    point, slope, stride = min(max(start, low), high), 1 / unit, unit
    last_point = last_miss = math.nan
    for trial in count():
        miss = normal_quantile((yield float(point))) - wanted
        if abs(miss) < EXACT_MISS:
            break
        if point == (high if miss < 0 else low):
            return math.inf if miss < 0 else -math.inf
        if miss < 0:
            below = point
        else:
            above, out_of_range = point, math.isnan(miss)
        if trial:
            slope = (miss - last_miss) / (point - last_point)
        aim = point - miss / slope if 0 < slope < math.inf else math.nan
        # A secant errs by about the product of its distances from the two points that made it.
        error = abs((aim - point) * (aim - last_point))
        has_converged = (
            error < 1e-15 * min(aim * aim, unit * unit) and abs(miss * last_miss) < 1e-13
        )
        if has_converged:
            return min(max(aim, below, low), above, high)
        is_bracketed = above - below < math.inf
        must_halve = trial > TRIALS_BEFORE_HALVING and trial % 2
        if not is_bracketed:
            stride *= 4
            if not 0 < abs(aim - point) < stride or trial > SECANT_TRIALS:
                aim = point + (stride if miss < 0 else -stride)
        elif not below < aim < above or must_halve:
            aim = 0.5 * (below + above)
        aim = min(max(aim, low), high)
        if aim in (below, above):
            return math.inf if out_of_range else point
        last_point, last_miss, point = point, miss, aim
    return point
