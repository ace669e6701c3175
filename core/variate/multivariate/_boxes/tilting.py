"""Where to aim the points, so that they fall where a box has its probability.

The tilts are Botev's (2017) minimax ones. With L the box's unit triangular weights, and m(t) the
means of standard normals between the limits less t, they are (L - I)'m at the root of
t = (L L' - I) m(t). Nothing here has to be exact: a poor aim only takes more points.
"""

import math
from typing import NamedTuple

import numpy as np

from variate._kernels.boxes.ordering import OrderedBox, truncated_moments
from variate._support.arrays import Array
from variate._support.blas import single_threaded

MOST_NEWTON_TRIALS = 200
CLOSE_ENOUGH = 1e-4  # The squared length of the equations' residual.
MOST_RADIUS_TRIALS = 12
RADIUS_STEP = 0.1  # The tilts are taken as linear in the radius, with their slope over this share.


class Aim(NamedTuple):
    """The `tilts` and the radius's `proposal`, as the kernel `sum_weights` takes them."""

    tilts: Array
    proposal: tuple[float, float, float, float]


def likely_radius(distance: float, df: float) -> float:
    """Of the draws of a t law that lie so many sds out."""
    return 1 / math.sqrt(1 + distance * distance / df)


def plain_aim(box: OrderedBox, df: float, radius: float) -> Aim:
    return Aim(np.zeros((2, box.rank)), _proposal(df, radius, df, df))


def tilted_aim(box: OrderedBox, df: float, radius: float) -> Aim:
    """`radius` is where the search for the best one starts."""
    with single_threaded(), np.errstate(all="ignore"):
        saddle = _Saddle(box)
        if df == math.inf:
            return Aim(np.stack([saddle.tilts_at(1), np.zeros(box.rank)]), _proposal(df, 1, df, df))
        # At the best radius s, df (1 - s²) and the variables' pulls on log s add up to 0.
        for _ in range(MOST_RADIUS_TRIALS):
            tilts, last = saddle.tilts_at(radius), radius
            pulls = saddle.moments[2]
            outward, inward = pulls.clip(min=0), -pulls.clip(max=0).sum()
            radius *= math.sqrt((df + outward.sum()) / (df * radius * radius + inward))
            if abs(math.log(radius / last)) < 0.1 / math.sqrt(df + outward.sum()):
                break
        # As the radius shrinks, only an interval with two ends loses its probability.
        tail_power = df + outward[np.isfinite(saddle.limits[2])].sum()
        slopes = (saddle.tilts_at(last * (1 + RADIUS_STEP)) - tilts) / RADIUS_STEP
        proposal = _proposal(df, radius, df + outward.sum(), tail_power)
        return Aim(np.stack([tilts - slopes, slopes / last]), proposal)


def _proposal(
    df: float, radius: float, peak_df: float, tail_power: float
) -> tuple[float, float, float, float]:
    """A skewed logistic law for log s, whose tails are longer than the integrand's.

    Near its mode that is like a chi variate with `peak_df`, and towards 0 like s^`tail_power`.
    """
    right = 0.5 / math.sqrt(peak_df + 1)
    left = max(0.5 / math.sqrt(peak_df) + 0.5 / peak_df, 1.8 / tail_power)
    centre = math.log(radius) + 0.5 * (left - right)
    return df, centre, left, right


class _Saddle:
    """Newton's method, which starts from its last root. Only each column's first row counts."""

    def __init__(self, box: OrderedBox) -> None:
        pivots = [0, *np.asarray(box.ends)[: box.rank - 1]]
        weights = np.asarray(box.weights)[pivots, : box.rank]
        self.identity = np.eye(box.rank)
        self.limits = np.asarray(box.rows)[:3, pivots]
        self.below = weights - self.identity
        self.coupling = weights @ weights.T - self.identity
        self.shift, self.moments = np.zeros(box.rank), np.empty((3, box.rank))

    def tilts_at(self, radius: float) -> Array:
        limits, step, least = radius * self.limits, np.zeros_like(self.shift), math.inf
        for _ in range(MOST_NEWTON_TRIALS):
            trial, moments = self.shift + step, np.empty_like(self.moments)
            truncated_moments(limits, trial, moments)
            residual = trial - self.coupling @ moments[0]
            if not residual @ residual < least:
                step /= 2
                continue
            self.shift, self.moments, least = trial, moments, residual @ residual
            if least < CLOSE_ENOUGH:
                break
            step = -np.linalg.solve(self.identity + self.coupling * moments[1], residual)
        tilts: Array = self.below.T @ self.moments[0]
        return tilts
