"""An array of laws, which is what a law's class makes of arrays of parameters."""

import copy
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial, wraps
from types import FunctionType
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from variate._random.streams import Sampler, split
from variate._random.summary import SummaryTable
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.broadcasting import common_shape, in_one_order
from variate._support.frozen import read_only
from variate._support.labelled_lists import as_rows, first_labels
from variate._support.labels import Labelled, Labels, column_labels
from variate.errors import InputError, VariateError, about, at_row
from variate.multivariate._parameters import AXES, LawParameter
from variate.multivariate._verbs import MultivariateVerbs
from variate.multivariate.features import Emit
from variate.scale import in_order_of

BLOCK_ENTRIES = 2**20  # Each law takes a turn in each block, so larger blocks mean fewer turns.


def axes_of_values(parameters: Sequence[LawParameter]) -> dict[str, float]:
    """How many axes one value of each parameter has, in the constructor's order."""
    axes: dict[str, float] = {each.name: AXES.get(each.kind, math.inf) for each in parameters}
    return axes | {"precision": AXES["scale"]}


def count_axes(value: object) -> int:
    """`np.ndim`, without the cost of converting a list."""
    if isinstance(value, list | tuple):
        return 1 + (count_axes(value[0]) if value else 0)
    if isinstance(value, Mapping):  # Of numbers, it is a vector; of columns, a table.
        return 1 + count_axes(next(iter(value.values()), 0))
    return getattr(value, "ndim", None) or len(getattr(value, "shape", ()))


class Varying(NamedTuple):
    """The values of one parameter, along the first axes of `values`."""

    values: Array
    axes: int  # Of one value.
    labels: Labels

    @classmethod
    def of(cls, name: str, given: Any, axes: int) -> "Varying":
        """The labelled values in a list are matched by name with the first of them."""
        if axes == 1:
            given = as_rows(given, name)
        labels = (first_labels(given) or column_labels(given)) if axes else None
        if axes == 2:
            given = in_order_of(labels, given, name)
        with about(name):
            return cls(real_array(given, allow_complex=axes == 2), axes, labels)

    @property
    def batch(self) -> tuple[int, ...]:
        return self.values.shape[: self.values.ndim - self.axes]

    def flattened(self, batch: tuple[int, ...]) -> "Varying":
        own = self.values.shape[len(self.batch) :]
        values = np.broadcast_to(self.values, batch + own).reshape(math.prod(batch), *own).copy()
        values.setflags(write=False)
        return self._replace(values=values)

    def at(self, index: int) -> object:
        value = self.values[index]
        return Labelled(value, *[self.labels] * self.axes) if self.axes else float(value)


