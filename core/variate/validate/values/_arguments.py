"""The rows of arguments at which a law is asked for a value, some of which it may refuse."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from variate._support.arguments import choice
from variate._support.arrays import Array, ArrayLike
from variate._support.broadcasting import broadcast
from variate._support.frozen import Unfrozen
from variate.errors import InputError, VariateError
from variate.univariate.base import Parameter, ScalarLaw

QUANTITIES = ("cdf", "sf", "pdf", "ppf", "isf", "logcdf", "logsf", "logpdf")
QUANTILES = ("ppf", "isf")

Given = Sequence[Any] | Mapping[str, Any]  # The point or probability, and then the parameters.


class TableOfArguments(NamedTuple):
    """One quantity of a law, at many rows of arguments."""

    law: Unfrozen[ScalarLaw]
    quantity: str
    # Each argument by name, the point first. One that differs between rows is an array, whose
    # elements are tuples for a vector.
    arguments: dict[str, Any]

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Of every argument, by name."""
        return _parameters(self.law, self.quantity)

    @property
    def size(self) -> int:
        return len(next(iter(self.arguments.values())))

    def row(self, index: int) -> dict[str, Any]:
        return {
            name: value.item(index) if isinstance(value, np.ndarray) else value
            for name, value in self.arguments.items()
        }

    def rows(self, chosen: Any) -> "TableOfArguments":
        arguments = {
            name: value[chosen] if isinstance(value, np.ndarray) else value
            for name, value in self.arguments.items()
        }
        return self._replace(arguments=arguments)

    def ask(self, arguments: Mapping[str, Any], threads: int | None = 1) -> Any:
        (_, point), *parameters = arguments.items()
        verb = getattr(self.law, self.quantity.removeprefix("log"))
        return verb(point, **dict(parameters), log=self.quantity.startswith("log"), threads=threads)

    def answers(self, threads: int | None = 1, skip_refused: bool = True) -> Array:
        """Our values. A row that we refuse has NaN, or else raises its error."""
        is_ragged = any(getattr(value, "dtype", None) == "O" for value in self.arguments.values())
        if not (skip_refused or is_ragged):
            return np.asarray(self.ask(self.arguments, threads))
        values = np.full(self.size, np.nan)
        if not is_ragged:
            with suppress(VariateError):
                allowed = self._in_range()
                values[allowed] = self.ask(self.rows(allowed).arguments, threads)
                return values
        for index in range(self.size):
            try:
                values[index] = self.ask(self.row(index))
            except VariateError as error:
                if not skip_refused:
                    raise error.at_row(index) from None
        return values

    def _in_range(self) -> Any:
        allowed = np.ones(self.size, bool)
        for name, parameter in self.parameters.items():
            if isinstance(column := self.arguments.get(name), np.ndarray):
                allowed &= parameter.allows(column) if name != "x" else ~np.isnan(column)
        return allowed


def read_question(
    law: Unfrozen[ScalarLaw], quantity: str, given: Given, theirs: ArrayLike
) -> tuple[TableOfArguments, Array]:
    """The question, and their answers in the shape to which all the arguments broadcast."""
    if not (isinstance(law, Unfrozen) and issubclass(law.frozen, ScalarLaw)):
        raise InputError("the law must be a scalar one without its parameters, such as ncx2")
    parameters = _parameters(law, choice("`quantity`", quantity, QUANTITIES))
    named = _by_name(given, list(parameters))
    shared = {
        name: tuple(np.ravel(value).tolist()) if parameters[name].vector else value
        for name, value in named.items()
        if _is_shared(parameters[name], value)
    }
    ragged = {
        name: _tuples(value)
        for name, value in named.items()
        if parameters[name].vector and name not in shared
    }
    # A vector in each row broadcasts through its row's number.
    numbers = {name: value for name, value in named.items() if name not in shared}
    numbers |= {name: np.arange(len(vectors)) for name, vectors in ragged.items()}
    *arrays, answers = broadcast(**numbers, theirs=theirs)
    columns = {name: array.reshape(-1) for name, array in zip(numbers, arrays, strict=True)}
    columns |= {name: vectors[columns[name].astype(int)] for name, vectors in ragged.items()}
    arguments = {name: (shared | columns)[name] for name in named}
    return TableOfArguments(law, quantity, arguments), np.atleast_1d(answers)


def _parameters(law: Unfrozen[ScalarLaw], quantity: str) -> dict[str, Parameter]:
    point = Parameter("p", 0, 1) if quantity in QUANTILES else Parameter("x")
    return {each.name: each for each in (point, *law.frozen.parameters)}


def _by_name(given: Given, names: list[str]) -> dict[str, Any]:
    if hasattr(given, "keys"):
        named = dict(given)
    elif len(given) <= len(names):
        named = dict(zip(names, given, strict=False))
    else:
        raise InputError(f"`arguments` has {len(given)} items, for {', '.join(names)}")
    if names[0] not in named or named.keys() - names:
        found = ", ".join(map(str, named)) or "nothing"
        raise InputError(f"`arguments` must hold {', '.join(names)}, not {found}")
    return {name: named[name] for name in names if name in named}


def _is_shared(parameter: Parameter, value: Any) -> bool:
    """Whether one value of a parameter serves every row."""
    if parameter.vector:
        return np.isscalar(value) or all(np.isscalar(entry) for entry in value)
    return parameter.name not in ("x", "p") and isinstance(value, float | int | np.bool_)


def _tuples(vectors: Any) -> np.ndarray:
    return np.fromiter((tuple(np.ravel(each).tolist()) for each in vectors), object)
