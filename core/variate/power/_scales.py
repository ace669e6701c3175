"""The ways to state an effect, each as a distance from the null hypothesis."""

import math

from variate._support.arguments import FINITE, POSITIVE, Numbers, Range
from variate._support.broadcasting import each


class EffectScale:
    """An effect that is its own distance and cannot be negative, such as Cohen's f.

    Parameters
    ----------
    name : str
        What the output and the messages call the effect.

    Examples
    --------
    >>> EffectScale("f").square(0.5)
    0.25
    """

    farthest = 1e12  # The greatest distance that a search tries.
    allowed = Range(0)

    def __init__(self, name: str) -> None:
        self.name = name

    def distance(self, effect: Numbers) -> Numbers:
        """It is negative for an effect in the tail that is not tested."""
        return effect

    def square(self, effect: Numbers) -> Numbers:
        distance = self.distance(effect)
        return distance * distance

    def effect(self, distance: Numbers) -> Numbers:
        return distance

    def check(self, effect: float) -> None:
        if not self.allowed.least < effect < self.allowed.most:
            self.allowed.one(f"`{self.name}`", effect)


class SquaredEffect(EffectScale):
    """Cohen's f²."""

    def distance(self, effect: Numbers) -> Numbers:
        return self.square(effect) ** 0.5

    def square(self, effect: Numbers) -> Numbers:
        return effect

    def effect(self, distance: Numbers) -> Numbers:
        return distance * distance


class VarianceShare(SquaredEffect):
    """η² or R², whose odds are f²."""

    farthest = 1e6
    allowed = Range(0, 1, "[)")

    def square(self, effect: Numbers) -> Numbers:
        return effect / (1 - effect)

    def effect(self, distance: Numbers) -> Numbers:
        return distance * distance / (1 + distance * distance)


class Difference(EffectScale):
    """A signed effect, whose distance from `null` is counted in `unit`s.

    `side` is 1 or -1 if the test looks only above or below the null value, and 0 if both ways.
    """

    allowed = FINITE

    def __init__(self, name: str, side: int, unit: float = 1.0, null: float = 0.0) -> None:
        self.name, self.side, self.unit, self.null = name, side, unit, null

    def offset(self, effect: Numbers) -> Numbers:
        """The distance, with the sign of the effect less the null value."""
        return (effect - self.null) / self.unit

    def distance(self, effect: Numbers) -> Numbers:
        return self.side * self.offset(effect) if self.side else abs(self.offset(effect))

    def effect(self, distance: Numbers) -> Numbers:
        return self.null + (self.side or 1) * self.unit * distance


class Ratio(Difference):
    """A ratio, measured as the difference of logarithms. `null` is a logarithm."""

    allowed = POSITIVE

    def offset(self, effect: Numbers) -> Numbers:
        return super().offset(each(math.log, effect))

    def effect(self, distance: Numbers) -> Numbers:
        return each(math.exp, super().effect(distance))


class FisherZ(Difference):
    """A correlation, measured in Fisher's z = atanh r. `null` is such a z."""

    allowed = Range(-1, 1, "()")

    def __init__(self, name: str, side: int, null: float) -> None:
        super().__init__(name, side, null=null)
        self.farthest = 14 - (side or 1) * null  # Where r is within 2e-12 of ±1.

    def offset(self, effect: Numbers) -> Numbers:
        return super().offset(each(math.atanh, effect))

    def effect(self, distance: Numbers) -> Numbers:
        return each(math.tanh, super().effect(distance))
