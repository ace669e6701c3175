"""Checks of the arrays and names that the samplers are given."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.wording import listed
from variate.errors import InputError, about


def as_numbers(name: str, values: ArrayLike, allow_infinite: bool = False) -> Array:
    with about(name):
        array = real_array(values)
    for value in array[np.isnan(array) if allow_infinite else ~np.isfinite(array)][:1]:
        raise InputError(f"{name} cannot hold {value}")
    return array


def as_vector(name: str, values: ArrayLike, size: int, allow_infinite: bool = False) -> Array:
    """`size` numbers. A single one stands for them all."""
    array = as_numbers(name, values, allow_infinite)
    if array.size not in (1, size) or array.squeeze().ndim > 1:
        found = " x ".join(map(str, array.shape))
        raise InputError(f"{name} has {found} values for {size} variables; give one for each")
    return np.full(size, array.ravel())


def axis_labels(labels: Sequence[str] | None, size: int) -> tuple[str, ...]:
    """`labels`, which must be distinct, or else numbers from 1."""
    if labels is None:
        return tuple(str(index + 1) for index in range(size))
    if len(labels) != size:
        raise InputError(f"{len(labels)} labels were given for {size} columns")
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise InputError(f"more than one column is named {listed(repeated)}; rename or drop one")
    return tuple(labels)
