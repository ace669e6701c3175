"""The base of the scalar laws, which turns a tail and a density into every verb."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar, Self

from variate._kernels.libm import exp
from variate._kernels.search.from_tails import log_of_complement, quantiles_from_tails
from variate._kernels.search.line import Line
from variate._support.arguments import as_numbers
from variate._support.arrays import Array, ArrayLike
from variate._support.broadcasting import common_shape, flattened, in_one_order
from variate._support.frozen import Unfrozen, read_only
from variate._support.labels import Labelled, indexes_of
from variate._support.parallel import thread_count
from variate.errors import NoSolutionError, VariateError
from variate.univariate._moments import Moments, from_tails
from variate.univariate._parameters import Parameter, Values, check_argument
from variate.univariate._tails import Tail, quantile_score
from variate.univariate._verbs import ScalarVerbs

if TYPE_CHECKING:
    from numpy.random import Generator

    from variate._random.streams import Sampler

__all__ = ["Moments", "Parameter", "ScalarLaw", "Tail", "Unfrozen", "Values"]

DRAWS_PER_BLOCK = 1 << 14
SHARED_BY_ROWS = (tuple, bool)  # A vector or a switch is the same for every row.
NOT_ARRAYS = (float, *SHARED_BY_ROWS)


class ScalarLaw(ScalarVerbs):
    """A law of one number.

    A subclass lists its `parameters`, passes their values to this constructor, and writes `_tail`.
    It may replace the other hooks below with something faster or more exact. Each parameter
    becomes an attribute. Where they are arrays, the base makes one law for each row, so a hook
    sees only floats, a tuple of floats for a vector, and a bool for a switch.
    """

    parameters: ClassVar[tuple[Parameter, ...]]
    shape: tuple[int, ...] = ()  # Of the broadcast parameters.
    _values: tuple[Values, ...]
    _labelled: tuple[tuple[str, Labelled], ...] = ()  # The parameters that came with labels.
    _bounds = (0.0, math.inf)  # The ends of the support. `_check` may freeze others.
    # In place of `_draw`, a kernel(bits, rows, out) may cycle through rows of parameters.
    _variates: ClassVar[Callable[..., None] | None] = None
    _least_task: int = 64  # Rows that repay a handover to another thread. `_check` may freeze it.
    _overflow_remedy: ClassVar[str] = "these parameters put part of the law beyond 1e308"

    def __init__(self, *values: object) -> None:
        self._hold(tuple(map(Parameter.checked, self.parameters, values)))
        if not self.shape:
            self._check()
            return
        self._hold_in_order(values)
        self._check_rows()

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        return partial(type(self), **self._arguments() | dict(self._labelled)), ()

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._arguments().items())
        return f"{type(self).__name__}({arguments})"

    @property
    def settings(self) -> dict[str, Values]:
        """Each parameter by name, so that `type(law)(**law.settings)` is the same law."""
        return self._arguments()

    # The hooks.

    def _tail(self, x: float) -> Tail:
        """At an x strictly inside the support: (upper, log of that tail, log of the density).

        Give the tail whose digits you have, which is usually the smaller. For a value that cannot
        be had, raise NoSolutionError or give NaN.
        """
        raise NotImplementedError

    def _check(self) -> None:
        """Raise InputError if the parameters, each within its range, do not go together.

        It runs once for each law, so it may also `_freeze` what every evaluation needs.
        """

    def _check_rows(self) -> None:
        """`_check` for arrays of parameters. The error has the first row that is at fault."""
        if type(self)._check is not ScalarLaw._check:
            self._facts(lambda _: (), 0)

    def _tails(self, columns: list[Array]) -> Sequence[Any]:
        """The three parts of `_tail` as arrays, for a column of x and one of each parameter.

        It spares arrays a call for each row, in every verb. Vectors and switches are no columns.
        """
        raise NotImplementedError

    def _guess(self, score: float) -> float:
        """Roughly the quantile that has this normal score. A good guess saves evaluations."""
        return Line(*self._bounds).point(0.0)

    def _moments(self) -> Moments:
        """The mean, variance, skewness and excess kurtosis, as far as they exist."""
        return from_tails(self._log_tail, self._quantile, self._line())

    def _draw(self, rng: "Generator", out: Array) -> None:
        """Fill `out` with draws. The first of them must not depend on how many there are."""
        out[:] = self.ppf(rng.random(len(out)).clip(min=2.0**-54), threads=1)

    def _edge_log_density(self, end: float) -> float:
        """At a finite end of the support, near which the tail is a power of the distance.

        The density there is 0, finite or infinite as that power is above, at or below 1.
        """
        lowest, highest = self._bounds
        x = Line(lowest, highest).inside(end + (1e-250 if end == lowest else -1e-250))
        log_density = self._checked_tail(x)[2]
        power = exp(log_density + math.log(abs(x - end)) - self._log_tail(x, end == highest))
        return log_density if abs(power - 1) < 1e-6 else math.copysign(math.inf, 1 - power)

    def _fill(self, verb: str, log: bool, columns: list[Array], out: Array) -> None:
        """Answer many rows, and leave NaN at the first that fails. A batch kernel goes here.

        The columns are those of `_tails`, but x may be anything.
        """
        import numpy as np

        out[:] = math.nan
        if type(self)._tails is not ScalarLaw._tails:
            self._fill_from_tails(verb, log, columns, out)
        rest = np.flatnonzero(np.isnan(out))
        x, *parameters = (column[rest] for column in columns)
        with suppress(VariateError):
            laws = self._row_laws(parameters, len(rest))
            for row, law, point in zip(rest.tolist(), laws, x.tolist(), strict=True):
                out[row] = law._answer(verb, point, log)

    def _fill_from_tails(self, verb: str, log: bool, columns: list[Array], out: Array) -> None:
        import numpy as np

        from variate.univariate._batches import fill_probabilities, fill_quantiles

        laws = self._row_laws(columns[1:], len(out))
        if verb in ("ppf", "isf"):
            fill_quantiles(self._tails, list(laws), verb, log, columns, out)
            return
        has_one_support = not self.shape or type(self)._bounds is not ScalarLaw._bounds
        bounds: Any = self._bounds if has_one_support else np.array([law._bounds for law in laws]).T
        fill_probabilities(self._tails, bounds, verb, log, columns, out)

    # One row.

    def _answer(self, verb: str, x: float, log: bool) -> float:
        check_argument(verb, x, log)
        if verb in ("ppf", "isf"):
            return self._quantile(quantile_score(verb, x, log))
        logarithm = self._log_density(x) if verb == "pdf" else self._log_tail(x, verb == "sf")
        return logarithm if log else exp(logarithm)

    def _log_tail(self, x: float, upper: bool) -> float:
        lowest, highest = self._bounds
        if not lowest < x < highest:
            return 0.0 if upper == (x <= lowest) else -math.inf
        found, log_tail, _ = self._checked_tail(x)
        return log_tail if found == upper else log_of_complement(log_tail)

    def _log_density(self, x: float) -> float:
        lowest, highest = self._bounds
        if lowest < x < highest:
            return self._checked_tail(x)[2]
        return self._edge_log_density(x) if x in self._bounds and math.isfinite(x) else -math.inf

    def _quantile(self, score: float) -> float:
        """The x that has this normal score."""
        if math.isinf(score):
            return self._bounds[score > 0]
        failure = NoSolutionError("the search for the quantile did not converge")

        def tails(_rows: list[int], points: list[float]) -> list[Tail]:
            nonlocal failure
            try:
                return [self._checked_tail(points[0])]
            except NoSolutionError as error:
                failure = error
                return [(False, math.nan, math.nan)]

        (x,) = quantiles_from_tails(tails, [self._line()], [score], [self._guess(score)])
        if math.isnan(x):
            raise failure
        return x

    def _line(self) -> Line:
        """The coordinate for searches. On the whole real line, its unit is the guessed spread."""
        line = Line(*self._bounds)
        if line.is_unbounded() and 1e-300 < (spread := self._guess(1) - self._guess(-1)) < math.inf:
            return Line(*self._bounds, spread)
        return line

    def _checked_tail(self, x: float) -> Tail:
        tail = self._tail(x)
        if math.isnan(tail[1]) or math.isnan(tail[2]):
            raise self._failure(x)
        return tail

    def _failure(self, x: float) -> NoSolutionError:
        return NoSolutionError(f"{self!r} did not converge at {x!r}")

    # Many rows.

    def _evaluate(self, verb: str, x: ArrayLike, log: bool, threads: int | None) -> Values:
        name = "p" if verb in ("ppf", "isf") else "x"
        points = as_numbers(name, x)
        if isinstance(points, float) and not self.shape:
            if threads is not None:
                thread_count(threads)
            return self._answer(verb, points, log)
        from variate.univariate._rows import fill_rows

        law = self._in_order_of(name, x)
        columns = {"x": points, **law._columns()}

        def single(point: float, *row: float) -> float:
            return type(self)(**self._arguments(row))._answer(verb, point, log)

        fill = partial(law._fill, verb, log)
        return fill_rows(fill, single, columns, self._least_task, threads)

    def _in_order_of(self, name: str, x: ArrayLike) -> Self:
        """This law, with its labelled parameters in the order of a labelled x."""
        if not (self._labelled and indexes_of(x)):
            return self
        ordered = in_one_order({name: x, **dict(self._labelled)})
        moved = {key: ordered[key] for key, value in self._labelled if ordered[key] is not value}
        return type(self)(**self._arguments() | moved) if moved else self

    def _facts(self, facts: Callable[[Any], Sequence[float]], count: int) -> Values:
        if not self.shape:
            return facts(self)
        import numpy as np

        table: list[Sequence[float]] = []
        try:
            table.extend(map(facts, self._members()))
        except VariateError as error:
            raise error.at_row(len(table)) from None
        return np.array(table, float).T.reshape(count, *self.shape)

    def _members(self) -> Iterable[Self]:
        return self._rows(self._flat_columns()) if self.shape else [self]

    def _sampler(self) -> "Sampler":
        from variate._random.streams import Sampler

        block_size = max(DRAWS_PER_BLOCK // max(math.prod(self.shape), 1), 1)
        return Sampler(self._fill_draws, self.shape, block_size, self._overflow_remedy)

    def _fill_draws(self, rng: "Generator", out: Array) -> None:
        import numpy as np

        from variate._kernels.random.variates import Bits
        from variate._random.streams import split

        if kernel := type(self)._variates:
            rows = (
                np.stack(self._flat_columns(), 1)
                if self.shape
                else np.array([[*self._columns().values()]])
            )
            kernel(Bits(rng.bit_generator), rows, out.reshape(-1))
        elif self.shape:
            column, table = np.empty(len(out)), out.reshape(len(out), -1)
            for index, law in enumerate(self._members()):
                law._draw(np.random.Generator(split(rng)), column)
                table[:, index] = column
        else:
            self._draw(rng, out)

    def _hold(self, values: Sequence[Values]) -> Self:
        """Take these values as they are, with neither a check nor a copy."""
        attributes, shapes = vars(self), {}
        for place, value in enumerate(values):
            name = self.parameters[place].name
            attributes[name] = value
            if not isinstance(value, NOT_ARRAYS):
                shapes[name] = value.shape
        attributes["_values"] = tuple(values)
        if shapes:
            attributes["shape"] = common_shape(shapes)
        return self

    def _hold_in_order(self, given: Sequence[object]) -> None:
        """Replace the arrays by copies, in the order of the first that was given with labels."""
        held = self._arguments()
        labelled = {
            name: Labelled(value, *indexes)
            for (name, value), indexes in zip(held.items(), map(indexes_of, given), strict=True)
            if indexes and not isinstance(value, NOT_ARRAYS)
        }
        labelled = in_one_order(labelled)
        for name, each in labelled.items():
            held[name] = each.values = read_only(each.values)
        self._hold([read_only(value) for value in held.values()])
        self._freeze(_labelled=tuple(labelled.items()))

    def _arguments(self, row: Sequence[float] | None = None) -> dict[str, Values]:
        """What the constructor takes to make this law, or the law of one row of its columns."""
        values = self._values if row is None else self._with_vectors(row)
        return {each.name: value for each, value in zip(self.parameters, values, strict=True)}

    def _columns(self) -> dict[str, Values]:
        """The parameters that may differ from row to row."""
        pairs = zip(self.parameters, self._values, strict=True)
        return {each.name: value for each, value in pairs if not isinstance(value, SHARED_BY_ROWS)}

    def _flat_columns(self) -> list[Array]:
        return flattened(list(self._columns().values()), self.shape)

    def _with_vectors(self, row: Sequence[float]) -> list[Values]:
        numbers = iter(row)
        return [v if isinstance(v, SHARED_BY_ROWS) else next(numbers) for v in self._values]

    def _row_laws(self, columns: Sequence[Array], count: int) -> Iterable[Self]:
        return self._rows(columns) if self.shape else repeat(self, count)

    def _rows(self, columns: Sequence[Array]) -> Iterator[Self]:
        """A law for each row of the columns. Neighbours that are equal share one."""
        last, law = None, self
        for row in zip(*(column.tolist() for column in columns), strict=True):
            if row != last:
                last, law = row, object.__new__(type(self))._hold(self._with_vectors(row))
                law._check()
            yield law