class LawArray(MultivariateVerbs):
    """One law for each element of the broadcast parameters. Results gain their shape, `batch`.

    `array_class` joins it with a law's own class. It has that law's parameters as attributes, and
    those that vary are arrays whose shape starts with `batch`.
    """

    _law: ClassVar[Any]  # The class of each member.
    _fixed: dict[str, Any]
    _varying: dict[str, Varying]
    _settings: dict[str, Any]

    def __init__(self, *positional: Any, **named: Any) -> None:
        given = inspect.signature(self._law.__init__).bind(None, *positional, **named).arguments
        del given["self"]
        axes = {
            name: int(own)
            for name, value in given.items()
            if count_axes(value) > (own := self._law._axes.get(name, math.inf))
        }
        ordered = in_one_order({name: given[name] for name in axes}, axes)
        varying = {name: Varying.of(name, ordered[name], axes[name]) for name in axes}
        batch = common_shape({name: each.batch for name, each in varying.items()})
        if 0 in batch:
            raise InputError(f"the parameters have the shape {batch}, which holds no law")
        self._freeze(
            batch=batch,
            _fixed={name: copy.deepcopy(given[name]) for name in given if name not in varying},
            _varying={name: each.flattened(batch) for name, each in varying.items()},
        )
        first = self._checked()
        settings = {name: read_only(value) for name, value in self._settings_like(first).items()}
        public = {name: value for name, value in vars(first).items() if not name.startswith("_")}
        public |= {name: value for name, value in settings.items() if name in public}
        self._freeze(**public | {"shape": batch + first.shape}, _settings=settings)

    def __repr__(self) -> str:
        return f"<an array of {self.name} laws, of shape {self.batch}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank_array, (self._law,), vars(self)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._settings)

    def _checked(self) -> Any:
        """Check every law's parameters, and give the first law."""
        return self._members[0]

    def _settings_like(self, first: Any) -> dict[str, Any]:
        """Each parameter as the members hold it, stacked unless it is the same in all."""
        each = [law.settings for law in self._members]
        settings = {}
        for name in dict.fromkeys(name for own in each for name in own):
            values = [own.get(name) for own in each]
            known = next(value for value in values if value is not None)
            is_shared = isinstance(known, bool) or all(np.array_equal(known, one) for one in values)
            if is_shared and name not in self._varying:
                settings[name] = known
            else:  # A member leaves out a parameter that is zero, such as a noncentrality.
                zero = np.zeros(np.shape(known))
                settings[name] = self._stacked([zero if one is None else one for one in values])
        return settings

    @cached_property
    def _members(self) -> list[Any]:
        return [self._member(index) for index in range(math.prod(self.batch))]

    def _member(self, index: int) -> Any:
        own = {name: each.at(index) for name, each in self._varying.items()}
        with at_row(index):
            return self._law(**self._fixed, **own)

    def _sampler(self, emit: Emit | None) -> Sampler:
        samplers = [law._sampler(emit) for law in self._members]
        shape = self.batch + samplers[0].shape
        remedies = [sampler.overflow_remedy for sampler in samplers]
        return Sampler(
            partial(_fill_in_turn, samplers),
            shape,
            max(BLOCK_ENTRIES // math.prod(self.shape), 1),
            remedies[0] if all(remedies) else None,
            dtype=samplers[0].dtype,
        )

    def _evaluate(self, x: ArrayLike, threads: int | None) -> Array:
        points, around = self._members[0]._points(x)
        shape = common_shape({"x": around, "the parameters": self.batch})
        point_at, law_at = (
            np.broadcast_to(np.arange(math.prod(own)).reshape(own), shape).ravel()
            for own in (around, self.batch)
        )
        places = np.argsort(law_at, kind="stable").reshape(len(self._members), -1)
        values = np.empty(len(law_at))
        for law, own in zip(self._members, places, strict=True):
            try:
                values[own] = law._evaluate(points[point_at[own]], threads)
            except VariateError as error:  # Count the point among all of x.
                index = None if error.index is None else int(point_at[own[error.index]])
                raise error.at_row(index) from None
        return values.reshape(shape)

    def _stats(self) -> Any:
        return self._stacked([law._stats() for law in self._members])

    def _summary(self, name: str) -> Any:
        return self._stacked([law._summary(name) for law in self._members])

    def _stacked(self, results: Sequence[Any]) -> Any:
        """Each law's result in one array, or for named tuples, in one array for each field."""
        known = next((result for result in results if result is not None), None)
        if known is None:
            return None
        if isinstance(known, SummaryTable):
            return self._joined(results)
        if hasattr(known, "_make"):
            return known._make(map(self._stacked, zip(*results, strict=True)))
        absent = np.full(np.shape(known), np.nan)
        stack = np.array([absent if result is None else result for result in results])
        return stack.reshape(self.batch + absent.shape)

    def _joined(self, summaries: Sequence[SummaryTable]) -> SummaryTable:
        """One table, whose rows start with their law's flat position and its varying numbers."""
        numbers = {name: each for name, each in self._varying.items() if each.axes == 0}
        return SummaryTable(
            [
                {"law": index, **{name: each.at(index) for name, each in numbers.items()}, **row}
                for index, summary in enumerate(summaries)
                for row in summary
            ]
        )


@cache
def array_class(law: Any) -> Any:
    """The class of an array of these laws. A verb of one law, such as `cf`, is called on each."""
    if issubclass(law, LawArray):
        return law
    own_verbs = {
        name: _on_each(verb)
        for name in dir(law)
        if not name.startswith("_")
        and not hasattr(LawArray, name)
        and isinstance(verb := inspect.getattr_static(law, name), FunctionType)
    }
    return type(f"{law.__name__}Array", (law._array_class, law), {"_law": law, **own_verbs})


def _on_each(verb: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(verb)
    def on_each(laws: LawArray, *arguments: Any, **named: Any) -> Any:
        return laws._stacked([verb(law, *arguments, **named) for law in laws._members])

    return on_each


def _blank_array(law: Any) -> Any:
    return object.__new__(array_class(law))


def _fill_in_turn(samplers: Sequence[Sampler], rng: Generator, out: Array) -> None:
    own = np.empty((len(out), *samplers[0].shape), out.dtype)
    table = out.reshape(len(out), len(samplers), *samplers[0].shape)
    for index, sampler in enumerate(samplers):
        sampler.fill(Generator(split(rng)), own)
        table[:, index] = own
