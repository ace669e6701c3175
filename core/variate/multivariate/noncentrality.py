"""Coordinates in which the scale is the identity and the noncentrality is diagonal."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate.errors import InputError
from variate.scale import Scale

# A mean counts as inside the range of a singular scale unless this share of it sticks out.
OUTSIDE_SHARE = 1e-10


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
    with single_threaded(), np.errstate(all="ignore"):
        axes, upper = np.linalg.qr(root / units, mode="complete")
        along_axes = axes.T @ (shift / units)
        whitened = np.linalg.solve(upper[:rank], along_axes[:rank])
        if not np.isfinite(np.square(whitened).sum()):
            raise InputError("the noncentrality exceeds the scale by more than a double can hold")
        _, outside, mixing = np.linalg.svd(along_axes[rank:])
        fixed = int(np.count_nonzero(outside > OUTSIDE_SHARE * np.abs(along_axes).max(initial=0)))
        rotation, means, _ = np.linalg.svd(whitened @ mixing[fixed:].T)
        unused = np.zeros((scale.dim, scale.dim - rank - fixed))
        basis = np.hstack([shift @ mixing[:fixed].T, root @ rotation, unused])
    return Coordinates(basis, np.concatenate([np.ones(fixed), means]), fixed)
