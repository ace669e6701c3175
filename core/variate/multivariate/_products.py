"""Products of stacks of lower triangular matrices: kernels when small, BLAS when large.

BLAS works on tiles and skips those that are zero. `rank` is how many columns are not zero. Each
function may overwrite its stack, and leaves an overflow in the result for the caller to find.
The matrices may be complex, with a real diagonal, and F' is then the conjugate transpose.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby

import numpy as np

from variate._kernels.linalg import forms, screening, stacks
from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate._support.hermitian import as_doubles
from variate._support.parallel import ordered_map

KERNEL_DIM = 32  # Up to here, triangular matrices are multiplied by the kernels, and not by BLAS.
FULL_KERNEL_DIM = 10  # The same for matrices that are not triangular.
# Moving either of the next two limits would change the last bits of a seed's draws.
# Up to here, a kernel gives OpenBLAS's sums to the bit, and spares threads the wait for its lock.
FUSED_DIM = 8
UNBLOCKED_DIM = 256  # Up to here, leaving out the zeros does not regroup OpenBLAS's sums.


@contextmanager
def blas() -> Iterator[None]:
    with single_threaded(), np.errstate(all="ignore"):
        yield


def multiply(low: Array, stack: Array, rank: int, threads: int = 1) -> Array:
    """L A."""
    dim = len(low)
    if dim <= KERNEL_DIM:
        forms.multiply_each(as_doubles(low), False, as_doubles(stack))
        return stack
    if screening.is_diagonal(as_doubles(low)):
        return stack * low.diagonal()[:, None]
    out = np.empty_like(stack)

    def strip(rows: slice) -> None:
        used = min(rows.stop, rank)
        out[:, rows, used:] = 0
        for columns in _cuts(used, _tile_length(dim)):
            inner = slice(columns.start, rows.stop)
            np.matmul(low[rows, inner], stack[:, inner, columns], out=out[:, rows, columns])

    _each_strip(strip, dim, _tile_width(dim), threads)
    return out


def divide(low: Array, stack: Array, threads: int = 1) -> Array:
    """L A⁻¹, by substitution over tiles. Only the diagonal tiles of A are inverted."""
    dim = len(low)
    if dim <= KERNEL_DIM:
        forms.multiply_each(as_doubles(low), True, as_doubles(stack))
        return stack
    out = np.empty_like(stack)
    pivots = _inverted_tiles(stack)

    def strip(rows: slice) -> None:
        out[:, rows, rows.start :] = 0
        for columns, reciprocal in reversed(pivots):
            if columns.start < rows.stop:
                below = slice(max(rows.start, columns.start), rows.stop)
                solved = slice(columns.stop, rows.stop)
                rest = out[:, below, solved] @ stack[:, solved, columns]
                np.subtract(low[below, columns], rest, out=rest)
                np.matmul(rest, reciprocal, out=out[:, below, columns])

    _each_strip(strip, dim, _tile_length(dim), threads)
    return out


def multiply_full(left: Array, stack: Array) -> Array:
    """B A, for a B that is not triangular."""
    dim, out = len(left), np.empty_like(stack)
    if dim <= FUSED_DIM:
        stacks.multiply_fused(left, stack, out)
        return out
    with blas():
        for columns in _cuts(dim, 32 if dim <= UNBLOCKED_DIM else dim):
            inner = slice(columns.start, None)
            np.matmul(left[:, inner], stack[:, inner, columns], out=out[:, :, columns])
    return out


def solve(left: Array, right: Array, threads: int = 1) -> Array:
    """A⁻¹ B, by substitution over tiles. Either may be a stack of one matrix, which serves all."""
    dim = left.shape[1]
    out = np.zeros(np.broadcast_shapes(left.shape, right.shape))
    pivots = _inverted_tiles(left)

    def strip(columns: slice) -> None:
        for rows, reciprocal in pivots:
            if rows.stop > columns.start:
                within = slice(columns.start, min(columns.stop, rows.stop))
                solved = slice(columns.start, rows.start)
                rest = left[:, rows, solved] @ out[:, solved, within]
                np.subtract(right[:, rows, within], rest, out=rest)
                np.matmul(reciprocal, rest, out=out[:, rows, within])

    _each_strip(strip, dim, _tile_length(dim), threads)
    return out


def in_form(stack: Array, rank: int, triangular: bool, form: str, out: Array, threads: int) -> None:
    """Set `out` to one of the `forms.FORMS` of each factor F. Only a triangular one is inverted."""
    if form == "cholesky":
        out[...] = stack if triangular else _triangulated(stack)
    elif triangular and stack.shape[1] <= KERNEL_DIM:
        forms.finish_each(as_doubles(stack), forms.FORMS[form], as_doubles(out))
    elif form == "matrix":
        gram(stack, rank, triangular, out, threads)
    elif form == "correlation":
        correlations(stack, rank, triangular, out, threads)
    else:
        _inverse_form(stack, form == "partial", out, threads)


def correlations(
    stack: Array, rank: int, triangular: bool, out: Array, threads: int, negated: bool = False
) -> None:
    """Set `out` to those of each F F'. Those of its inverse, `negated`, are its partial ones."""
    _lower_correlations(stack, rank, triangular, out, threads, negated)
    stacks.mirror(as_doubles(out))


