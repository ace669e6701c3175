"""What the four noncentral laws share: one kernel for every verb, and inference about the ncp."""

import math
from typing import ClassVar, TypeAlias

from variate._kernels.mixture import verbs
from variate._kernels.mixture.family import Family
from variate._kernels.mixture.quick import QuickVerb
from variate._kernels.mixture.verbs import (
    NCP_OF_CDF,
    NCP_OF_SF,
    evaluate,
    evaluate_all,
    evaluate_if_numbers,
)
from variate._support.arguments import PROBABILITY, as_numbers
from variate._support.arrays import Array, ArrayLike
from variate._support.broadcasting import in_one_order
from variate._support.frozen import Shortcut
from variate._support.labels import indexes_of
from variate._support.parallel import thread_count
from variate.errors import InputError, NoSolutionError
from variate.univariate._parameters import check_argument
from variate.univariate._verbs import Interval
from variate.univariate.base import Parameter, ScalarLaw, Values

Shapes: TypeAlias = tuple[ArrayLike, ...]

VERBS = {"cdf": verbs.CDF, "sf": verbs.SF, "pdf": verbs.PDF, "ppf": verbs.PPF, "isf": verbs.ISF}
TAIL_NAMES = {NCP_OF_CDF: "p", NCP_OF_SF: "sf"}


def shape(name: str, example: str, also: float = math.nan) -> Parameter:
    return Parameter(name, verbs.LEAST_SHAPE, verbs.GREATEST_SHAPE, also=also, example=example)


def noncentrality(family: Family) -> Parameter:
    return Parameter("ncp", family.least_ncp, family.greatest_ncp, example="5")


