"""Checks of the numbers that the samplers are given."""

from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array
from variate._support.labelled_lists import as_rows
from variate._support.labels import NamedArrayLike, matched
from variate.errors import InputError


def finite_array(
    name: str,
    values: NamedArrayLike,
    *labels: Sequence[str] | None,
    to: str = "the model",
    allow_infinite: bool = False,
) -> Array:
    """Finite numbers. Labelled ones are put in the order of the `labels` of each axis."""
    array = matched(as_rows(values, name), name, *labels, to=to)
    is_refused = np.isnan(array) if allow_infinite else ~np.isfinite(array)
    if is_refused.any():
        raise InputError(f"{name} cannot hold {array[is_refused][0]}")
    return array


def as_vector(
    name: str,
    values: NamedArrayLike,
    labels: Sequence[str],
    *,
    to: str = "the model",
    allow_infinite: bool = False,
) -> Array:
    """A number for each of `labels`, matched by name. A single number stands for them all."""
    array = finite_array(name, values, labels, to=to, allow_infinite=allow_infinite)
    size = len(labels)
    if array.size not in (1, size) or array.squeeze().ndim > 1:
        found = " x ".join(map(str, array.shape))
        raise InputError(f"{name} has {found} values for {size} variables; give one for each")
    return np.full(size, array.ravel())