def _lower_correlations(
    stack: Array, rank: int, triangular: bool, out: Array, threads: int, negated: bool
) -> None:
    stacks.normalise_rows(as_doubles(stack))
    _lower_gram(stack, rank, triangular, out, threads)
    stacks.as_correlations(as_doubles(out), -1.0 if negated else 1.0)


def flipped_inverses(stack: Array, threads: int = 1) -> Array:
    """The lower triangular factors of the inverses of F F', with the variables in reverse order.

    In the complex case they are those of the inverses' conjugates.
    """
    inverses = divide(np.eye(stack.shape[1], dtype=stack.dtype), stack, threads)
    stacks.flip_triangles(as_doubles(inverses))
    return inverses


def _inverse_form(stack: Array, partial: bool, out: Array, threads: int) -> None:
    """The steps of `forms.finish_lanes`, for large matrices."""
    dim = stack.shape[1]
    if partial:
        stacks.normalise_rows(as_doubles(stack))
        diagonals(stack)[...] = diagonals(stack).real.clip(min=forms.LEAST_PARTIAL_PIVOT)
        _lower_correlations(flipped_inverses(stack, threads), dim, True, out, threads, negated=True)
    else:
        _lower_gram(flipped_inverses(stack, threads), dim, True, out, threads)
    stacks.flip_triangles(as_doubles(out))
    stacks.mirror(as_doubles(out))


def diagonals(stack: Array) -> Array:
    """A view of each diagonal, which can be written to."""
    return np.asarray(np.einsum("nii->ni", stack))


def _triangulated(stack: Array) -> Array:
    """The lower triangular matrices with the same F F', and no negative pivot."""
    with blas():
        upper = np.asarray(np.linalg.qr(stack.mT, mode="r"))
        signs = np.copysign(1, upper.diagonal(axis1=1, axis2=2))
        return np.asarray(upper.mT * signs[:, None, :] + 0.0)  # Adding 0 turns -0 into 0.


def gram(stack: Array, rank: int, triangular: bool, out: Array, threads: int) -> None:
    """Set `out` to F F', symmetric to the bit. F may also be a full matrix."""
    if triangular and stack.shape[1] <= KERNEL_DIM:
        forms.finish_each(as_doubles(stack), forms.AS_MATRIX, as_doubles(out))
    else:
        _lower_gram(stack, rank, triangular, out, threads)
        stacks.mirror(as_doubles(out))


def _lower_gram(stack: Array, rank: int, triangular: bool, out: Array, threads: int) -> None:
    """Only the lower triangles of `out` are sure to be set."""
    dim = stack.shape[1]

    def strip(columns: slice) -> None:
        inner = min(columns.stop, rank) if triangular else rank
        below = stack[:, columns.start :, :inner]
        np.matmul(below, stack[:, columns, :inner].conj().mT, out=out[:, columns.start :, columns])

    if dim <= FULL_KERNEL_DIM:
        stacks.gram(stack, out)
    else:
        _each_strip(strip, dim, _tile_width(dim), threads)


def _inverted_tiles(stack: Array) -> list[tuple[slice, Array]]:
    """Each tile on the diagonal, with its inverses. Tiles of one size share their many calls."""
    dim, found = stack.shape[1], []
    for size, group in groupby(_cuts(dim, _tile_width(dim)), lambda tile: tile.stop - tile.start):
        tiles = list(group)
        together = np.concatenate([stack[:, tile, tile] for tile in tiles])
        inverses = divide(np.eye(size, dtype=stack.dtype), together)
        found += list(zip(tiles, inverses.reshape(len(tiles), -1, size, size), strict=True))
    return found


def _each_strip(work: Callable[[slice], None], dim: int, width: int, threads: int) -> None:
    """The strips are the same for any number of threads, and so are the bits of the result."""
    strips = _cuts(dim, width)[::-1]
    with blas():
        if threads > 1:
            list(ordered_map(blas()(work), strips, threads))
        else:
            for strip in strips:
                work(strip)


def _tile_width(dim: int) -> int:
    return 16 * max(math.isqrt(dim) // 5, 1)  # Measured up to 1000. The optimum is flat.


def _tile_length(dim: int) -> int:
    """Narrow tiles are joined, because each short call to BLAS ends in a wait for the GIL."""
    return _tile_width(dim) * max(96 // _tile_width(dim), 1)


def _cuts(stop: int, width: int) -> list[slice]:
    return [slice(start, min(start + width, stop)) for start in range(0, stop, width)]
