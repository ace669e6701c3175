"""Samplers of a law's draws, or of a feature of each. With one seed, all see the same draws."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from numpy.random import Generator

from variate._kernels.linalg.eigenvalues import eigenvalues_each
from variate._random.streams import Fill, Sampler
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate import _products
from variate.multivariate._factors import Factors
from variate.scale import variable_name

Emit = Literal["matrix", "cholesky", "correlation", "eigenvalues", "logdet", "trace"]

SHARED_DIM = 700  # From here, one draw is worth sharing between threads.
# Eigenvalues from the matrix err by a rounding of the largest, so below this ratio to it they come
# from the factor instead.
LEAST_EIGENVALUE_RATIO = 1e-6


def _in_form(form: str, factors: Factors, rng: Generator, out: Array) -> None:
    factors.fill(form, rng, out)


def _eigenvalues(factors: Factors, rng: Generator, out: Array) -> None:
    shape = (len(out), factors.dim, factors.dim)
    roots, matrices = factors.draw(rng, np.empty(shape)), np.empty(shape)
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
    eigenvalues_each(matrices, values)
    return np.sort(values)


def _squared_singular_values(roots: Array) -> Array:
    """In rising order. LAPACK keeps the small ones of a graded matrix if large rows come first."""
    order = np.argsort(-np.abs(roots).max(axis=2, initial=0), axis=1, kind="stable")
    graded = np.take_along_axis(roots, order[:, :, None], axis=1)
    return np.linalg.svd(graded, compute_uv=False)[:, ::-1] ** 2


def _log_determinants(factors: Factors, rng: Generator, out: Array) -> None:
    out[...] = -np.inf if factors.rank < factors.dim else factors.log_determinants(rng, len(out))


def _traces(factors: Factors, rng: Generator, out: Array) -> None:
    roots = factors.draw(rng, np.empty((len(out), factors.dim, factors.dim)))
    with np.errstate(all="ignore"):
        np.square(roots, out=roots).reshape(len(out), -1).sum(axis=1, out=out)


# How to fill a block, and how many axes one draw has.
EMITTERS: dict[str, tuple[Callable[[Factors, Generator, Array], None], int]] = {
    "matrix": (partial(_in_form, "matrix"), 2),
    "cholesky": (partial(_in_form, "cholesky"), 2),
    "correlation": (partial(_in_form, "correlation"), 2),
    "eigenvalues": (_eigenvalues, 1),
    "logdet": (_log_determinants, 0),
    "trace": (_traces, 0),
}


def matrix_sampler(factors: Factors, emit: Emit, overflow_remedy: str) -> Sampler:
    """The sampler of F F', or of the feature of it that `emit` names."""
    if emit not in EMITTERS:
        raise InputError(f"emit must be one of {', '.join(EMITTERS)}, not {emit!r}")
    if emit == "correlation":
        _check_variances(factors)
    fill, axes = EMITTERS[emit]
    # The log determinant of a singular draw is exactly -inf, which is no overflow.
    is_checked = factors.rank == factors.dim if emit == "logdet" else factors.can_overflow()
    return Sampler(
        partial(fill, factors),
        (factors.dim,) * axes,
        _block_size(factors.dim),
        overflow_remedy if is_checked else None,
        partial(_shared_fill, emit, factors) if factors.dim >= SHARED_DIM else None,
        uses_blas=factors.dim > _products.KERNEL_DIM,
    )


def _shared_fill(emit: Emit, factors: Factors, threads: int) -> Fill:
    return partial(EMITTERS[emit][0], factors.shared_by(threads))


def _block_size(dim: int) -> int:
    """A megabyte for the kernels, which stays in the cache; three for BLAS, to spread its calls."""
    if dim <= _products.KERNEL_DIM:
        return 8 * min(2**14 // dim**2, 2**11)
    return max(3 * 2**17 // dim**2, 1)


def _check_variances(factors: Factors) -> None:
    varies = factors.varies()
    if not varies.all():
        name = variable_name(int(varies.argmin()), factors.labels)
        raise InputError(f"{name} is 0 in every draw, so it has no correlations; leave it out")
