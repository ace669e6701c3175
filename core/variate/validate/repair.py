"""The nearest positive definite matrix with the same diagonal.

Distance is the Frobenius norm between the correlation matrices, so units do not matter.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arguments import first_false
from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError, NoSolutionError
from variate.scale import Spectrum, as_scale, check_finite, labels_of, square_matrix, variable_name

LEAST_EIGENVALUE = 1e-8  # Of the repaired correlation matrix. The nearest of all is singular.
TOLERANCE = 1e-12  # On the diagonal's error, relative to the largest eigenvalue.
MOST_STEPS = 2000
REMEMBERED_STEPS = 6


class Repair(NamedTuple):
    """The `matrix` that `nearest_valid` found, and how far it is from the one that was given."""

    matrix: Array
    distance: float  # Between the correlation matrices, in the Frobenius norm.
    largest_change: float  # Of one correlation.
    entry: tuple[int, int]  # Where that change is, counted from 0.


def nearest_valid(
    matrix: ArrayLike, *, labels: Sequence[str] | None = None, allow_singular: bool = False
) -> Repair:
    """Find the nearest valid scale matrix that has the same diagonal. A valid one is kept.

    Parameters
    ----------
    matrix : array_like or data frame
        A square matrix with a positive diagonal.
    labels : sequence of str, optional
        The names of the variables, for messages.
    allow_singular : bool
        Count a semidefinite matrix as valid.

    Returns
    -------
    Repair
        The repaired `matrix`, its `distance` from the input as a correlation matrix, and the
        `largest_change` of one correlation with its `entry`.

    Examples
    --------
    >>> nearest_valid([[1, 1, 0], [1, 1, 1], [0, 1, 1]]).matrix[0].round(3).tolist()
    [1.0, 0.761, 0.157]
    """
    labels = labels_of(matrix, labels)
    values = square_matrix(matrix, labels)
    check_finite(values, labels)
    spectrum = Spectrum(values / 2 + values.conj().T / 2, labels)
    try:
        repaired = as_scale(spectrum.matrix, allow_singular=allow_singular).matrix.copy()
    except InputError:
        variances = values.diagonal().real
        if (index := first_false(variances > 0)) is not None:
            raise NoSolutionError(
                f"the variance of {variable_name(index, labels)} is {variances[index]}, "
                "so no positive definite matrix has this diagonal"
            ) from None
        deviations = spectrum.deviations
        repaired = _nearest_correlation(spectrum.correlation) * np.outer(deviations, deviations)
        np.fill_diagonal(repaired, variances)
    changes = np.abs(spectrum.in_correlation_units(repaired - values))
    row, column = sorted(divmod(int(changes.argmax()), len(values)))
    return Repair(repaired, float(np.linalg.norm(changes)), float(changes.max()), (row, column))


def _nearest_correlation(correlation: Array) -> Array:
    """Alternating projections with Dykstra's correction (Higham 2002).

    The corrected iterate differs from the input only by a shift of the diagonal, so the shift is
    the whole state. Anderson's extrapolation speeds it up (Higham and Strabić 2015).
    """
    shift = np.zeros(len(correlation))
    history: deque[tuple[Array, Array]] = deque(maxlen=REMEMBERED_STEPS)
    lowest = math.inf
    for _ in range(MOST_STEPS):
        values, vectors = np.linalg.eigh(correlation + np.diag(shift))
        lifted = np.maximum(values, LEAST_EIGENVALUE)
        # A plain step always lowers this dual objective. An extrapolation that does not is halved.
        objective = lifted @ (values - lifted / 2) - shift.sum()
        noise = TOLERANCE * np.abs(values).max()
        if objective > lowest + noise * len(values):
            shift = (shift + history[-1][0]) / 2
            continue
        lowest = objective
        root = vectors * np.sqrt(lifted)
        diagonal = (np.abs(root) ** 2).sum(axis=1)
        shortfall = 1 - diagonal
        if np.abs(shortfall).max() <= min(noise, LEAST_EIGENVALUE):
            return triangular.gram(root / np.sqrt(diagonal)[:, None])
        history.append((shift + shortfall, shortfall))
        shift = _extrapolate(history)
    raise NoSolutionError(
        f"the repair did not settle in {MOST_STEPS} steps; a correlation of "
        f"{np.abs(correlation).max():.3g} suggests a mistake that should be corrected by hand"
    )


def _extrapolate(history: Sequence[tuple[Array, Array]]) -> Array:
    """The mixture of recent iterates whose mixed residual is least."""
    iterates, residuals = np.array(history).transpose(1, 2, 0)
    weights = np.linalg.lstsq(np.diff(residuals), residuals[:, -1])[0]
    return np.asarray(iterates[:, -1] - np.diff(iterates) @ weights)
