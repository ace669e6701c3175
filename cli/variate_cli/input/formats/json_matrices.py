"""Matrices as nested JSON lists, whole or as their lower triangles."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.triangular import packed_positions
from variate.errors import InputError
from variate_cli.input.formats.json_values import as_cells
from variate_cli.input.frame import Frame, TypedFrame
from variate_cli.input.numerals import POINT, plain_numbers, skeleton
from variate_cli.input.source import Heading


def matrix_frames(heading: Heading, items: Any, numbers: Sequence[int]) -> Iterator[Frame]:
    """One frame for an array. Lists are taken one by one, which can say which of them is faulty."""
    if isinstance(items, np.ndarray):
        yield TypedFrame(heading, items, numbers[0])
        return
    for number, item in zip(numbers, items, strict=True):
        rows = item if isinstance(item, list) and all(type(row) is list for row in item) else []
        lengths = list(map(len, rows))
        if not any(lengths) or (len(set(lengths)) > 1 and lengths != [*range(1, len(rows) + 1)]):
            needed = "a matrix is needed, as a list of rows of one length"
            raise InputError(f"{heading.place(number)}: {needed}")
        cells = as_cells(heading.name, (value for row in rows for value in row))
        yield TypedFrame(
            heading, _folded(POINT.entries(cells), lengths, heading.purpose.factors), number
        )


def in_bulk(text: str, are_factors: bool = False) -> Array | None:
    """Square matrices between commas, if all have one shape and hold only plain numbers."""
    data = text.encode(errors="replace")
    outline = skeleton(data, also=b" \t\n") + b","
    one = outline[: outline.find(b"]]") + 3]
    dim, size = one.count(b"[") - 1, one.count(b",")
    if dim < 1 or size not in (dim * dim, dim * (dim + 1) // 2):
        return None
    lengths = [dim] * dim if size == dim * dim else list(range(1, dim + 1))
    pattern = b"[%b]," % b",".join(b"[%b]" % (b"," * (length - 1)) for length in lengths)
    if outline != pattern * (count := len(outline) // len(pattern)):
        return None
    # Spaces in place of the brackets, so that a stray digit beside one cannot join a number.
    numbers = plain_numbers(data.translate(bytes.maketrans(b"[]", b"  ")).decode(), count * size)
    return None if numbers is None else _folded(numbers, lengths, are_factors)


def _folded(numbers: Sequence[complex], lengths: list[int], are_factors: bool) -> Array:
    """The matrices whose rows have these lengths."""
    if lengths[0] == lengths[-1]:
        return np.reshape(numbers, (-1, len(lengths), lengths[0]))
    return unpacked(np.reshape(numbers, (-1, sum(lengths))), are_factors)


def unpacked(triangles: Array, are_factors: bool) -> Array:
    """Symmetric or Hermitian matrices, or factors, from rows that list their lower triangles."""
    dim = math.isqrt(2 * triangles.shape[1])
    matrices = triangles.take(packed_positions(dim), axis=1)
    if are_factors:
        return np.tril(matrices)
    if np.iscomplexobj(matrices):
        np.conjugate(matrices, out=matrices, where=~np.tri(dim, dtype=bool))
    return matrices
