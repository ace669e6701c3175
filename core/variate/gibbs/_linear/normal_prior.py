"""The independent normal prior on B, in the coordinates Θ of the sweeps.

Given Σ, the precision of Θ is the prior's plus Σ⁻¹ ⊗ I. Rotating Θ's k columns leaves the second
term as it is. If every response has the same prior up to scale, one rotation makes the columns
independent, and a sweep factors k matrices of size p instead of one of size kp.
"""

from typing import NamedTuple

import numpy as np

from variate._random.streams import generator
from variate._support.arrays import Array
from variate.errors import InputError
from variate.gibbs._linear.closed_form import ClosedForm

ROUNDING = 1e-12  # A partial correlation below this is left over from the rotation.
# Singular values this close, relative to their size or to the largest, count as equal.
ALIKE, LOST = 1e-6, 1e-13
TIGHTEST = 1e80  # The data's standard error over the prior's. Its square must fit a double.
WORST_CONDITION = 1e12  # Of the coefficients' precision, which then still has four good digits.


class NormalPrior(NamedTuple):
    rotation: Array  # Orthogonal. The form's root, times this, gives Θ its meaning.
    precisions: Array  # One for each group of Θ's columns, taken one column after another.
    mean: Array  # p x k
    shift: Array  # The precision times the mean, likewise.


def whitened_prior(mean: Array, factor: Array, form: ClosedForm, is_default: bool) -> NormalPrior:
    """For vec(B) ~ N(vec(mean), factor factor'). The default prior needs no rotation."""
    k, p = mean.shape
    # In units of each response's residual sd, the data give every coefficient a precision near 1.
    sds = np.repeat(np.linalg.norm(form.factor, axis=1) / np.sqrt(form.df), k)
    root = np.linalg.solve(factor, np.kron(np.eye(p), form.root) * sds)
    if np.abs(root).max() > TIGHTEST:
        raise InputError("`Prior.cov` is far too small for the data's units; widen it")
    rotation = np.eye(k)
    if not (is_default or _is_separable(root, k)):
        rotation = _canonical_rotation(root.reshape(-1, k))
        root = (root.reshape(-1, k) @ rotation).reshape(root.shape)
    if np.linalg.eigvalsh(_scaled_precision(root))[0] * WORST_CONDITION < 1:
        raise InputError(
            "`Prior.cov` is too tight for predictors this far from zero or this nearly "
            "collinear; centre them, or widen the prior"
        )
    precision = (root / sds).T @ (root / sds)
    by_column = np.arange(k * p).reshape(p, k).T
    places = by_column if is_default or _is_separable(root, k) else by_column.reshape(1, -1)
    groups = precision[places[:, :, None], places[:, None, :]]
    centre = np.linalg.solve(form.root, mean - form.mean).T @ rotation
    pull = (root / sds).T @ np.linalg.solve(factor, (mean - form.mean).T.ravel())
    return NormalPrior(rotation, np.ascontiguousarray(groups), centre, pull.reshape(p, k))


def _canonical_rotation(matrix: Array) -> Array:
    """The right singular vectors, in a form that does not depend on the BLAS.

    LAPACK may give a vector either sign, and equal singular values any basis of their space. So
    each such space gets the basis that comes of projecting fixed, arbitrary vectors into it.
    """
    _, values, vectors = np.linalg.svd(matrix, full_matrices=False)
    fixed = generator(0).random(vectors.shape) - 0.5
    breaks = np.flatnonzero(-np.diff(values) > ALIKE * values[:-1] + LOST * values[0]) + 1
    for alike in np.split(np.arange(len(values)), breaks):
        turn, upper = np.linalg.qr(vectors[alike] @ fixed[:, alike])
        vectors[alike] = (turn * np.sign(upper.diagonal())).T @ vectors[alike]
    return np.asarray(vectors.T)


def _scaled_precision(root: Array) -> Array:
    """A typical precision of Θ given the data, scaled to a unit diagonal."""
    joint = root.T @ root + np.eye(len(root))
    lengths = np.sqrt(joint.diagonal())
    return np.asarray(joint / np.outer(lengths, lengths))


def _is_separable(root: Array, k: int) -> bool:
    column = np.arange(len(root)) % k
    return bool((np.abs(_scaled_precision(root)[column[:, None] != column]) < ROUNDING).all())
