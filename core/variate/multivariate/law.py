"""The law that a set of sampling options describes, once they are checked and folded in."""

from typing import NamedTuple, TypedDict

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.blas import single_threaded
from variate._support.labels import axes_of, matched
from variate.errors import InputError
from variate.multivariate.noncentrality import diagonalise
from variate.scale import Scale, ScaleLike, as_scale, check_df


class Law(NamedTuple):
    """W(df, scale) with an optional noncentrality, or IW(df, scale)."""

    df: float
    scale: Scale
    inverse: bool = False
    noncentrality: Scale | None = None

    @property
    def shift(self) -> Array:
        """The noncentrality as a matrix, which is zero for a central law."""
        return self.noncentrality.matrix if self.noncentrality else np.zeros_like(self.scale.matrix)


class InverseWishartOptions(TypedDict, total=False):
    project: ArrayLike | None
    jitter: float


class WishartOptions(InverseWishartOptions, total=False):
    noncentrality: ScaleLike | None
    allow_singular: bool


def wishart_law(
    df: float,
    scale: ScaleLike,
    *,
    project: ArrayLike | None = None,
    jitter: float = 0.0,
    noncentrality: ScaleLike | None = None,
    allow_singular: bool = False,
) -> Law:
    """The law of W, or of C W C' for `project` = C."""
    scale = as_scale(scale, allow_singular=allow_singular, jitter=jitter)
    if noncentrality is None:
        df = check_df(df, scale.rank, allow_singular)
    else:
        noncentrality = _as_noncentrality(noncentrality, scale)
        df = _check_noncentral_df(df, scale, noncentrality, allow_singular)
    if project is not None:
        # C W C' is Wishart with C S C' and C M C' (Muirhead 1982, chapters 3 and 10).
        rows = _as_projection(project, scale)
        scale = _projected(rows, scale, allow_singular)
        noncentrality = noncentrality and _projected(rows, noncentrality, allow_singular=True)
    return Law(df, scale, False, noncentrality if noncentrality and noncentrality.rank else None)


def invwishart_law(
    df: float, scale: ScaleLike, *, project: ArrayLike | None = None, jitter: float = 0.0
) -> Law:
    """The law of X, or of C X C' for `project` = C."""
    scale = as_scale(scale, jitter=jitter)
    df = check_df(df, scale.dim)
    if project is not None:
        # Every dimension that is projected away takes a degree of freedom with it.
        rows = _as_projection(project, scale)
        df -= scale.dim - len(rows)
        scale = _projected(rows, scale, allow_singular=False)
    return Law(df, scale, True)


def _as_noncentrality(matrix: ScaleLike, scale: Scale) -> Scale:
    shift = as_scale(matrix, name="noncentrality", allow_singular=True)
    if shift.dim != scale.dim:
        raise InputError(
            f"the noncentrality is {shift.dim} x {shift.dim}, "
            f"but the scale is {scale.dim} x {scale.dim}"
        )
    return shift.aligned("the noncentrality", scale.labels, "the scale")


def _check_noncentral_df(df: float, scale: Scale, shift: Scale, allow_singular: bool) -> float:
    span = scale.rank if scale.rank == scale.dim else scale.rank + diagonalise(scale, shift).fixed
    df = check_df(df, span, allow_singular)
    if df <= span - 1 and df < shift.rank:
        raise InputError(
            f"a singular draw is a sum of df = {df:g} outer products, so the noncentrality's "
            f"rank must be at most {df:g}, not {shift.rank}; use a df above {span - 1}"
        )
    return df


def _as_projection(project: ArrayLike, scale: Scale) -> Array:
    dim = scale.dim
    wanted = (None, scale.labels) if len(axes_of(project)) == 2 else (scale.labels,)
    rows = np.atleast_2d(matched(project, "the projection", *wanted, to="the scale"))
    if rows.ndim != 2 or rows.shape[1] != dim or len(rows) == 0:
        raise InputError(
            f"the projection needs one column for each of the scale's {dim} variables, "
            f"but it is {' x '.join(map(str, rows.shape))}"
        )
    for row, column in np.argwhere(~np.isfinite(rows))[:1]:
        raise InputError(
            f"entry [{row + 1},{column + 1}] of the projection is {rows[row, column]}; "
            "all must be finite"
        )
    return rows


def _projected(rows: Array, scale: Scale, allow_singular: bool) -> Scale:
    with single_threaded(), np.errstate(all="ignore"):
        root = rows @ scale.factor
        matrix = root @ root.T
    lost = (matrix.diagonal() < np.finfo(float).tiny) & root.any(axis=1)
    if lost.any() or not np.isfinite(matrix).all():
        raise InputError("the projected matrix is outside the range of a double; change its units")
    return as_scale(matrix, name="the projected scale C S C'", allow_singular=allow_singular)
