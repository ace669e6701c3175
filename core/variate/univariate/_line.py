"""A coordinate in which a law's support has no ends, and a power tail is exponential."""

import math
from typing import NamedTuple

from variate._kernels.libm import exp, sinh

# A step along the line this short is taken in x itself. The way there and back would lose digits.
SHORT_STEP = 1e-8


class Line(NamedTuple):
    """The log of the distance to a finite end, the log odds between two, or else asinh(x/unit)."""

    lowest: float
    highest: float
    unit: float = 1.0

    def place(self, x: float) -> float:
        if self.is_unbounded():
            return math.copysign(_asinh_of_ratio(abs(x), self.unit), x)
        below, above = self._distances(x)
        return math.log(below) - math.log(above)

    def point(self, place: float) -> float:
        if self.is_unbounded():
            return self.unit * sinh(place) if abs(place) < 700 else self._far_point(place)
        if self.highest == math.inf:
            return self.lowest + exp(place)
        if self.lowest == -math.inf:
            return self.highest - exp(-place)
        odds = exp(-abs(place))
        distance = (self.highest - self.lowest) * odds / (1 + odds)
        return self.lowest + distance if place < 0 else self.highest - distance

    def stretch(self, x: float) -> float:
        """The derivative of x along the line."""
        if self.is_unbounded():
            return math.hypot(self.unit, x)
        below, above = self._distances(x)
        width = self.highest - self.lowest
        return below * above / (width if width < math.inf else 1)

    def moved(self, x: float, step: float) -> float:
        if abs(step) < SHORT_STEP:
            return x + self.stretch(x) * step
        if self.lowest == 0 and self.highest == math.inf:
            return x * exp(step)
        return self.point(self.place(x) + step)

    def between(self, low: float, high: float) -> float:
        """A point that halves a bracket. Doubles crowd about zero, so there it halves the logs."""
        if low < 0 < high:
            return 0.0
        near, far = sorted((abs(low), abs(high)))
        middle = self.point(0.5 * (self.place(low) + self.place(high)))
        if self.lowest < 0 < self.highest and far < self.unit:
            middle = math.copysign(math.sqrt(near or math.ulp(0)) * math.sqrt(far), low + high)
        return middle if low < middle < high else low + 0.5 * (high - low)

    def inside(self, x: float) -> float:
        """The nearest double that lies strictly within the support."""
        least = math.nextafter(self.lowest, self.highest)
        return min(max(x, least), math.nextafter(self.highest, self.lowest))

    def is_unbounded(self) -> bool:
        return self.lowest == -math.inf and self.highest == math.inf

    def _far_point(self, place: float) -> float:
        return math.copysign(exp(abs(place) + math.log(0.5 * self.unit)), place)

    def _distances(self, x: float) -> tuple[float, float]:
        """From x to each end, or 1 for an infinite end."""
        below = x - self.lowest if self.lowest > -math.inf else 1.0
        return below, self.highest - x if self.highest < math.inf else 1.0


def _asinh_of_ratio(x: float, unit: float) -> float:
    """The ratio itself may overflow."""
    return math.asinh(x / unit) if x / unit < 1e300 else math.log(x) - math.log(0.5 * unit)
