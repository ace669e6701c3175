"""Draws that come as lower Cholesky factors. They are judged by the matrices that they give."""

import math

import numpy as np

from variate._support.arguments import first_false
from variate._support.arrays import Array
from variate._support.labels import Labels
from variate.errors import InputError
from variate.scale import entry_name
from variate.validate.draws._rounding import Rounding, infer_rounding

FACTOR = "a lower triangular factor, with no negative number on its diagonal"


def check_factors(factors: Array, labels: Labels) -> None:
    dim = factors.shape[1]
    is_size = (factors.real >= 0) & (factors.imag == 0)
    is_allowed = np.where(
        np.eye(dim, dtype=bool), is_size, np.tri(dim, dtype=bool) | (factors == 0)
    )
    if (place := first_false(is_allowed & np.isfinite(factors))) is not None:
        draw, row, column = map(int, np.unravel_index(place, factors.shape))
        entry = entry_name(row, column, labels)
        raise InputError(f"entry {entry} is {factors[draw, row, column]}", draw)


def matrices_of(factors: Array) -> Array:
    with np.errstate(all="ignore"):
        matrices = factors @ factors.mT.conj()
        return np.asarray(matrices / 2 + matrices.mT.conj() / 2)


def rounding_of_matrices(factors: Array) -> Rounding:
    """What the rounding of factors does to their matrices.

    An absolute error e in the entries of a row of length r changes its variance by up to 2 e r √p.
    For any c, that is at most e √p (r²/c + c), which is a relative error plus an absolute one.
    """
    dim = factors.shape[1]
    own = infer_rounding(factors[:, np.tri(dim, dtype=bool)])
    lengths = np.median(np.nan_to_num(np.abs(factors)).max(axis=2), axis=0)
    shortest = float(lengths[lengths > 0].min(initial=math.inf))
    if math.isinf(shortest):
        return own
    error = 2 * own.absolute * math.sqrt(dim)
    absolute = max(error * shortest, float(np.finfo(float).tiny))
    return Rounding(own.digits, 2 * own.relative + error / shortest, absolute)


def mistaken_form(draws: Array, are_factors: bool) -> str | None:
    """The cause, if the draws are plainly matrices in place of factors, or the reverse."""
    if draws.ndim != 3 or draws.shape[1] == 1:
        return None
    has_upper, has_lower = np.triu(draws, 1).any(), np.tril(draws, -1).any()
    if has_upper and not has_lower:
        then = "" if are_factors else ', and add `emit="cholesky"`'
        return f"these look like upper triangular factors, as from R's chol: transpose them{then}"
    if has_lower and not has_upper and not are_factors:
        return 'these look like Cholesky factors: add `emit="cholesky"`'
    if has_upper and are_factors and np.allclose(draws, draws.mT.conj(), atol=0):
        return "these look like the matrices themselves: drop `emit`"
    return None
