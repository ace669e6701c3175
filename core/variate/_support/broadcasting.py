"""How arguments that are arrays go together.

Shapes broadcast as in NumPy. Along each axis, labelled arguments are matched by name, and put in
the order of the first of them, which is then the order of the result. Labels that do not match are
an error. An argument without labels, or with a program's own numbering, is taken as it stands.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from variate._support.arguments import NUMBER, Numbers, as_numbers, real_array
from variate._support.arrays import Array
from variate._support.labels import Labelled, align, indexes_of
from variate.errors import InputError, about


def broadcast(**arguments: Any) -> list[Any]:
    """The arguments as arrays of doubles, with one shape and one order. None stays None."""
    import numpy as np

    given = in_one_order({name: value for name, value in arguments.items() if value is not None})
    arrays = {name: np.asarray(as_numbers(f"`{name}`", value)) for name, value in given.items()}
    shape = common_shape({name: array.shape for name, array in arrays.items()})
    return [np.broadcast_to(arrays[name], shape) if name in arrays else None for name in arguments]


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    """What the shapes of these named arguments broadcast to."""
    distinct = set(shapes.values()) - {()}
    if len(distinct) < 2:
        return distinct.pop() if distinct else ()
    import numpy as np

    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        found = " and ".join(f"{shape} for {name}" for name, shape in shapes.items() if shape)
        raise InputError(f"the shapes do not broadcast together: {found}") from None


def in_one_order(
    arguments: Mapping[str, Any], own_axes: Mapping[str, int] | None = None
) -> dict[str, Any]:
    """The arguments, with each one that had to move replaced by a `Labelled` array.

    `own_axes` counts the last axes that make up one value of an argument, such as the two of a
    matrix. They do not broadcast, so their labels are not compared here.
    """
    ordered = dict(arguments)
    leaders: dict[int, tuple[str, Any]] = {}  # For each axis, counted back from the last.
    for name, value in arguments.items():
        indexes = list(indexes_of(value))
        shared = len(indexes) - (own_axes or {}).get(name, 0)
        for axis in range(shared):
            if indexes[axis] is None or len(indexes[axis]) == 1:
                continue
            leader, wanted = leaders.setdefault(shared - axis, (name, indexes[axis]))
            if order := _order(indexes[axis], name, wanted, leader):
                indexes[axis] = wanted
                with about(name):
                    ordered[name] = Labelled(real_array(ordered[name]).take(order, axis), *indexes)
    return ordered


def flattened(columns: Sequence[Numbers], shape: tuple[int, ...]) -> list[Array]:
    """Each with one value for each row of `shape`. A single number is repeated without a copy."""
    import numpy as np

    count = math.prod(shape)
    return [
        np.ndarray(count, float, np.array(column), strides=(0,))
        if isinstance(column, float)
        else (column if column.shape == shape else np.broadcast_to(column, shape)).reshape(-1)
        for column in columns
    ]


def any_of(flags: Any) -> bool:
    """Whether a flag, or any in an array of them, is set."""
    return flags if isinstance(flags, bool) else bool(flags.any())


def either(condition: Any, if_true: Numbers, if_false: Numbers) -> Numbers:
    """`np.where`, which for one condition needs no NumPy."""
    if isinstance(condition, bool):
        return if_true if condition else if_false
    import numpy as np

    return np.where(condition, if_true, if_false)


def each(function: Callable[..., Any], *columns: Numbers) -> Numbers:
    """A function of numbers, applied to numbers or to each row of arrays."""
    for column in columns:
        if not isinstance(column, NUMBER):
            import numpy as np

            arrays = np.broadcast_arrays(*columns)
            results = map(function, *(array.ravel().tolist() for array in arrays))
            return np.array(list(results)).reshape(arrays[0].shape)
    return function(*columns)


def _order(index: Any, name: str, wanted: Any, leader: str) -> list[int] | None:
    # The columns of one long table are found equal without spelling out their labels.
    if index is wanted or (hasattr(index, "equals") and index.equals(wanted)):
        return None
    if len(index) != len(wanted):
        return None  # The shapes are at fault, and `common_shape` says so.
    labels, wanted_labels = list(map(str, index)), list(map(str, wanted))
    try:
        return align(labels, f"`{name}`", wanted_labels, f"`{leader}`")
    except InputError as error:
        raise InputError(f"{error}; pass arrays to pair them by position") from None
