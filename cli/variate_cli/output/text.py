"""Single values as text. A user's label stays text in every format."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
BULK_ROWS = 1000  # From this many rows on, orjson saves more time than its import takes.
QUOTED = frozenset(',;"\r\n\t[')  # A field with any of these is put in quotation marks.


def printable(text: str) -> str:
    """`text` with control characters spelled out, for terminals, XML and figures."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def inert(text: str) -> str:
    """`text` behind an apostrophe, if a spreadsheet would take it for a formula."""
    if not text.startswith(FORMULA_STARTS):
        return text
    try:
        float(text)
    except ValueError:
        return f"'{text}"
    return text


def complex_text(value: complex) -> str:
    """As in 1.5-2.0j, with each part in the shortest form that reads back as itself."""
    return f"{float(value.real)!r}{float(value.imag):+}j"


def csv_field(value: Any) -> str:
    """A number in its shortest exact form, an undefined value as nothing, text quoted if needed."""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value))
    if isinstance(value, str):
        return _text_field(value)
    if isinstance(value, complex):
        return complex_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


@lru_cache(maxsize=4096)  # Labels recur, row after row.
def _text_field(value: str) -> str:
    text = inert(value)
    return text if QUOTED.isdisjoint(text) else '"' + text.replace('"', '""') + '"'


def csv_line(values: Iterable[Any]) -> bytes:
    return f"{','.join(map(csv_field, values))}\n".encode(errors="replace")


def csv_lines(rows: Sequence[Sequence[Any]]) -> bytes:
    """Many rows go a column at a time, so that a column of numbers takes one call."""
    if len(rows) < BULK_ROWS:
        return b"".join(map(csv_line, rows))
    import orjson

    def fields(column: Sequence[Any]) -> Iterable[str]:
        text = orjson.dumps(column).decode() if {float}.issuperset(map(type, column)) else "null"
        return map(csv_field, column) if "null" in text else text[1:-1].split(",")

    lines = map(",".join, zip(*map(fields, zip(*rows, strict=True)), strict=True))
    return "\n".join([*lines, ""]).encode(errors="replace")


def distinct_names(names: Sequence[str]) -> list[str]:
    """Readers keep only one of two equal names, so all but the last get a suffix."""
    keys: dict[str, None] = {}
    for position, name in reversed(list(enumerate(names, 1))):
        while name in keys:
            name += f".{position}"
        keys[name] = None
    return list(reversed(keys))
