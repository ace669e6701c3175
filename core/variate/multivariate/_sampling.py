"""Samplers of a law's draws, or of features of each. With one seed, all see the same draws."""

import copy
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from variate._kernels.linalg import stacks
from variate._kernels.linalg.eigenvalues import eigenvalues_each
from variate._random.streams import Fill, Sampler
from variate._support.arrays import Array
from variate._support.hermitian import as_doubles
from variate.errors import InputError
from variate.multivariate import _products
from variate.multivariate._factors import Factors
from variate.multivariate.features import FEATURES, FeatureColumns, feature_names
from variate.multivariate.features import Emit as Emit
from variate.scale import variable_name

SHARED_DIM = 700  # From here, one draw is worth sharing between threads.
# Eigenvalues from the matrix err by a rounding of the largest, so below this ratio to it they come
# from the factor instead.
LEAST_EIGENVALUE_RATIO = 1e-6


def _in_form(form: str, factors: Factors, rng: Generator, out: Array) -> None:
    factors.fill(form, rng, out)


def _inverses(factors: Factors, rng: Generator, out: Array) -> None:
    # A tiny pivot does not show in the inverse, unless it is the factor's only entry.
    (factors.bounded() if factors.dim > 1 else factors).fill("inverse", rng, out)


def _deviations(factors: Factors, rng: Generator, out: Array) -> None:
    stacks.row_lengths(as_doubles(factors.draw(rng, factors.room(len(out)))), out)


def _eigenvalues(factors: Factors, rng: Generator, out: Array) -> None:
    _eigenvalues_of(factors, factors.draw(rng, factors.room(len(out))), out)


def _shares(factors: Factors, rng: Generator, out: Array) -> None:
    """The eigenvalues of the draw over its trace, which no scale can make overflow."""
    roots = np.ascontiguousarray(factors.draw(rng, factors.room(len(out))))
    stacks.normalise_rows(as_doubles(roots).reshape(len(out), 1, -1))
    _eigenvalues_of(factors, roots, out)
    out.clip(max=1, out=out)  # Rounding can pass 1 in the last place.


def _conditions(factors: Factors, rng: Generator, out: Array) -> None:
    shares = np.empty((len(out), factors.dim))
    _shares(factors, rng, shares)
    with np.errstate(all="ignore"):
        np.divide(shares[:, -1], shares[:, 0], out=out)


def _eigenvalues_of(factors: Factors, roots: Array, out: Array) -> None:
    matrices = np.empty_like(roots)
    factors.write(roots, "matrix", matrices)
    finite = np.isfinite(matrices).all(axis=(1, 2))
    matrices[~finite] = 0
    nullity = factors.dim - factors.rank
    with _products.blas():
        out[...] = 0 if nullity else _rising_eigenvalues(matrices)
        spread = finite & (out[:, 0] <= LEAST_EIGENVALUE_RATIO * out[:, -1])
        out[spread, nullity:] = _squared_singular_values(roots[spread, :, : factors.rank])
    out[~finite] = np.inf


def _rising_eigenvalues(matrices: Array) -> Array:
    if matrices.shape[1] > _products.KERNEL_DIM:
        return np.asarray(np.linalg.eigvalsh(matrices))
    values = np.empty(matrices.shape[:2])
    eigenvalues_each(as_doubles(matrices), values)
    return np.sort(values)


def _squared_singular_values(roots: Array) -> Array:
    """In rising order. LAPACK keeps the small ones of a graded matrix if large rows come first."""
    order = np.argsort(-np.abs(roots).max(axis=2, initial=0), axis=1, kind="stable")
    graded = np.take_along_axis(roots, order[:, :, None], axis=1)
    return np.linalg.svd(graded, compute_uv=False)[:, ::-1] ** 2


def _log_determinants(factors: Factors, rng: Generator, out: Array) -> None:
    out[...] = -np.inf if factors.rank < factors.dim else factors.log_determinants(rng, len(out))


