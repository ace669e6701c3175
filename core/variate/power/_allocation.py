"""How a study's size is shared out among its groups."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from variate._support.arguments import Numbers
from variate._support.broadcasting import each
from variate.errors import InputError
from variate.power._checks import count, positive, refuse

if TYPE_CHECKING:
    from fractions import Fraction


MOST_MULTIPLE = 1e6  # Of one group's size over another's.
SMALL_GROUP = 50
LARGE_SIZE = 10**6  # At which the rounding of the groups' sizes no longer matters.


class Allocation:
    """So many `groups`, each of the study's size."""

    equal = True
    n2: int | None = None

    def __init__(self, groups: int = 1) -> None:
        self.groups = groups
        self.growth: float = groups  # What one step in the size adds to the total.

    def sizes(self, size: Numbers) -> tuple[Numbers, ...]:
        return (size,) * self.groups

    def total(self, size: Numbers) -> Numbers:
        return self.groups * size if self.equal else sum(self.sizes(size))

    def precision(self, size: Numbers) -> Numbers:
        """1 / Σ(1/nᵢ), which for one group or two is 1 over the variance of a unit difference."""
        return size / self.groups if self.equal else 1 / sum(1 / n for n in self.sizes(size))

    def least_size(self, total: int) -> int:
        """The least size that gives at least this total."""
        if self.equal:
            return max(-(-total // self.groups), 1)
        from bisect import bisect_left

        return bisect_left(range(total + 1), total, 1, key=self.total)

    def ladder(self, size: int, last: int, neighbours: int) -> Iterator[int]:
        """Sizes from `size` to `last`: first so many `neighbours`, and then ever further apart."""
        dense = size + neighbours
        while size <= last:
            yield size
            size = size + 1 if size < dense else self._next_rung(size)

    def _next_rung(self, size: int) -> int:
        return size + size // 2


class FixedSecond(Allocation):
    """Two groups, of which the second has `n2` whatever the first has."""

    equal = False

    def __init__(self, n2: int) -> None:
        self.groups, self.growth, self.n2 = 2, 1, count("`n2`", n2, 1)

    def sizes(self, size: Numbers) -> tuple[Numbers, ...]:
        return size, self.n2


class Proportional(Allocation):
    """The first group has the study's size, and the others their proportion of it, rounded up."""

    equal = False

    def __init__(self, ratio: Sequence[float]) -> None:
        first, *others = (as_fraction(positive("`ratio`", part)) for part in ratio)
        self.multiples = [other / first for other in others]
        self.groups, self.growth = len(ratio), float(1 + sum(self.multiples))
        if not all(1 / MOST_MULTIPLE <= multiple <= MOST_MULTIPLE for multiple in self.multiples):
            raise InputError("`ratio` may not make one group over a million times another")

    def sizes(self, size: Numbers) -> tuple[Numbers, ...]:
        return size, *(scaled_up(size, multiple) for multiple in self.multiples)

    def _next_rung(self, size: int) -> int:
        """While the second group is small, power jumps whenever that group gains a member."""
        second, rung = self.sizes(size)[1], super()._next_rung(size)
        return min(rung, second // self.multiples[0] + 1) if second < SMALL_GROUP else rung


class FixedSizes(Allocation):
    """Groups of given sizes. The study's size is that of the largest."""

    equal = False

    def __init__(self, sizes: Sequence[float]) -> None:
        self.given = tuple(count("`sizes`", size, 1) for size in sizes)
        self.groups = self.growth = len(sizes)

    def sizes(self, size: Numbers) -> tuple[Numbers, ...]:
        return self.given


def one_or_two_groups(groups: int, n2: int | None, ratio: float | None) -> Allocation:
    if groups == 1:
        refuse("sets the second group's size, but this kind has one group", n2=n2, ratio=ratio)
    if ratio is None:
        return Allocation(groups) if n2 is None else FixedSecond(n2)
    if n2 is not None:
        raise InputError("give either `n2` or `ratio` for the second group's size")
    return Proportional([1, ratio])


def as_fraction(value: float) -> "Fraction":
    """The fraction that was meant: 11/10 for 1.1, whose double is a little larger, and 5/3."""
    from fractions import Fraction

    simple = Fraction(value).limit_denominator(10**6)
    return simple if float(simple) == value else Fraction(repr(float(value)))


def scaled_up(size: Numbers, multiple: "Fraction") -> Numbers:
    """⌈size × multiple⌉, in whole numbers, because ⌈1.1 × 90⌉ is 100 in doubles."""
    return each(partial(_ceiling, multiple.numerator, multiple.denominator), size)


def _ceiling(top: int, bottom: int, size: int) -> int:
    return -(-size * top // bottom)
