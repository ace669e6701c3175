"""Coordinates in which the scale is the identity and the noncentrality is diagonal."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate.errors import InputError
from variate.scale import Scale
from variate.scale._spectrum import echelon

# A mean counts as inside the range of a singular scale unless this share of it sticks out.
OUTSIDE_SHARE = 1e-10
# Means that differ by less than this share are equal but for rounding, at any condition number
# that a scale may have.
TIE_SHARE = 1e-9


class Coordinates(NamedTuple):
    """noncentrality = B diag(means)² B', over the first columns of B = `basis`.

    The first `fixed` columns lie outside the scale's range, where draws have no noise. The others
    are a square root of the scale.
    """

    basis: Array
    means: Array
    fixed: int


def diagonalise(scale: Scale, noncentrality: Scale) -> Coordinates:
    rank = scale.rank
    root, shift = scale.factor[:, :rank], noncentrality.factor[:, : noncentrality.rank]
    variances = np.where(root.any(axis=1), scale.matrix.diagonal(), noncentrality.matrix.diagonal())
    units = np.sqrt(np.where(variances > 0, variances, 1.0))[:, None]
    rounded = not (scale.is_diagonal and noncentrality.is_diagonal)
    with single_threaded(), np.errstate(all="ignore"):
        axes, upper = np.linalg.qr(root / units, mode="complete")
        along_axes = axes.T @ (shift / units)
        whitened = np.linalg.solve(upper[:rank], along_axes[:rank])
        if not np.isfinite(np.square(whitened).sum()):
            raise InputError("the noncentrality exceeds the scale by more than a double can hold")
        _, outside, mixing = np.linalg.svd(along_axes[rank:])
        fixed = int(np.count_nonzero(outside > OUTSIDE_SHARE * np.abs(along_axes).max(initial=0)))
        if fixed:
            if rounded and (fixed < len(outside) or _ties(outside)):
                mixing = _canonical(mixing.T, outside[:fixed]).T
            whitened = whitened @ mixing[fixed:].T
        rotation, means, _ = np.linalg.svd(whitened)
        if rounded and _ties(means):
            rotation = _canonical(rotation, means)
        unused = np.zeros((scale.dim, scale.dim - rank - fixed))
        basis = np.hstack([shift @ mixing[:fixed].T, root @ rotation, unused])
    return Coordinates(basis, np.concatenate([np.ones(fixed), means]), fixed)


def _ties(values: Array) -> set[int]:
    """The positions at which these falling values equal the one before."""
    return {k for k in range(1, len(values)) if values[k] >= (1 - TIE_SHARE) * values[k - 1]}


def _canonical(vectors: Array, values: Array) -> Array:
    """Singular vectors that depend only on their spaces.

    Where singular values are equal, LAPACK's choice rests on rounding errors, which differ from
    one BLAS to the next.
    """
    groups = np.split(vectors, sorted(set(range(1, len(values) + 1)) - _ties(values)), axis=1)
    return np.hstack([echelon(group) for group in groups])
