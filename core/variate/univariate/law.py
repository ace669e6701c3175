"""A noncentral law: its description, and its verbs on numbers and arrays.

Nothing here imports NumPy until it meets an array.
"""

import math
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from variate._kernels.mixture import verbs
from variate._kernels.mixture.family import Family
from variate._kernels.mixture.verbs import (
    GREATEST_SHAPE,
    LEAST_SHAPE,
    NCP_OF_CDF,
    NCP_OF_SF,
    evaluate,
)
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError, NoSolutionError, VariateError

if TYPE_CHECKING:
    from numpy.random import Generator

    from variate._random.streams import Draws

# A float if every argument is a number, and else an array of their broadcast shape.
Values: TypeAlias = Any

NUMBER = (float, int)
DRAWS_PER_BLOCK = 1 << 14


class Parameter(NamedTuple):
    name: str
    help: str


class Interval(NamedTuple):
    lower: Values
    upper: Values


class Stats(NamedTuple):
    """None stands for a moment that does not exist. The kurtosis is the excess over 3."""

    mean: float | None
    variance: float | None
    skewness: float | None
    kurtosis: float | None
    median: float


class Law(NamedTuple):
    """`parameters` are one or two shapes and then the ncp, in the order the functions take them.

    Moments and draws load on first use, from the functions called `name` in `noncentral.moments`
    and in `kernels.noncentral_variates`.
    """

    name: str
    parameters: tuple[Parameter, ...]
    family: Family

    @property
    def support(self) -> tuple[float, float]:
        return self.family.lowest, self.family.highest

    def apply(
        self,
        verb: int,
        x: ArrayLike,
        first: ArrayLike,
        second: ArrayLike,
        last: ArrayLike,
        log: bool,
        threads: int | None,
    ) -> Values:
        """A verb of `kernels.verbs`. A law with one shape gives it twice."""
        if (
            isinstance(x, NUMBER)
            and isinstance(first, NUMBER)
            and isinstance(second, NUMBER)
            and isinstance(last, NUMBER)
            and (threads is None or threads >= 1)
        ):
            try:
                value = evaluate(self.family, verb, x, first, second, last, log)
            except OverflowError as error:
                raise InputError(str(error)) from None
            if value == value:
                return value
            raise self._fault(verb, (x, first, second, last), log, None)
        from variate.univariate import rows

        columns = (x, first, second, last)
        values = rows.evaluate(self.family, verb, columns, log, threads)
        if found := rows.first_where(values != values, columns):
            raise self._fault(verb, found[0], log, found[1])
        return values

    def ncp(
        self, x: ArrayLike, first: ArrayLike, second: ArrayLike, p: ArrayLike, threads: int | None
    ) -> Values:
        ncp = self.apply(NCP_OF_CDF, x, first, second, p, False, threads)
        if found := _first_where(abs(ncp) == math.inf, x, first, second, p, ncp):
            (x, first, second, p, end), index = found
            end = self.family.greatest_ncp if end > 0 else self.family.least_ncp
            reached = self.apply(verbs.CDF, x, first, second, end, False, None)
            trend = "it only falls as ncp grows" if end == 0 else "there the supported range ends"
            reason = f"the cdf at {x:.15g} is {reached:.15g} when ncp is {end:g}, and {trend}"
            raise NoSolutionError(f"no ncp gives p = {p:.15g}: {reason}", index)
        return ncp

    def interval(
        self, x: ArrayLike, first: ArrayLike, second: ArrayLike, level: Values, threads: int | None
    ) -> Interval:
        if not (isinstance(x, NUMBER) and isinstance(level, NUMBER)):
            x, level = real_array(x), real_array(level)
        if found := _first_where((level <= 0) | (level >= 1) | (level != level), level):
            raise InputError(f"level must lie between 0 and 1, not {found[0][0]:.15g}", found[1])
        limits = []
        for verb in (NCP_OF_SF, NCP_OF_CDF):
            limit = self.apply(verb, x, first, second, (1 - level) / 2, False, threads)
            self._check_limit(x, limit)
            if self.family.least_ncp == 0:
                limit = max(limit, 0.0) if isinstance(limit, float) else limit.clip(min=0.0)
            limits.append(limit)
        return Interval(*limits)

    def stats(self, *parameters: float) -> Stats:
        from variate.univariate import moments

        median = self._check(parameters, verbs.PPF)
        return Stats(*moments.standardise(getattr(moments, self.name), parameters), median)

    def draws(self, parameters: tuple[float, ...], n: int, seed: int | None, start: int) -> "Draws":
        from variate._kernels.random import noncentral_variates, variates
        from variate._random.streams import Draws, Sampler

        self._check(parameters, verbs.CDF)
        filler = getattr(noncentral_variates, self.name)

        def fill(rng: "Generator", out: Array) -> None:
            filler(variates.Bits(rng.bit_generator), *parameters, out)

        remedy = "so few degrees of freedom put part of the law beyond 1e308"
        return Draws(Sampler(fill, (), DRAWS_PER_BLOCK, remedy), n, seed, start)

    def _check(self, parameters: tuple[float, ...], verb: int) -> float:
        """The verb at one half, for one set of parameters, which this proves valid."""
        value = self.apply(verb, 0.5, parameters[0], parameters[-2], parameters[-1], False, None)
        if not isinstance(value, float):
            raise InputError("each parameter must be a single number")
        return value

    def _check_limit(self, x: Values, limit: Values) -> None:
        lowest, highest = self.support
        if found := _first_where((x < lowest) | (x > highest), x, limit):
            reason = f"x must lie between {lowest:g} and {highest:g}, not {found[0][0]:.15g}"
            raise InputError(reason, found[1])
        beyond = (abs(limit) if self.family.least_ncp else limit) == math.inf
        if found := _first_where(beyond, x):
            reason = f"the interval at {found[0][0]:.15g} reaches past the largest supported ncp"
            raise NoSolutionError(f"{reason}, {self.family.greatest_ncp:g}", found[1])

    def _fault(
        self, verb: int, row: tuple[float, ...], log: bool, index: int | None
    ) -> VariateError:
        """Why the kernel gave NaN for a row."""
        x, *shapes, last = row
        ranges = [
            (parameter.name, shape, LEAST_SHAPE, GREATEST_SHAPE)
            for parameter, shape in zip(self.parameters[:-1], shapes, strict=False)
        ]
        if verb not in (NCP_OF_CDF, NCP_OF_SF):
            ranges.append(("ncp", last, self.family.least_ncp, self.family.greatest_ncp))
        elif not 0 < last < 1:
            return InputError(f"p must lie strictly between 0 and 1, not {last:.15g}", index)
        if verb in (verbs.PPF, verbs.ISF):
            ranges.append(("log p", x, -math.inf, 0.0) if log else ("p", x, 0.0, 1.0))
        elif math.isnan(x):
            return InputError("x must be a number, not nan", index)
        for name, value, least, most in ranges:
            if least > 0 >= value:
                return InputError(f"{name} must be positive, not {value:.15g}", index)
            if not least <= value <= most:
                reason = f"{name} must lie between {least:g} and {most:g}, not {value!r}"
                return InputError(reason, index)
        inputs = ", ".join(map(repr, row))
        return NoSolutionError(f"{self.name} did not converge at {inputs}", index)


def _first_where(flags: Values, *columns: Values) -> tuple[tuple[float, ...], int | None] | None:
    """The columns' values where a flag is first set, and the index of that row in an array."""
    if isinstance(flags, bool):
        return (columns, None) if flags else None
    from variate.univariate.rows import first_where

    return first_where(flags, columns)