def _traces(factors: Factors, rng: Generator, out: Array) -> None:
    roots = as_doubles(factors.draw(rng, factors.room(len(out))))
    with np.errstate(all="ignore"):
        np.square(roots, out=roots).reshape(len(out), -1).sum(axis=1, out=out)


# How to fill a block with each of the `FEATURES`.
EMITTERS: dict[str, Callable[[Factors, Generator, Array], None]] = {
    "matrix": partial(_in_form, "matrix"),
    "cholesky": partial(_in_form, "cholesky"),
    "correlation": partial(_in_form, "correlation"),
    "inverse": _inverses,
    "partial": partial(_in_form, "partial"),
    "sd": _deviations,
    "eigenvalues": _eigenvalues,
    "shares": _shares,
    "condition": _conditions,
    "logdet": _log_determinants,
    "trace": _traces,
}


def matrix_sampler(factors: Factors, emit: Emit | None, overflow_remedy: str) -> Sampler:
    """The sampler of F F', or of the features of it that `emit` names."""
    names = feature_names(emit)
    for name in names:
        _check_defined(name, factors)
    if len(names) == 1:
        shape, dtype = _shape_and_type(names[0], factors)
    else:
        columns = FeatureColumns(names, factors.dim, None, factors.dtype is complex)
        shape, dtype = (sum(map(columns.width, names)),), float
    return Sampler(
        _fill_for(names, factors),
        shape,
        _block_size(factors.dim),
        overflow_remedy if _can_overflow(names, factors) else None,
        partial(_shared_fill, names, factors) if factors.dim >= SHARED_DIM else None,
        factors.dim > _products.KERNEL_DIM,
        dtype,
    )


def _shape_and_type(name: str, factors: Factors) -> tuple[tuple[int, ...], type]:
    axes = FEATURES[name].axes
    return (factors.dim,) * axes, factors.dtype if axes == 2 else float


def _fill_for(names: Sequence[str], factors: Factors) -> Fill:
    if len(names) > 1:
        return partial(_side_by_side, names, factors)
    return partial(
        EMITTERS[names[0]], factors.bounded() if FEATURES[names[0]].is_ratio else factors
    )


def _shared_fill(names: Sequence[str], factors: Factors, threads: int) -> Fill:
    return _fill_for(names, factors.shared_by(threads))


def _side_by_side(names: Sequence[str], factors: Factors, rng: Generator, out: Array) -> None:
    """Each feature starts from the same bits, and so has the values that it would have alone."""
    start = 0
    for name in names:
        shape, dtype = _shape_and_type(name, factors)
        own: Array = np.empty((len(out), *shape), dtype)
        _fill_for([name], factors)(copy.deepcopy(rng), own)
        table = as_doubles(own.reshape(len(out), -1))
        out[:, start : start + table.shape[1]] = table
        start += table.shape[1]


def _can_overflow(names: Sequence[str], factors: Factors) -> bool:
    if "logdet" in names:  # That of a singular draw is exactly -inf, which is no overflow.
        return factors.rank == factors.dim
    return "inverse" in names or "condition" in names or factors.can_overflow()


def _block_size(dim: int) -> int:
    """A megabyte for the kernels, which stays in the cache; three for BLAS, to spread its calls."""
    if dim <= _products.KERNEL_DIM:
        return 8 * min(2**14 // dim**2, 2**11)
    return max(3 * 2**17 // dim**2, 1)


def _check_defined(name: str, factors: Factors) -> None:
    if FEATURES[name].needs_inverse and factors.rank < factors.dim:
        raise InputError(
            f"every draw is singular, with rank {factors.rank} of {factors.dim}, but "
            f'`emit="{name}"` needs its inverse; use a df above p - 1 and a scale of full rank'
        )
    if name == "shares" and factors.rank == 0:
        raise InputError("every draw is 0, so its eigenvalues have no shares")
    if name == "correlation" and not (varies := factors.varies()).all():
        constant = variable_name(int(varies.argmin()), factors.labels)
        raise InputError(f"{constant} is 0 in every draw, so it has no correlations; leave it out")
