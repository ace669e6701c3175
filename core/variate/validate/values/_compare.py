"""Compare someone else's values of a scalar law with ours."""

from typing import NamedTuple

import numpy as np

from variate._support.arguments import within
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate.base import ScalarLaw
from variate.validate.values._arguments import Given, read_question

DEFAULT_RTOL = 1e-9
SMALLEST_NORMAL = float(np.finfo(float).tiny)


class Comparison(NamedTuple):
    """Our values, and the relative errors of the others. It is true if all are within 1e-9."""

    ours: Array
    errors: Array

    def __bool__(self) -> bool:
        return bool(self.errors.size and (self.errors <= DEFAULT_RTOL).all())


def compare_values(
    distribution: Unfrozen[ScalarLaw],
    quantity: str,
    arguments: Given,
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
    arguments : sequence or mapping of array_like
        The points `x` or probabilities `p`, and then the law's parameters.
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
    atol = within("`atol`", atol, 0)
    question, found = read_question(distribution, quantity, arguments, theirs)
    ours = question.answers(threads, skip_unsupported).reshape(found.shape)
    return Comparison(ours, relative_errors(quantity, ours, found, atol))


def relative_errors(quantity: str, ours: Array, theirs: Array, atol: float = 0.0) -> Array:
    """NaN where we have no value, and infinite where only they have none."""
    with np.errstate(all="ignore"):
        size = np.maximum(abs(ours), 1.0 if quantity == "logpdf" else SMALLEST_NORMAL)
        errors = np.where(theirs == ours, 0.0, np.maximum(abs(theirs - ours) - atol, 0) / size)
    errors[np.isnan(errors) & ~np.isnan(ours)] = np.inf
    return errors
