"""Stacks of lower triangular matrices, from which the Wishart's relatives are built."""

import numpy as np

from variate._kernels.relatives.pairwise import combine_pairs
from variate._support.arrays import Array, ArrayLike
from variate.multivariate import _products
from variate.multivariate._factors import WishartFactors
from variate.multivariate._standardise import Standardiser
from variate.scale import identity


def bartlett_factors(dfs: ArrayLike) -> WishartFactors:
    """The source of matrices A with A[i, i]² ~ chi2(dfs[i]), and standard normals below."""
    dim = np.size(dfs)
    factors = WishartFactors(dim, identity(dim), dim)
    factors.dfs = np.ascontiguousarray(dfs, dtype=float)
    return factors


def cholesky_each(stack: Array) -> Array:
    """Where a matrix is not positive definite, its factor's last diagonal entry is zero."""
    return Standardiser(identity(stack.shape[1]), inverse=False)(stack)


def gram_each(factors: Array) -> Array:
    """F F' for each F."""
    out = np.empty_like(factors)
    _products.gram(factors, factors.shape[1], True, out, 1)
    return out


def left_multiply(lows: Array, stack: Array) -> Array:
    """L A for each pair, which may take the place of A."""
    if stack.shape[1] > _products.KERNEL_DIM:
        with _products.blas():
            return lows @ stack
    combine_pairs(lows, False, stack)
    return stack


def left_divide(divisors: Array, stack: Array) -> Array:
    """D⁻¹ A for each pair, which may take the place of A."""
    if stack.shape[1] > _products.KERNEL_DIM:
        return _products.solve(divisors, stack)
    combine_pairs(divisors, True, stack)
    return stack


def log_determinants(factors: Array) -> Array:
    """Of each F F'."""
    return np.asarray(2 * np.log(factors.diagonal(axis1=1, axis2=2)).sum(axis=1))
