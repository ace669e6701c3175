"""A noncentrality: its checks, and coordinates in which it is diagonal and the scale is I."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.blas import single_threaded
from variate.errors import InputError
from variate.scale import TIE_SHARE, Scale, ScaleLike, as_scale, check_df, echelon, ties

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


def as_noncentrality(matrix: ScaleLike, scale: Scale) -> Scale:
    shift = as_scale(matrix, name="noncentrality", allow_singular=True)
    if shift.is_complex or scale.is_complex:
        raise InputError("the noncentral Wishart law is real only, so it takes no complex matrix")
    if shift.dim != scale.dim:
        raise InputError(
            f"the noncentrality is {shift.dim} x {shift.dim}, "
            f"but the scale is {scale.dim} x {scale.dim}"
        )
    return shift.aligned("the noncentrality", scale.labels, "the scale")


def check_noncentral_df(df: ArrayLike, scale: Scale, shift: Scale, allow_singular: bool) -> float:
    span = scale.rank if scale.rank == scale.dim else scale.rank + diagonalise(scale, shift).fixed
    df = check_df(df, span, allow_singular)
    if df <= span - 1 and df < shift.rank:
        raise InputError(
            f"a singular draw is a sum of df = {df:g} outer products, so the noncentrality's "
            f"rank must be at most {df:g}, not {shift.rank}; use a df above {span - 1}"
        )
    return df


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
            mixing = _canonical(mixing.T, outside[:fixed]).T
            whitened = whitened @ mixing[fixed:].T
        rotation, means, _ = np.linalg.svd(whitened)
        axes_are_noise = rounded and bool(ties(means))
        if axes_are_noise or (not scale.is_diagonal and _signs_are_noise(whitened)):
            rotation = _canonical(rotation, means)
        unused = np.zeros((scale.dim, scale.dim - rank - fixed))
        basis = np.hstack([shift @ mixing[:fixed].T, root @ rotation, unused])
    return Coordinates(basis, np.concatenate([np.ones(fixed), means]), fixed)


def _signs_are_noise(matrix: Array) -> bool:
    """Whether the signs of the singular vectors would follow those of rounding errors.

    LAPACK takes them from the first entry, and from the products of the columns with each other.
    """
    if matrix.size == 0:
        return False
    columns = matrix / np.linalg.norm(matrix, axis=0)
    products = np.abs(columns.T @ columns)[np.triu_indices(matrix.shape[1], 1)]
    return bool(abs(columns[0, 0]) < TIE_SHARE or (products.size and products.max() < TIE_SHARE))


def _canonical(vectors: Array, values: Array) -> Array:
    """Singular vectors that depend only on their spaces.

    Where singular values are equal, LAPACK's choice rests on rounding errors, which differ from
    one BLAS to the next.
    """
    groups = np.split(vectors, sorted(set(range(1, len(values) + 1)) - ties(values)), axis=1)
    return np.hstack([echelon(group) for group in groups])
