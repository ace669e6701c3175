"""The characteristic function of the Wishart law."""

import cmath
import math

import numpy as np

from variate._support.arrays import ArrayLike
from variate.errors import InputError, about
from variate.scale import ScaleLike, as_scale, check_df
from variate.scale._entries import square_matrix, symmetrised


def wishart_cf(theta: ArrayLike, df: float, scale: ScaleLike, *, name: str = "theta") -> complex:
    """E exp(i tr ΘW) = det(I - 2iΘS)^(-df/2), for a symmetric Θ, on the continuous branch.

    The determinant is the product of 1 - 2iλ over the eigenvalues of L'ΘL. Each factor stays in
    the right half-plane, so their arguments add up to the continuous one, past π if need be.
    """
    scale = as_scale(scale)
    df = check_df(df, scale.dim)
    values = scale.in_own_order(theta, name)
    with about(name):
        values = square_matrix(values, None)
        if len(values) != scale.dim:
            size = len(values)
            raise InputError(f"it is {size} x {size}, but the scale is {scale.dim} x {scale.dim}")
        values = symmetrised(values, scale.labels)
    with np.errstate(over="ignore", invalid="ignore"):
        whitened = 2 * (scale.factor.T @ values @ scale.factor)
    if not np.isfinite(whitened).all():
        raise InputError(f"{name}: its product with the scale is too large for a double")
    slopes = np.linalg.eigvalsh(whitened).tolist()
    log_modulus = math.fsum(map(_log_modulus, slopes))
    argument = math.fsum(map(math.atan, slopes))
    return cmath.rect(math.exp(-df / 2 * log_modulus), df / 2 * argument)


def _log_modulus(slope: float) -> float:
    """log|1 - i slope|."""
    return math.log1p(slope * slope) / 2 if abs(slope) < 1 else math.log(math.hypot(1, slope))
