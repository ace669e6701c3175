"""Whether draws are ones that a law could give, apart from rounding.

Each check raises an InputError that has the index of the first draw which is not.
"""

import math

import numpy as np

from variate._support.arguments import first_false
from variate._support.arrays import Array
from variate._support.labels import Labels
from variate.errors import InputError
from variate.multivariate.parts import check_sound
from variate.scale import SYMMETRY_TOLERANCE, entry_name, variable_name
from variate.validate.draws._rounding import Rounding
from variate.validate.draws._scorer import ARITHMETIC_ERROR


def semidefinite_words(is_complex: bool) -> str:
    return f"{'Hermitian' if is_complex else 'symmetric'} and positive semidefinite"


def check_each(holds: np.ndarray, reason: str) -> None:
    if (index := first_false(holds)) is not None:
        raise InputError(reason, index)


def check_finite_rows(rows: Array, labels: Labels) -> None:
    if (place := first_false(np.isfinite(rows))) is not None:
        row, column = divmod(place, rows.shape[1])
        raise InputError(f"{variable_name(column, labels)} is {rows[row, column]}", row)


def check_symmetric(stack: Array, rounding: Rounding, labels: Labels) -> None:
    """Or Hermitian. It also refuses an entry that is not finite."""
    try:
        check_sound(stack, 0, labels, SYMMETRY_TOLERANCE + 2 * rounding.relative)
    except InputError as fault:  # Its advice is for a matrix that someone typed.
        raise InputError(fault.reason.rpartition("; ")[0] or fault.reason, fault.index) from None


def check_unit_diagonal(stack: Array, rounding: Rounding, labels: Labels) -> None:
    diagonals = stack.diagonal(axis1=1, axis2=2)
    are_ones = np.abs(diagonals - 1) <= SYMMETRY_TOLERANCE + 2 * rounding.relative
    if (place := first_false(are_ones)) is not None:
        draw, i = divmod(place, stack.shape[1])
        raise InputError(f"{entry_name(i, i, labels)} is {diagonals[draw, i]}, not 1", draw)


def check_semidefinite(
    stack: Array, rounding: Rounding, suspects: np.ndarray | None = None, rank: float = math.inf
) -> None:
    """And of at most this rank. `suspects` lists the only draws that need a look."""
    places = np.arange(len(stack)) if suspects is None else suspects
    if not len(places):
        return
    matrices, dim = stack[places], stack.shape[1]
    variances = np.abs(matrices.diagonal(axis1=1, axis2=2))
    # In these units no entry is wrong by more than 1, so no eigenvalue is by more than p.
    units = np.sqrt(rounding.bound(variances) + ARITHMETIC_ERROR * variances)
    with np.errstate(over="ignore"):
        scaled = np.nan_to_num(matrices / units[:, :, None] / units[:, None, :])
    values = np.linalg.eigvalsh(scaled / 2 + scaled.mT.conj() / 2)
    most_error = dim * (math.sqrt(2) if np.iscomplexobj(stack) else 1)
    is_semidefinite = values[:, 0] >= -most_error
    ranks = np.count_nonzero(values > most_error, axis=1)
    if (at := first_false(is_semidefinite & (ranks <= rank))) is None:
        return
    if is_semidefinite[at]:
        raise InputError(f"its rank is {ranks[at]}, not {rank}", int(places[at]))
    raise InputError("a negative eigenvalue that rounding cannot explain", int(places[at]))
