"""The x for which all the variables lie below x, or within ±x, with a given probability.

The search is for a root of the log odds, in a coordinate along which they are nearly straight. Far
from the root a rough estimate shows the way, so only the last steps need many points.
"""

import math
from functools import cache

import numpy as np

from variate._kernels.boxes.small_boxes import FARTHEST_LIMIT
from variate._kernels.special.bracket import close_bracket
from variate._kernels.special.normal import NORMAL_PEAK
from variate.errors import InputError, NoSolutionError
from variate.multivariate._boxes.estimate import BoxQuantile, Estimate
from variate.multivariate._boxes.probability import MOST_EXACT, Boxes, out_of_reach
from variate.univariate.nct import nct

ROUGH_SHARE = 0.1  # Far from the root, the log odds are needed to this share of their miss.
NEAR_MISS = 8  # Within this many tolerances of the root, one Newton step ends the search.
SLOPE_RISE = 0.3  # The slope is measured over about this change in the log odds, on either side.
SLOPE_ERROR = 0.1  # A generous bound on its relative error.
GREATEST_MISS = 1e6  # It stands for an infinite one, where a singular law cannot reach the box.


def equicoordinate_quantile(
    boxes: Boxes, p: float, is_two_sided: bool, rtol: float, threads: int | None
) -> BoxQuantile:
    if not boxes.law_sds.all():
        raise InputError(
            "a quantile needs every variance above 0; leave the constant variables out"
        )
    if p == 1:
        return BoxQuantile(math.inf, 0.0)
    if p == 0:
        return BoxQuantile(0.0 if is_two_sided else -math.inf, 0.0)
    return _Search(boxes, p, is_two_sided, rtol, threads).run()


class _Search:
    """Along log x if it is two-sided, and otherwise along asinh((x - origin)/unit)."""

    def __init__(
        self, boxes: Boxes, p: float, is_two_sided: bool, rtol: float, threads: int | None
    ) -> None:
        self.boxes, self.p, self.is_two_sided, self.threads = boxes, p, is_two_sided, threads
        self.is_exact = len(boxes.matrix) <= MOST_EXACT
        self.rtol, self.target = rtol, math.log(p) - math.log1p(-p)
        self.origin, self.unit = float(boxes.law_centre.max()), float(boxes.law_sds.min())
        self.estimate_at = cache(self._estimate_at)

    def run(self) -> BoxQuantile:
        low, high = map(self._place, self._bounds())
        below, above = self._miss(low), self._miss(high)
        if below > 0 or above < 0:
            raise NoSolutionError(f"the quantile is over {FARTHEST_LIMIT:g} sds from the centre")
        place = close_bracket(self._miss, low, below, high, above)
        found = self.estimate_at(place)
        miss, slope = (
            found.log_odds - self.target,
            self._slope(place, (above - below) / (high - low)),
        )
        # The smaller tail is at most a half, so its relative error at most doubles in the odds.
        error = found.error / (1 - min(self.p, 1 - self.p)) + SLOPE_ERROR * abs(miss)
        place -= miss / slope
        x, stretch = self._point(place), self._stretch(place)
        return BoxQuantile(x, stretch * (error / slope + 4 * math.ulp(place)) + 2 * math.ulp(x))

    def _bounds(self) -> tuple[float, float]:
        """No box is likelier than one variable's interval, or less so than Bonferroni's bound."""
        centre, sds, df = self.boxes.law_centre, self.boxes.law_sds, self.boxes.df
        tails = len(centre) * (2 if self.is_two_sided else 1)
        if self.is_two_sided:
            centre = abs(centre)
        # Each bound is eased, so that no error of an estimate can put the root beyond it.
        least = nct.ppf(self.p**2 if self.p > 0.5 else self.p / 2, df, 0.0)
        most = nct.isf(0.5 * (1 - self.p) / tails, df, 0.0)
        low, high = (
            float((centre + sds * min(max(score, -FARTHEST_LIMIT), FARTHEST_LIMIT)).max())
            for score in (least, most)
        )
        if self.is_two_sided:  # No density is above its peak.
            low = max(low, 0.25 * self.p * float(sds.max()) / NORMAL_PEAK)
        reach = 0.5 * FARTHEST_LIMIT * self.unit
        return max(low, -reach), min(high, reach)

    def _place(self, x: float) -> float:
        return math.log(x) if self.is_two_sided else math.asinh((x - self.origin) / self.unit)

    def _point(self, place: float) -> float:
        return math.exp(place) if self.is_two_sided else self.origin + self.unit * math.sinh(place)

    def _stretch(self, place: float) -> float:
        return math.exp(place) if self.is_two_sided else self.unit * math.cosh(place)

    def _estimate_at(self, place: float, share: float = ROUGH_SHARE) -> Estimate:
        upper = np.full(len(self.boxes.law_centre), self._point(place))
        lower = -upper if self.is_two_sided else np.full_like(upper, -math.inf)
        for estimate in self.boxes.estimates(lower, upper, self.rtol, self.threads):
            miss = abs(estimate.log_odds - self.target)
            is_clear = estimate.error <= share * min(miss, 5) and miss > NEAR_MISS * self.rtol
            if is_clear or miss == math.inf or estimate.is_within(self.rtol):
                return estimate
        raise out_of_reach(estimate, self.rtol, f"at x = {upper[0]:.6g}, ")

    def _miss(self, place: float) -> float:
        """It counts as 0, which ends the search, once it is within the estimate's reach."""
        estimate = self.estimate_at(place)
        miss = estimate.log_odds - self.target
        if abs(miss) <= (estimate.error if self.is_exact else min(NEAR_MISS * self.rtol, 0.1)):
            return 0.0
        return min(max(miss, -GREATEST_MISS), GREATEST_MISS)

    def _slope(self, place: float, slope: float) -> float:
        """Of the log odds, from a central difference whose step follows a rough `slope`."""
        for _ in range(20):
            step = SLOPE_RISE / slope
            below, above = (self.estimate_at(place + move, 0.04).log_odds for move in (-step, step))
            rise = min(max((above - below) / 2, SLOPE_RISE / 10), 10 * SLOPE_RISE)
            slope = rise / step
            if SLOPE_RISE / 2 < rise < 2 * SLOPE_RISE:
                return slope
        raise NoSolutionError("the search for the quantile did not converge")
