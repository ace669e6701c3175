"""Matrices as nested lists: one to a line, in an array, or under the key `draws`."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.triangular import packed_positions
from variate.errors import InputError
from variate_cli.input.formats.json_values import array_runs, as_cells, parse_json, parse_json_lines
from variate_cli.input.labels import Labels, check_distinct
from variate_cli.input.layout.block import Block, check_square, numbered_rows
from variate_cli.input.source import Source
from variate_cli.input.text.numerals import plain_numbers, skeleton

DRAWS_KEY = r'(?s)\{.*?"draws"\s*:\s*\['
MATRIX_END = r"\]\s*\]"


def json_draws(source: Source) -> tuple[Labels | None, Iterator[Array]] | None:
    """The labels and the blocks, or None if the text is not a stream of matrices."""
    if re.match(r"\[\s*\[\s*\[", source.opening):
        return None, _array_blocks(source, "[")
    if source.opening.startswith("{"):
        return _document(source) if '"draws"' in source.peek('"draws"') else None
    line = source.first_line()
    if re.match(r"\[\s*\[", line) and _nested_block(line) is not None:
        return None, _line_blocks(source)
    return None


def unpack_triangles(values: Array) -> Array:
    """Symmetric matrices from rows that hold their lower triangles, row by row."""
    return np.take(values, packed_positions(math.isqrt(2 * values.shape[1])), axis=1)


def _document(source: Source) -> tuple[Labels | None, Iterator[Array]]:
    name = source.name
    start = re.match(DRAWS_KEY, source.peek("["))
    if start and '"labels"' in start[0]:
        members = parse_json(name, start[0] + "]}")
        blocks = _array_blocks(source, start[0])
    else:  # The labels may yet follow the draws.
        members = parse_json(name, source.text())
        blocks = iter(_checked(name, "draw", list(enumerate(_draws_of(name, members), 1))))
    labels = members.get("labels")
    names = tuple(map(str, as_cells(name, labels))) if isinstance(labels, list) else None
    check_distinct(name, names or ())
    return names, blocks


def _draws_of(name: str, members: dict[str, Any]) -> list[Any]:
    draws = members.get("draws")
    if not isinstance(draws, list):
        raise InputError(f"{name}: 'draws' must be a list of matrices")
    return draws


def _array_blocks(source: Source, prefix: str) -> Iterator[Array]:
    count = 0

    def parse(text: str, line: int, last: bool) -> list[Array]:
        if not last and (block := _nested_block(text[1:-1])) is not None:
            return [block]
        wrapped = last and prefix != "["
        value = parse_json(source.name, '{"draws": ' * wrapped + text, line)
        items = _draws_of(source.name, value) if wrapped else value
        return _checked(source.name, "draw", list(enumerate(items, count + 1)))

    for blocks in array_runs(source, prefix, MATRIX_END, parse):
        count += sum(map(len, blocks))
        yield from blocks


def _line_blocks(source: Source) -> Iterator[Array]:
    for lines in source.lines():
        block = _nested_block(lines.text[:-1].replace("\n", ","))
        if block is not None and len(block) == lines.length:
            yield block
        else:
            yield from _checked(source.name, "line", parse_json_lines(source.name, lines))


def _nested_block(text: str) -> Array | None:
    """Matrices between commas, if all have one shape and hold only plain finite numbers."""
    data = text.encode(errors="replace")
    outline = skeleton(data, also=b" \t\n") + b","
    one = outline[: outline.find(b"]]") + 3]
    dim, size = one.count(b"[") - 1, one.count(b",")
    if dim < 1 or size not in (dim * dim, dim * (dim + 1) // 2):
        return None
    lengths = [dim] * dim if size == dim * dim else range(1, dim + 1)
    pattern = b"[%b]," % b",".join(b"[%b]" % (b"," * (length - 1)) for length in lengths)
    count = len(outline) // len(pattern)
    if outline != pattern * count:
        return None
    # Spaces in place of the brackets, so that a stray digit beside one cannot join a number.
    numbers = plain_numbers(data.translate(bytes.maketrans(b"[]", b"  ")).decode(), count * size)
    if numbers is None or not np.isfinite(values := np.asarray(numbers).reshape(count, -1)).all():
        return None
    return values.reshape(count, dim, dim) if size == dim * dim else unpack_triangles(values)


def _checked(name: str, unit: str, items: list[tuple[int, Any]]) -> list[Array]:
    """The slow way, which can say where a fault lies."""
    blocks = []
    for number, item in items:
        place = f"{name}, {unit} {number}"
        if not (isinstance(item, list) and item and all(isinstance(row, list) for row in item)):
            raise InputError(f"{place}: a matrix is needed, as a list of rows")
        block = Block(place, numbered_rows(as_cells(name, row) for row in item))
        check_square(block)
        blocks.append(block.square()[None])
    return blocks
