"""The Matrix Market exchange format (Boisvert, Pozo and Remington 1996), for real matrices."""

import re
from collections.abc import Iterator

import numpy as np

from variate._support.arrays import Array, Indices
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, TypedFrame
from variate_cli.input.numerals import POINT, SAMPLED_CELLS, most_digits
from variate_cli.input.source import Source

# The banner, and then the numbers of rows, of columns and, in a sparse file, of entries.
OPENING = r"""(?ix) \s* %%MatrixMarket \s+ matrix \s+ (?:array|(coordinate)) \s+ (?:real|integer)
    \s+ (?:general|(symmetric)) (?:\s*%.*)*+
    \s+ (\d{1,18}) \s+ (\d{1,18}) (?(1) \s+ (\d{1,18})) \b"""


def read(source: Source) -> Iterator[Frame]:
    name, text = source.name, source.text()
    if not (opening := re.match(OPENING, text)):
        raise InputError(f"{name}: Matrix Market must be real, general or symmetric, and sized")
    sparse, symmetric, *sizes = opening.groups("")
    rows, columns = shape = int(sizes[0]), int(sizes[1])
    limits.check_dimension(name, max(shape))
    words = re.sub(r"(?m)^%.*", "", text[opening.end() :]).split()
    dense_count = rows * (rows + 1) // 2 if symmetric else rows * columns
    count = 3 * int(sizes[2]) if sparse else dense_count  # A sparse entry has a row and a column.
    if len(words) != count or 0 in shape or (symmetric and rows != columns):
        raise InputError(f"{name}: the sizes {' '.join(sizes)} do not fit its {len(words)} numbers")
    if np.isnan(numbers := np.asarray(POINT.numbers(words))).any():
        raise InputError(f"{name}: {POINT.complaint(words[np.isnan(numbers).argmax()])}")
    if sparse:
        i, j = _positions(name, numbers.reshape(-1, 3)[:, :2], shape, bool(symmetric))
        numbers, words = numbers[2::3], words[2::3]
    else:  # By columns, and only from the diagonal down if symmetric.
        j, i = np.triu_indices(rows) if symmetric else np.divmod(np.arange(count), rows)
    values = np.zeros(shape)
    values[i, j] = numbers
    if symmetric:
        values[j, i] = numbers
    digits = most_digits(words[:SAMPLED_CELLS], POINT)
    yield TypedFrame(source.heading._replace(shape=shape, digits=digits), values)


def _positions(name: str, pairs: Array, shape: tuple[int, int], symmetric: bool) -> Indices:
    """The rows and the columns of a sparse file's entries, counted from 0."""
    if (outside := (pairs != np.floor(pairs).clip(1, shape)).any(axis=1)).any():
        raise InputError(f"{name}: entry {outside.argmax() + 1} lies outside the matrix")
    if len(np.unique(np.sort(pairs) if symmetric else pairs, axis=0)) < len(pairs):
        raise InputError(f"{name}: a position is given twice")
    return (pairs.T - 1).astype(int)
