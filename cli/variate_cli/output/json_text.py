"""Strict JSON: infinities are strings, and an undefined value is null."""

import json
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

BULK = 2000  # From this many numbers on, the fast formatter saves more time than its import takes.

_key = lru_cache(maxsize=4096)(json.dumps)  # Keys recur, record after record.


def json_text(value: Any) -> str:
    """`value` on one line. It may hold mappings, named tuples, sequences and arrays."""
    if isinstance(value, float):
        if math.isinf(value):
            return '"Infinity"' if value > 0 else '"-Infinity"'
        return "null" if math.isnan(value) else repr(float(value))
    if type(value) is int:
        return str(value)
    if hasattr(value, "_asdict"):
        return json_text(value._asdict())
    if isinstance(value, Mapping):
        members = (f"{_key(key)}: {json_text(member)}" for key, member in value.items())
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(json_text, value))}]"
    if getattr(value, "size", 0) >= BULK:
        from variate_cli.output.numbers import JSON, array_text

        return array_text(value, JSON).decode()
    return json_text(value.tolist()) if hasattr(value, "tolist") else json.dumps(value)


def json_line(value: Any) -> bytes:
    return f"{json_text(value)}\n".encode()
