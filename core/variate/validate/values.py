"""Compare someone else's values of a scalar law with ours."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.errors import InputError, VariateError
from variate.univariate._parameters import Parameter, as_numbers
from variate.univariate._rows import common_shape, flattened
from variate.univariate.base import ScalarLaw

__all__ = ["Comparison", "compare_values"]

QUANTITIES = ("cdf", "sf", "pdf", "ppf", "isf", "logcdf", "logsf", "logpdf")
SMALLEST_NORMAL = float(np.finfo(float).tiny)


class Comparison(NamedTuple):
    """Our values, and the relative errors of the others."""

    ours: Array
    errors: Array


def compare_values(
    distribution: Unfrozen[ScalarLaw],
    quantity: str,
    arguments: Sequence[ArrayLike],
    theirs: ArrayLike,
    *,
    atol: float = 0.0,
    skip_unsupported: bool = False,
    threads: int | None = None,
) -> Comparison:
    """Our values, and the relative errors of another implementation's.

    A NaN has an infinite error. Values below the normal doubles are judged relative to the
    smallest of those, so a 0 passes there. `logpdf` is judged relative to max(1, abs(value)).

    Parameters
    ----------
    distribution : law
        Such as `variate.ncbeta`.
    quantity : str
        One of cdf, sf, pdf, ppf, isf, logcdf, logsf and logpdf.
    arguments : sequence of array_like
        The points or probabilities, and then the law's parameters.
    theirs : array_like
        The values to judge.
    atol : float
        This much of each difference is not counted.
    skip_unsupported : bool
        Give NaN, in both results, for a row that we cannot answer, in place of an error.
    threads : int, optional
        By default, every usable CPU.

    Returns
    -------
    Comparison
        The arrays `ours` and `errors`.

    Examples
    --------
    >>> from variate import ncx2
    >>> compare_values(ncx2, "sf", ([2, 4], 2, 0), [0.3679, 0.14]).errors.round(4).tolist()
    [0.0001, 0.0345]
    """
    if quantity not in QUANTITIES:
        raise InputError(f"quantity must be one of {', '.join(QUANTITIES)}, not {quantity!r}")
    atol = Parameter("`atol`", 0).checked(atol)
    verb = getattr(distribution, quantity.removeprefix("log"))
    function = partial(verb, log=quantity.startswith("log"), threads=threads)
    try:
        ours = function(*arguments)
    except VariateError:
        if not skip_unsupported:
            raise
        ours = _row_by_row(function, (Parameter("x"), *distribution.frozen.parameters), arguments)
    columns = np.atleast_1d(ours, real_array(theirs))
    ours, found = (np.broadcast_to(column, common_shape(columns)) for column in columns)
    with np.errstate(all="ignore"):
        size = np.maximum(abs(ours), 1.0 if quantity == "logpdf" else SMALLEST_NORMAL)
        errors = np.where(found == ours, 0.0, np.maximum(abs(found - ours) - atol, 0) / size)
    errors[np.isnan(errors) & ~np.isnan(ours)] = np.inf
    return Comparison(ours, errors)


def _row_by_row(
    function: Callable[..., float], parameters: Sequence[Parameter], arguments: Sequence[Any]
) -> Array:
    """The function's values, with NaN for each row that it refuses."""
    row = list(arguments)
    places = [k for k, each in enumerate(parameters[: len(row)]) if not each.vector]
    columns = [as_numbers(parameters[k].name, row[k]) for k in places]
    values = np.full(common_shape(columns), np.nan)
    for index, numbers in enumerate(np.column_stack(flattened(columns, values.shape)).tolist()):
        for place, number in zip(places, numbers, strict=True):
            row[place] = number
        with suppress(VariateError):
            values.flat[index] = function(*row)
    return values
