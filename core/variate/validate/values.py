"""Compare someone else's values of a noncentral distribution with ours."""

from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.wording import counted
from variate.errors import InputError
from variate.validate.verdict import Check

# Each quantity's verb, and whether it is that verb's logarithm.
QUANTITIES = {
    **{verb: (verb, False) for verb in ("cdf", "sf", "pdf", "ppf", "isf")},
    **{f"log{verb}": (verb, True) for verb in ("cdf", "sf", "pdf")},
}
SMALLEST_NORMAL = float(np.finfo(float).tiny)


class Comparison(NamedTuple):
    ours: Array
    errors: Array


def compare_values(
    distribution: ModuleType,
    quantity: str,
    arguments: Sequence[ArrayLike],
    theirs: ArrayLike,
    *,
    threads: int | None = None,
) -> Comparison:
    """Our values and the relative errors of `theirs`, as in (ncbeta, "cdf", (x, a, b, ncp), cdf).

    A NaN has an infinite error. Values below the normal doubles are judged relative to the
    smallest of those, so a 0 passes there. `logpdf` is judged relative to max(1, |value|).
    """
    if quantity not in QUANTITIES:
        raise InputError(f"quantity must be one of {', '.join(QUANTITIES)}, not {quantity!r}")
    verb, log = QUANTITIES[quantity]
    ours = np.atleast_1d(getattr(distribution, verb)(*arguments, log=log, threads=threads))
    ours, found = np.broadcast_arrays(ours, np.asarray(theirs, float))
    with np.errstate(all="ignore"):
        size = np.maximum(abs(ours), 1.0 if quantity == "logpdf" else SMALLEST_NORMAL)
        errors = np.where(found == ours, 0.0, abs(found - ours) / size)
    return Comparison(ours, np.where(np.isnan(errors), np.inf, errors))


def judge_errors(quantity: str, rows: int, beyond: int, largest: float, rtol: float) -> Check:
    count = (
        f"{beyond:,} of {counted(rows, 'row')} past" if beyond else f"{counted(rows, 'row')} within"
    )
    return Check(quantity, not beyond, f"{count} {rtol:g}; largest relative error {largest:.2g}")