class Noncentral(ScalarLaw):
    """Its parameters are one or two shapes, and then the ncp.

    The kernel always takes two shapes, so a law that has one gives it twice.
    """

    family: ClassVar[Family]
    _least_task = 8192
    _overflow_remedy = "so few degrees of freedom put part of the law beyond 1e308"

    def __init_subclass__(cls) -> None:
        cls._bounds = cls.family.lowest, cls.family.highest

    @classmethod
    def ncp(
        cls,
        x: ArrayLike,
        shapes: Shapes,
        p: ArrayLike | None = None,
        *,
        sf: ArrayLike | None = None,
        threads: int | None = None,
    ) -> Values:
        """The noncentrality at which the cdf at x is p, or the upper tail is sf.

        Parameters
        ----------
        x : array_like
            The point.
        shapes : tuple of array_like
            The other parameters.
        p : array_like, optional
            The cdf that is wanted there.
        sf : array_like, optional
            The upper tail that is wanted there, in place of p. A small one keeps its digits.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncf
        >>> round(ncf.ncp(2.7, 3, 76, 0.2), 4)
        11.3789
        """
        if (p is None) == (sf is None):
            raise InputError("give either `p`, for the cdf at x, or `sf`, for the upper tail")
        if p is None:
            return cls._solve(NCP_OF_SF, x, shapes, sf, threads, as_limit=False)
        return cls._solve(NCP_OF_CDF, x, shapes, p, threads, as_limit=False)

    @classmethod
    def interval(
        cls, x: ArrayLike, shapes: Shapes, *, level: ArrayLike = 0.95, threads: int | None = None
    ) -> Interval:
        """An equal-tailed confidence interval for the noncentrality, having observed x.

        SciPy's `interval`, the central range of the law itself, is `ppf([0.025, 0.975])` here.

        Parameters
        ----------
        x : array_like
            The observed statistic.
        shapes : tuple of array_like
            The other parameters.
        level : array_like
            The confidence level.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        Interval
            Where the ncp cannot be negative, a limit that would be is 0.

        Examples
        --------
        >>> from variate import ncf
        >>> [round(limit, 4) for limit in ncf.interval(5, 3, 76, level=0.95)]
        [1.8666, 32.5631]
        """
        if indexes_of(level):
            x, *ordered, level = cls._in_one_order(x, shapes, "level", level).values()
            shapes = tuple(ordered)
        tail = (1 - PROBABILITY.each("level", level)) / 2
        lower = cls._solve(NCP_OF_SF, x, shapes, tail, threads, as_limit=True)
        if cls.family.allows_zero_df:  # Its atom at 0 agrees with every ncp down to 0.
            lower *= as_numbers("x", x) > 0
        return Interval(lower, cls._solve(NCP_OF_CDF, x, shapes, tail, threads, as_limit=True))

    def _answer(self, verb: str, x: float, log: bool) -> float:
        values = self._values
        value = evaluate(self.family, VERBS[verb], x, values[0], values[-2], values[-1], log)
        if math.isnan(value):
            check_argument(verb, x, log)
            raise self._failure(x)
        return value

    def _fill(self, verb: str, log: bool, columns: list[Array], out: Array) -> None:
        self._run_kernel(VERBS[verb], log, columns, out)

    @classmethod
    def _run_kernel(cls, code: int, log: bool, columns: list[Array], out: Array) -> None:
        evaluate_all(cls.family, code, columns[0], columns[1], columns[-2], columns[-1], log, out)

    @classmethod
    def _shortcut(cls, verb: str) -> Shortcut | None:
        """Freezing a law takes longer than its cdf, and the kernel checks each row anyway."""
        log_flag = "True" if verb.startswith("log") else "log"
        verb = verb.removeprefix("log")
        if verb not in VERBS:
            return None

        def general(
            x: Values, first: Values, second: Values, ncp: Values, log: bool, threads: int | None
        ) -> Values:
            given = (first, second, ncp) if len(cls.parameters) == 3 else (first, ncp)
            if any(map(indexes_of, given)):
                return cls(*given)._evaluate(verb, x, log, threads)
            values = [as_numbers(p.name, v) for p, v in zip(cls.parameters, given, strict=True)]
            law = object.__new__(cls)._hold(values)
            return (law if law.shape else cls(*values))._evaluate(verb, x, log, threads)

        names = [parameter.name for parameter in cls.parameters]
        argument = "p" if verb in ("ppf", "isf") else "x"
        answer = QuickVerb(cls.family, VERBS[verb], general).answer
        return Shortcut(answer, (argument, names[0], *names[-2:], log_flag, "threads"))

    @classmethod
    def _solve(
        cls,
        code: int,
        x: ArrayLike,
        shapes: Shapes,
        p: Values,
        threads: int | None,
        as_limit: bool,
    ) -> Values:
        """The ncp at which a tail at x is p. The limit of an interval may stop at an ncp of 0."""
        family = cls.family
        ncp = evaluate_if_numbers(family, code, x, shapes[0], shapes[-1], p, False)
        if math.isfinite(ncp) and (threads is None or threads == 1):
            return ncp
        ordered = cls._in_one_order(x, shapes, TAIL_NAMES[code], p)
        columns = {name: as_numbers(name, value) for name, value in ordered.items()}
        stops_at_zero = as_limit and family.least_ncp == 0

        def single(x: float, *row: float) -> float:
            ncp = evaluate(family, code, x, row[0], row[-2], row[-1], False)
            if stops_at_zero and ncp == -math.inf and x >= family.lowest:
                return 0.0
            if not math.isfinite(ncp):
                raise cls._no_ncp(code, x, row[:-1], row[-1], ncp, as_limit)
            return ncp

        def fill(columns: list[Array], out: Array) -> None:
            cls._run_kernel(code, False, columns, out)
            if stops_at_zero:
                out[(out == -math.inf) & (columns[0] >= family.lowest)] = 0.0
            out[abs(out) == math.inf] = math.nan

        if all(isinstance(column, float) for column in columns.values()):
            if threads is not None:
                thread_count(threads)
            return single(*columns.values())
        from variate.univariate._rows import fill_rows

        return fill_rows(fill, single, columns, cls._least_task // 8, threads)

    @classmethod
    def _in_one_order(cls, x: Values, shapes: Shapes, name: str, last: Values) -> dict[str, Values]:
        names = "x", *(each.name for each in cls.parameters[:-1]), name
        return in_one_order(dict(zip(names, (x, *shapes, last), strict=True)))

    @classmethod
    def _no_ncp(
        cls, code: int, x: float, shapes: tuple[float, ...], p: float, found: float, as_limit: bool
    ) -> InputError | NoSolutionError:
        """Why the kernel `found` NaN, or an infinity for an ncp beyond that end of its range."""
        end = cls.family.greatest_ncp if found > 0 else cls.family.least_ncp
        law = cls(*shapes, end)
        check_argument("cdf", x, log=False)
        PROBABILITY.one(TAIL_NAMES[code], p)
        if math.isnan(found):
            return NoSolutionError(f"the search for the ncp at {x!r} did not converge")
        if not as_limit:
            tail, trend = ("cdf", "falls") if code == NCP_OF_CDF else ("sf", "rises")
            beyond = (
                f"it only {trend} as ncp grows" if end == 0 else "there the supported range ends"
            )
            reached = f"the {tail} at {x:.15g} is {getattr(law, tail)(x):.15g} when ncp is {end:g}"
            return NoSolutionError(
                f"no ncp gives {TAIL_NAMES[code]} = {p:.15g}: {reached}, and {beyond}"
            )
        if not cls._bounds[0] <= x <= cls._bounds[1]:
            return InputError(Parameter("x", *cls._bounds).complaint(x))
        reason = f"the interval at {x:.15g} reaches past the largest supported ncp"
        return NoSolutionError(f"{reason}, {cls.family.greatest_ncp:g}")
