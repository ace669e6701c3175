"""An array of laws, which is what a law's class makes of arrays of parameters."""

import copy
import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from variate._random.streams import Sampler, split
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.labelled_lists import as_rows, first_labels
from variate._support.labels import Labelled, Labels, column_labels
from variate.errors import InputError, VariateError, about
from variate.multivariate._sampling import Emit
from variate.multivariate._verbs import MultivariateVerbs
from variate.scale import in_order_of

if TYPE_CHECKING:
    from variate.multivariate.base import MultivariateLaw

BLOCK_ENTRIES = 2**20  # Each law takes a turn in each block, so larger blocks mean fewer turns.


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
            return cls(real_array(given), axes, labels)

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
    """One law for each element of the broadcast parameters. Results gain their shape, `batch`."""

    batch: tuple[int, ...]
    _fixed: dict[str, Any]
    _varying: dict[str, Varying]
    _law: "type[MultivariateLaw]"

    def __init__(
        self, law: "type[MultivariateLaw]", positional: Sequence[Any], named: Mapping[str, Any]
    ) -> None:
        given = inspect.signature(law.__init__).bind(None, *positional, **named).arguments
        del given["self"]
        varying = {
            name: Varying.of(name, value, int(law._axes[name]))
            for name, value in given.items()
            if count_axes(value) > law._axes[name]
        }
        batch = common_shape({name: each.batch for name, each in varying.items()})
        if 0 in batch:
            raise InputError(f"the parameters have the shape {batch}, which holds no law")
        self._freeze(
            batch=batch,
            _law=law,
            _fixed={name: copy.deepcopy(given[name]) for name in given if name not in varying},
            _varying={name: each.flattened(batch) for name, each in varying.items()},
        )
        first = self._checked()
        self._freeze(shape=batch + first.shape, labels=first.labels)

    def __repr__(self) -> str:
        return f"<an array of {self._law.name} laws, of shape {self.batch}>"

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """A method of one law alone, such as `wishart.cf`, is called on each."""
        if name.startswith("_") or not callable(getattr(self._law, name, None)):
            raise AttributeError(f"an array of laws has no attribute {name!r}")
        return lambda *arguments, **named: self._stacked(
            [getattr(law, name)(*arguments, **named) for law in self._members]
        )

    def _checked(self) -> "MultivariateLaw":
        """Check every law's parameters, and give the first law."""
        return self._members[0]

    @cached_property
    def _members(self) -> "list[MultivariateLaw]":
        return [self._member(index) for index in range(math.prod(self.batch))]

    def _member(self, index: int) -> "MultivariateLaw":
        own = {name: each.at(index) for name, each in self._varying.items()}
        with about_element(index):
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
                raise type(error)(error.reason, index) from None
        return values.reshape(shape)

    def _stats(self) -> Any:
        return self._stacked([law._stats() for law in self._members])

    def _stacked(self, results: Sequence[Any]) -> Any:
        """Each law's result in one array, or for named tuples, in one array for each field."""
        known = next((result for result in results if result is not None), None)
        if known is None:
            return None
        if hasattr(known, "_make"):
            return known._make(map(self._stacked, zip(*results, strict=True)))
        absent = np.full(np.shape(known), np.nan)
        stack = np.array([absent if result is None else result for result in results])
        return stack.reshape(self.batch + absent.shape)


@contextmanager
def about_element(index: int) -> Iterator[None]:
    """Make an error name this flat position in the array of laws."""
    try:
        yield
    except VariateError as error:
        raise type(error)(error.reason, index) from None


def _fill_in_turn(samplers: Sequence[Sampler], rng: Generator, out: Array) -> None:
    own = np.empty((len(out), *samplers[0].shape))
    table = out.reshape(len(out), len(samplers), *samplers[0].shape)
    for index, sampler in enumerate(samplers):
        sampler.fill(Generator(split(rng)), own)
        table[:, index] = own


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = " and ".join(f"{shape} for {name}" for name, shape in shapes.items())
        raise InputError(f"the shapes do not broadcast: {found}") from None
