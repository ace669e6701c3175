"""Matrices as nested JSON lists: one to a line, or in an array."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.triangular import packed_positions
from variate.errors import InputError
from variate_cli.input.formats.json_values import array_runs, as_cells, parse_json, parse_json_lines
from variate_cli.input.frame import Frame, Heading, TypedFrame
from variate_cli.input.numerals import POINT, plain_numbers, skeleton
from variate_cli.input.source import Source


def is_matrix(line: str) -> bool:
    return bool(re.match(r"\[\s*\[", line)) and _plain_block(line) is not None


def read_array(source: Source, prefix: str) -> Iterator[Frame]:
    """`prefix` opens the array. It may be the start of an object that has `labels`."""
    name, wrapped, count = source.name, prefix != "[", 0
    labels = parse_json(name, prefix + "]}").get("labels") if wrapped else None
    heading = stack_heading(source, "draw", labels)

    def parse(text: str, line: int, last: bool) -> list[Frame]:
        if not last and (block := _plain_block(text[1:-1])) is not None:
            return [TypedFrame(heading, block, count + 1)]
        value = parse_json(name, '{"draws": ' * (last and wrapped) + text, line)
        items = value["draws"] if last and wrapped else value
        return list(one_by_one(heading, enumerate(items, count + 1)))

    for frames in array_runs(source, prefix, r"\]\s*\]", parse):
        count += sum(map(len, frames))
        yield from frames


def read_lines(source: Source) -> Iterator[Frame]:
    heading = stack_heading(source, "line", None)
    for lines in source.lines():
        block = _plain_block(lines.text[:-1].replace("\n", ","))
        if block is not None and len(block) == lines.length:
            yield TypedFrame(heading, block, lines.first)
        else:
            yield from one_by_one(heading, parse_json_lines(source.name, lines))


def stack_heading(source: Source, unit: str, labels: Any) -> Heading:
    names = list(map(str, as_cells(source.name, labels))) if isinstance(labels, list) else []
    return Heading(source.name, source.options, source.purpose, unit, columns=names, keyed=True)


def one_by_one(heading: Heading, items: Iterable[tuple[int, Any]]) -> Iterator[Frame]:
    """A frame for each matrix. This is slow, but can say which matrix is faulty."""
    for number, item in items:
        rows = item if isinstance(item, list) and all(type(row) is list for row in item) else []
        lengths = list(map(len, rows))
        triangle = lengths == list(range(1, len(rows) + 1))
        if not any(lengths) or not (triangle or len(set(lengths)) == 1):
            place = f"{heading.name}, {heading.unit} {number}"
            raise InputError(f"{place}: a matrix is needed, as a list of rows of one length")
        cells = as_cells(heading.name, (value for row in rows for value in row))
        yield TypedFrame(heading, _folded(np.array([POINT.numbers(cells)]), lengths), number)


def unpack_triangles(values: Array) -> Array:
    """Symmetric matrices from rows that hold their lower triangles, row by row."""
    return np.take(values, packed_positions(math.isqrt(2 * values.shape[1])), axis=1)


def _folded(values: Array, lengths: list[int]) -> Array:
    whole = lengths[0] == lengths[-1]
    return values.reshape(len(values), len(lengths), -1) if whole else unpack_triangles(values)


def _plain_block(text: str) -> Array | None:
    """Square matrices between commas, if all have one shape and hold only plain numbers."""
    data = text.encode(errors="replace")
    outline = skeleton(data, also=b" \t\n") + b","
    one = outline[: outline.find(b"]]") + 3]
    dim, size = one.count(b"[") - 1, one.count(b",")
    if dim < 1 or size not in (dim * dim, dim * (dim + 1) // 2):
        return None
    lengths = [dim] * dim if size == dim * dim else list(range(1, dim + 1))
    pattern = b"[%b]," % b",".join(b"[%b]" % (b"," * (length - 1)) for length in lengths)
    count = len(outline) // len(pattern)
    if outline != pattern * count:
        return None
    # Spaces in place of the brackets, so that a stray digit beside one cannot join a number.
    numbers = plain_numbers(data.translate(bytes.maketrans(b"[]", b"  ")).decode(), count * size)
    return None if numbers is None else _folded(np.asarray(numbers).reshape(count, -1), lengths)
