"""Ever better estimates of a box of many variables, from randomly shifted lattices.

The shifts are fixed, and the work is divided in a way that does not depend on the threads, so every
run gives the same estimates. Their error comes from the spread between the shifted copies.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from variate._kernels.boxes.lattice_sums import sum_weights
from variate._kernels.boxes.ordering import OrderedBox
from variate._kernels.boxes.small_boxes import small_boxes
from variate._kernels.search.from_tails import log_of_complement
from variate._random.streams import generator
from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate.multivariate._boxes.estimate import Estimate
from variate.multivariate._boxes.lattice import GENERATORS
from variate.multivariate._boxes.margins import margins_for
from variate.multivariate._boxes.tilting import Aim, likely_radius, plain_aim, tilted_aim

MOST_VARIABLES = 1000
COPIES = 12
STANDARD_ERRORS = 4.0  # Student's t on 11 df lies within this 99.8% of the time.
DRAW_ERROR = 2e-9  # What the kernel's rough functions may add, for each variable.
LEAST_POINTS, MOST_FIRST_POINTS, MOST_POINTS = 32, 256, 2**24  # In each copy.
# Work is counted in nominal seconds, which do not depend on the machine.
FIRST_WORK, TASK_WORK, MOST_WORK = 1e-4, 0.01, 60.0
WORTH_A_THREAD = 2e-4
TILT_BELOW = math.log(0.01)  # Nearer the centre, the tilts save less than they cost.
# The outside is summed directly if the margins' tails add up to less than the first, or if a first
# estimate of it is below the second.
SURELY_SMALL_OUTSIDE, SMALL_OUTSIDE = 0.2, 0.1
MOST_KEPT_SIZE = 150  # The factors of a thousand larger parts would take gigabytes.


@cache
def _generators() -> Array:
    return np.array(GENERATORS.split(), float)


@cache
def _shifts() -> Array:
    """Each part of a sum starts one column further on, so that their errors do not add up."""
    return generator(0).random((COPIES, 3 * MOST_VARIABLES + 1))


class SampledBox:
    """A box of standardised variables. `limits` has their lows, highs and widths in its rows."""

    def __init__(self, correlation: Array, limits: Array, df: float, variables: Indices) -> None:
        self.correlation, self.limits, self.df, self.variables = correlation, limits, df, variables

    def estimates(self, rtol: float, threads: int | None) -> Iterator[Estimate]:
        """They end when more work would be too much, or would not bring the error to `rtol`."""
        log_tails = self._log_margin_tails()
        if np.exp(log_tails).sum() >= SURELY_SMALL_OUTSIDE:
            whole = _Part(self, self.variables, self.limits, 0, may_tilt=True)
            for log_inside, error in _refine([whole], rtol, threads):
                if log_inside > math.log1p(-SMALL_OUTSIDE):
                    break
                yield _with_complement(log_inside, error)
            else:
                return
        for log_outside, error in _refine(self._exits(log_tails), rtol, threads):
            log_outside, log_inside, error = _with_complement(log_outside, error)
            yield Estimate(log_inside, log_outside, error)

    def _log_margin_tails(self) -> Array:
        logs, limits = np.empty((3, len(self.variables))), self.limits[:, :, None]
        margins = margins_for(self.df)
        small_boxes(np.ones((1, 1)), np.zeros(1), False, margins, limits[0], limits[1], logs)
        return np.asarray(logs[1])

    def _exits(self, log_tails: Array) -> list["_Part"]:
        """The outside, as the boxes in which each variable is the first to leave its interval."""
        order = np.argsort(-log_tails, kind="stable")
        variables, limits = self.variables[order], self.limits[:, order]
        is_symmetric = np.array_equal(limits[0], -limits[1])
        parts: list[_Part] = []
        for k, (low, high, _) in enumerate(limits.T.tolist()):
            sides = [(high, math.inf)] if is_symmetric else [(high, math.inf), (-math.inf, low)]
            for start, stop in sides:
                if start < stop:
                    own = limits[:, : k + 1].copy()
                    own[:, k] = start, stop, math.inf
                    parts.append(_Part(self, variables[: k + 1], own, len(parts), 1 + is_symmetric))
        return parts


class _Part:
    """One box, which counts `multiple` times in a sum, and its sums of weights so far."""

    def __init__(
        self,
        whole: SampledBox,
        variables: Indices,
        limits: Array,
        number: int,
        multiple: int = 1,
        may_tilt: bool = False,
    ) -> None:
        self.whole, self.variables, self.limits = whole, variables, limits
        self.shifts, self.multiple, self.may_tilt = _shifts()[:, number:], multiple, may_tilt
        self.size = len(variables)
        self.point_work = COPIES * self.size * (6e-9 + 6e-11 * self.size)
        self.points, self.log_sums = 0, np.full(COPIES, -math.inf)
        self._kept: tuple[OrderedBox, Aim] | None = None

    @property
    def log_means(self) -> Array:
        return np.asarray(self.log_sums + math.log(self.multiple / self.points))

    def add_points(self, count: int, threads: int | None) -> None:
        """The first points, or as many again, which lie half way between those."""
        box, aim = self._kept or self._prepared()
        offset = 0.5 / count if self.points else 0.0
        length = min(_power_of_two_below(TASK_WORK / self.point_work), count)

        def work(first: int) -> Array:
            sums, run = np.empty(COPIES), (offset + first / count, 1 / count, length)
            sum_weights(box, aim.tilts, aim.proposal, _generators(), self.shifts, run, sums)
            return sums

        tasks = range(0, count, length)
        for sums in ordered_map(work, tasks, threads) if len(tasks) > 1 else map(work, tasks):
            self.log_sums = np.logaddexp(self.log_sums, sums)
        self.points += count

    def _prepared(self) -> tuple[OrderedBox, Aim]:
        df, radius = self.whole.df, 1.0
        if df < math.inf:
            radius = likely_radius(max(self.limits[0].max(), -self.limits[1].min(), 0), df)
        box = OrderedBox(self.whole.correlation, self.variables, self.limits, radius)
        is_remote = self.may_tilt and min(box.log_guess, df * math.log(radius)) < TILT_BELOW
        prepared = box, (tilted_aim if is_remote else plain_aim)(box, df, radius)
        if self.may_tilt or self.size <= MOST_KEPT_SIZE:
            self._kept = prepared
        return prepared


def _refine(parts: list[_Part], rtol: float, threads: int | None) -> Iterator[tuple[float, float]]:
    """The log of the parts' sum, and its relative error, after each round.

    A round doubles the points of the parts in which that does the most good.
    """
    point_work = np.array([part.point_work for part in parts])
    first = min(_power_of_two_below(FIRST_WORK / point_work.sum()), MOST_FIRST_POINTS)
    floor = DRAW_ERROR * parts[-1].size
    chosen, spent = parts, 0.0
    while True:
        spent += _run_round(chosen, first, threads)
        logs = np.array([part.log_means for part in parts])
        top = float(logs.max())
        if top == -math.inf:  # No point has met the box, which a singular law may not reach.
            log_mean, error, deviations = top, math.inf, np.ones_like(logs)
        else:
            means = np.exp(logs - top)
            deviations = means - means.sum(axis=1, keepdims=True) / COPIES
            mean, spread = float(means.sum()) / COPIES, math.hypot(*deviations.sum(axis=0).tolist())
            log_mean = top + math.log(mean)
            error = STANDARD_ERRORS * spread / (mean * math.sqrt(COPIES * (COPIES - 1))) + floor
        yield log_mean, error

        # At best the error falls as 1/N, once the first few seconds are past.
        is_hopeless = spent > MOST_WORK / 30 and spent * error / rtol > MOST_WORK
        if len(parts) > 1:
            costs = point_work * [part.points for part in parts]
            variances = (deviations * deviations).sum(axis=1)
            worthwhile = variances * costs.sum() >= 0.5 * variances.sum() * costs
            chosen = [parts[k] for k in np.flatnonzero(worthwhile)]
        is_exhausted = spent > MOST_WORK / 2 or any(part.points == MOST_POINTS for part in chosen)
        if is_hopeless or is_exhausted or error < 1.1 * floor:
            return


def _run_round(parts: list[_Part], first: int, threads: int | None) -> float:
    """Gives the work that it took."""
    work = sum(part.point_work * (part.points or first) for part in parts)
    if len(parts) == 1 or work < WORTH_A_THREAD * len(parts):
        for part in parts:
            part.add_points(part.points or first, threads)
    else:
        list(ordered_map(lambda part: part.add_points(part.points or first, 1), parts, threads))
    return work


def _with_complement(log_p: float, error: float) -> Estimate:
    """`error` is a share of p, and becomes one of the smaller tail."""
    log_rest = log_of_complement(log_p)
    return Estimate(log_p, log_rest, error * math.exp(max(log_p - log_rest, 0.0)))


def _power_of_two_below(points: float) -> int:
    return max(1 << int(points).bit_length() >> 1, LEAST_POINTS)
