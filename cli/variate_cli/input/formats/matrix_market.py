"""The Matrix Market exchange format (Boisvert, Pozo and Remington 1996), for real matrices."""

from collections.abc import Iterator

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, Heading, TypedFrame
from variate_cli.input.numerals import POINT, SAMPLED_CELLS, most_digits
from variate_cli.input.source import Source


def read(source: Source) -> Iterator[Frame]:
    name = source.name
    banner, *lines = source.text().strip().split("\n")
    kind = banner.lower().split()[1:]
    known = (("matrix",), ("array", "coordinate"), ("real", "integer"), ("general", "symmetric"))
    if len(kind) != len(known) or not all(map(tuple.__contains__, known, kind)):
        raise InputError(f"{name}: only real general or symmetric Matrix Market files are read")
    sparse, symmetric = kind[1] == "coordinate", kind[3] == "symmetric"
    words = " ".join(line for line in lines if not line.startswith("%")).split()
    sizes, words = words[: 2 + sparse], words[2 + sparse :]
    if len(sizes) < 2 + sparse or not all(size.isdecimal() and len(size) < 19 for size in sizes):
        raise InputError(f"{name}: the line of sizes is missing")
    rows, columns = int(sizes[0]), int(sizes[1])
    limits.check_dimension(name, max(rows, columns))
    dense_count = rows * (rows + 1) // 2 if symmetric else rows * columns
    expected = 3 * int(sizes[2]) if sparse else dense_count
    if len(words) != expected or not rows * columns or (symmetric and rows != columns):
        raise InputError(f"{name}: the sizes {' '.join(sizes)} do not fit its {len(words)} numbers")
    numbers = np.asarray(POINT.numbers(words))
    if np.isnan(numbers).any():
        raise InputError(f"{name}: {POINT.complaint(words[np.isnan(numbers).argmax()])}")
    if sparse:
        i, j = _positions(name, numbers.reshape(-1, 3)[:, :2], (rows, columns), symmetric)
        numbers, words = numbers[2::3], words[2::3]
    else:  # By columns, and only from the diagonal down if symmetric.
        j, i = np.triu_indices(rows) if symmetric else np.divmod(np.arange(expected), rows)
    values = np.zeros((rows, columns))
    values[i, j] = numbers
    if symmetric:
        values[j, i] = numbers
    digits = most_digits(words[:SAMPLED_CELLS], POINT)
    heading = Heading(name, source.options, source.purpose, "row", keyed=True, digits=digits)
    yield TypedFrame(heading._replace(shape=values.shape), values)


def _positions(name: str, pairs: Array, shape: tuple[int, int], symmetric: bool) -> Array:
    inside = (pairs >= 1) & (pairs <= shape) & (pairs == np.floor(pairs))
    if not inside.all():
        raise InputError(f"{name}: entry {inside.all(axis=1).argmin() + 1} lies outside the matrix")
    if len(np.unique(np.sort(pairs) if symmetric else pairs, axis=0)) < len(pairs):
        raise InputError(f"{name}: a position is given twice")
    return (pairs.T - 1).astype(int)
