"""A test's result as text, for a terminal or a notebook. It shows the fields under their names."""

from collections.abc import Mapping, Sequence
from typing import Any

from variate._support.wording import counted, listed


def paragraphs(test: Any, *tables: str) -> str:
    used = f"{counted(test.rows, 'row')} of {listed(test.columns)}; assumes {test.assumes}"
    return "\n".join([f"Null hypothesis: {test.hypothesis}", *tables, used, *test.notes])


def figures(result: Any, *fields: str) -> str:
    """A line for each field that applies."""
    values = {field: getattr(result, field) for field in fields}
    return _aligned([[field, _text(value)] for field, value in values.items() if value is not None])


def grid(results: Mapping[str, Any], fields: Sequence[str]) -> str:
    """A line for each result, and a column for each field."""
    rows = [[name, *(_text(getattr(row, f)) for f in fields)] for name, row in results.items()]
    return _aligned([["", *fields], *rows])


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "-" if value is None else str(value)


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows)
