"""Strict JSON: infinities and complex numbers are strings, and an undefined value is null."""

import json
import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from variate_cli.output.text import complex_text

BULK = 2000  # From this many numbers on, the fast formatter saves more time than its import takes.
NUMBERS_AT_ONCE = 2**16  # orjson crashes if memory runs out, so it is never given much.

_key = lru_cache(maxsize=4096)(json.dumps)  # Keys recur, record after record.


def json_text(value: Any) -> str:
    """`value` on one line. It may hold mappings, named tuples, sequences and arrays."""
    if isinstance(value, float):
        if math.isinf(value):
            return '"Infinity"' if value > 0 else '"-Infinity"'
        return "null" if math.isnan(value) else repr(float(value))
    if type(value) is int:
        return str(value)
    if isinstance(value, complex):
        return f'"{complex_text(value)}"'
    if hasattr(value, "_asdict"):
        return json_text(value._asdict())
    if isinstance(value, Mapping):
        members = (f"{_key(key)}: {json_text(member)}" for key, member in value.items())
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(json_text, value))}]"
    if _is_large_array(value):
        return b"".join(_array_pieces(value)).decode()
    return json_text(value.tolist()) if hasattr(value, "tolist") else json.dumps(value)


def json_line(value: Any) -> bytes:
    return f"{json_text(value)}\n".encode()


def json_pieces(value: Any) -> Iterator[bytes]:
    """The text of `json_text`, with the large arrays in it cut into pieces."""
    if hasattr(value, "_asdict"):
        yield from json_pieces(value._asdict())
    elif isinstance(value, Mapping) and value:
        for position, (key, member) in enumerate(value.items()):
            yield f"{', ' if position else '{'}{_key(key)}: ".encode()
            yield from json_pieces(member)
        yield b"}"
    elif _is_large_array(value):
        yield from _array_pieces(value)
    else:
        yield json_text(value).encode()


def _is_large_array(value: Any) -> bool:
    return getattr(value, "size", 0) >= BULK and value.dtype.kind in "fiuc"


def _array_pieces(array: Any) -> Iterator[bytes]:
    from variate_cli.output.numbers import JSON, array_text

    step = NUMBERS_AT_ONCE // (array.size // len(array))
    for first in range(0, len(array), max(step, 1)):
        yield b"," if first else b"["
        if step:
            yield array_text(array[first : first + step], JSON)[1:-1]
        else:  # Even one item is too large.
            yield from _array_pieces(array[first])
    yield b"]"
