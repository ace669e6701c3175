"""The probabilities of boxes under one law: exact for up to three variables, and else sampled."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from variate._kernels.boxes.small_boxes import FARTHEST_LIMIT, small_boxes
from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate._support.progress import tracked
from variate.errors import InputError, NoSolutionError, at_row
from variate.multivariate._boxes.estimate import Estimate
from variate.multivariate._boxes.margins import margins_for
from variate.multivariate._boxes.reduction import Reduction
from variate.multivariate._boxes.sampling import MOST_VARIABLES, SampledBox
from variate.scale import Labels, Scale, as_scale, variable_name

MOST_EXACT = 3
LEAST_BOX_DF = 0.05  # With fewer, the difference of two tails loses more than three digits.
ROWS_PER_TASK = {1: 20_000, 2: 2000, 3: 100}  # About 10 ms, and under a second in a far tail.


class Boxes:
    """The law centre + y/√(chi-square/df), for y ~ N(0, scale). Limits have a row for each box."""

    def __init__(self, scale: Scale, centre: Array, df: float, labels: Labels) -> None:
        if df < LEAST_BOX_DF:
            raise InputError(f"a box needs `df` of at least {LEAST_BOX_DF}, not {df:.15g}")
        self.df, self.labels, self.rank, self.margins = df, labels, scale.rank, margins_for(df)
        self.law_centre, self.law_matrix = centre, scale.matrix
        self.centre, self.matrix, self.reduction = centre, scale.matrix, None
        if scale.rank < scale.dim:
            self.reduction = Reduction(scale, centre)
            kept = self.reduction.kept
            self.matrix = scale.matrix[np.ix_(kept, kept)] if kept else np.eye(1)
            self.centre = np.zeros(len(self.matrix))

    @cached_property
    def law_sds(self) -> Array:
        sds: Array = np.sqrt(self.law_matrix.diagonal().clip(min=0))
        return sds

    @cached_property
    def _sds(self) -> Array:
        return np.sqrt(self.matrix.diagonal()) if self.reduction else self.law_sds

    @cached_property
    def _correlation(self) -> Array:
        correlation: Array = np.ascontiguousarray(self.matrix / self._sds / self._sds[:, None])
        return correlation

    def probabilities(self, lower: Array, upper: Array, rtol: float, threads: int | None) -> Array:
        """The three fields of each box's `Estimate`, in the rows of an array."""
        if len(self.matrix) > MOST_EXACT:
            self._check(lower, upper)
            return self._one_by_one(lower, upper, rtol, threads)
        if self.reduction:
            self._check(lower, upper)
            return self._exact(*self.reduction(lower, upper), threads)
        try:
            return self._exact(lower, upper, threads)
        except NoSolutionError:  # The kernel refuses faulty limits too, without saying why.
            self._check(lower, upper)
            raise

    def estimates(
        self, lower: Array, upper: Array, rtol: float, threads: int | None
    ) -> Iterator[Estimate]:
        """Of one box whose limits are sound, each better than the last."""
        if self.reduction:
            (lower,), (upper,) = self.reduction(lower[None], upper[None])
        if (lower == upper).any():
            return iter([Estimate(-math.inf, 0.0, 0.0)])
        if len(self.matrix) <= MOST_EXACT:
            return iter([Estimate(*self._exact(lower[None], upper[None], 1)[:, 0].tolist())])
        (bounded,) = ((lower > -math.inf) | (upper < math.inf)).nonzero()
        if not len(bounded):
            return iter([Estimate(0.0, -math.inf, 0.0)])
        if len(bounded) <= MOST_EXACT:
            return self._of_only(bounded).estimates(lower[bounded], upper[bounded], rtol, threads)
        if len(bounded) > MOST_VARIABLES:
            raise InputError(
                f"a box may limit at most {MOST_VARIABLES:,} variables, not {len(bounded):,}"
            )
        limits = np.array([lower - self.centre, upper - self.centre, upper - lower]) / self._sds
        box = SampledBox(self._correlation, limits.take(bounded, axis=1), self.df, bounded)
        return box.estimates(rtol, threads)

    def _of_only(self, variables: Indices) -> "Boxes":
        scale = as_scale(self.matrix[np.ix_(variables, variables)], allow_singular=True)
        return Boxes(scale, self.centre[variables], self.df, None)

    def _exact(self, lower: Array, upper: Array, threads: int | None) -> Array:
        out, size = np.empty((3, len(lower))), ROWS_PER_TASK[len(self.matrix)]
        law = self.matrix, self.centre, self.rank < len(self.matrix), self.margins

        def work(first: int) -> None:
            part = slice(first, first + size)
            small_boxes(*law, lower[part], upper[part], out[:, part])

        if len(lower) <= size:
            small_boxes(*law, lower, upper, out)
        else:
            with tracked("boxes", len(lower)) as advance:
                for _ in ordered_map(work, range(0, len(lower), size), threads):
                    advance(size)
        if len(lower) and math.isnan(out[0, (row := int(out[0].argmax()))]):  # NaN is the largest.
            raise NoSolutionError("the box's integral did not converge", row)
        return out

    def _one_by_one(self, lower: Array, upper: Array, rtol: float, threads: int | None) -> Array:
        def work(row: int) -> Estimate:
            with at_row(row):
                own_threads = threads if len(lower) == 1 else 1
                return settled(self.estimates(lower[row], upper[row], rtol, own_threads), rtol)

        if len(lower) == 1:
            return np.array(work(0))[:, None]
        out = np.empty((3, len(lower)))
        with tracked("boxes", len(lower)) as advance:
            for row, found in enumerate(ordered_map(work, range(len(lower)), threads)):
                out[:, row] = found
                advance(1)
        return out

    def _check(self, lower: Array, upper: Array) -> None:
        if not (in_order := lower <= upper).all():
            row, column = np.argwhere(~in_order)[0].tolist()
            low, high = lower[row, column], upper[row, column]
            name = variable_name(column, self.labels)
            if math.isnan(low) or math.isnan(high):
                side, remedy = ("lower", "-inf") if math.isnan(low) else ("upper", "inf")
                reason = f"the {side} limit of {name} is missing; for no limit, write {remedy}"
                raise InputError(reason, row)
            reason = f"the lower limit of {name}, {low:.15g}, is above its upper limit, {high:.15g}"
            raise InputError(reason, row)
        reach = np.where(self.law_sds > 0, FARTHEST_LIMIT * self.law_sds, math.inf)
        for limits in (lower, upper):
            distances = abs(limits - self.law_centre)
            if (remote := (distances > reach) & (distances < math.inf)).any():
                row, column = np.argwhere(remote)[0].tolist()
                raise InputError(
                    f"the limit {limits[row, column]:.15g} of {variable_name(column, self.labels)} "
                    f"is over {FARTHEST_LIMIT:g} sds from the centre; for no limit, write inf",
                    row,
                )


def settled(estimates: Iterator[Estimate], rtol: float) -> Estimate:
    """The first estimate that is within the tolerance."""
    for estimate in estimates:
        if estimate.is_within(rtol):
            return estimate
    raise out_of_reach(estimate, rtol)


def out_of_reach(best: Estimate, rtol: float, where: str = "") -> NoSolutionError:
    if best.log_inside == -math.inf:
        return NoSolutionError(
            "no point fell in the box: this singular law misses it, or nearly so, and the best "
            "estimate of its probability is 0"
        )
    side, logarithm = ("inside", best.log_inside) if best.log_odds < 0 else ("outside", best[1])
    value = f"{math.exp(logarithm):.9g}" if logarithm > -700 else f"exp({logarithm:.12g})"
    return NoSolutionError(
        f"a relative error of {rtol:g} would take too long; {where}the best estimate is {value} "
        f"{side} the box, with a relative error of {best.error:.2g}, so allow more with `rtol`"
    )
