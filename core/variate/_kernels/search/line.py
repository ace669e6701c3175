"""A coordinate in which a law's support has no ends, and a power tail is exponential."""

from typing import Final

from variate._kernels.libm import copysign, exp, fabs, hypot, inf, log, log1p, nextafter, sinh

# A step along the line this short is taken in x itself. The way there and back would lose digits.
SHORT_LINE_STEP: Final = 1e-8
LAST_SINH: Final = 700.0  # Soon after this, sinh overflows, although a small unit times it may not.


class Line:
    """The log of the distance to a finite end, the log odds between two, or else asinh(x/unit)."""

    def __init__(self, lowest: float, highest: float, unit: float = 1.0) -> None:
        self.lowest, self.highest, self.unit = lowest, highest, unit

    def is_unbounded(self) -> bool:
        return self.lowest == -inf and self.highest == inf

    def place(self, x: float) -> float:
        if not self.is_unbounded():
            return log(self._above_lowest(x)) - log(self._below_highest(x))
        ratio = fabs(x) / self.unit
        if ratio > 1e150:
            return copysign(log(fabs(x)) - log(0.5 * self.unit), x)
        return copysign(log1p(ratio + ratio * ratio / (1 + hypot(1, ratio))), x)

    def point(self, place: float) -> float:
        if self.is_unbounded():
            if fabs(place) < LAST_SINH:
                return self.unit * sinh(place)
            return copysign(exp(fabs(place) + log(0.5 * self.unit)), place)
        if self.highest == inf:
            return self.lowest + exp(place)
        if self.lowest == -inf:
            return self.highest - exp(-place)
        odds = exp(-fabs(place))
        distance = (self.highest - self.lowest) * odds / (1 + odds)
        return self.lowest + distance if place < 0 else self.highest - distance

    def stretch(self, x: float) -> float:
        """The derivative of x along the line."""
        if self.is_unbounded():
            return hypot(self.unit, x)
        width = self.highest - self.lowest
        return self._above_lowest(x) * self._below_highest(x) / (width if width < inf else 1.0)

    def moved(self, x: float, step: float) -> float:
        if fabs(step) < SHORT_LINE_STEP:
            return x + self.stretch(x) * step
        if self.lowest == 0 and self.highest == inf:
            return x * exp(step)
        return self.point(self.place(x) + step)

    def inside(self, x: float) -> float:
        """The nearest double that lies strictly within the support."""
        least = nextafter(self.lowest, self.highest)
        return min(max(x, least), nextafter(self.highest, self.lowest))

    def _above_lowest(self, x: float) -> float:
        """The distance to the lower end, or 1 if that is infinite."""
        return x - self.lowest if self.lowest > -inf else 1.0

    def _below_highest(self, x: float) -> float:
        return self.highest - x if self.highest < inf else 1.0
