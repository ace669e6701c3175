"""A typed matrix, or a whole JSON document in any of the layouts that hold a table."""

from collections.abc import Iterator
from typing import Any

from variate._support.labels import counts_up
from variate.errors import InputError
from variate.tables.dates import looks_like_date
from variate_cli.input import limits
from variate_cli.input.cells import clean_label
from variate_cli.input.formats import json_values
from variate_cli.input.formats.json_matrices import matrix_frames
from variate_cli.input.formats.literal import literal_table
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import is_text
from variate_cli.input.source import Heading, Lines, Source

Content = tuple[list[list[Any]], list[Any], list[Any]]  # The rows, their columns, and their labels.

# Keys under which pandas, and our own reports and draws, keep the numbers.
CONTENT_KEYS = ("draws", "matrix", "data", "values", "scale")


def read(source: Source) -> Iterator[Frame]:
    heading = source.heading
    before, _, row = source.peek().partition("]")[0].rpartition("[")
    starts_with_row = before.rstrip().endswith("[") and "{" not in row
    if heading.purpose.square and starts_with_row:  # A huge one is refused before it is read.
        limits.check_dimension(heading.name, row.count(",") + 1)
    if typed := literal_table(source.text()):
        return _one_frame(heading, *typed, row_labels=False)
    return _json_frames(heading, _content(heading.name, _parse(heading.name, source.text()), 0))


def _json_frames(heading: Heading, content: Content) -> Iterator[Frame]:
    name, (rows, columns, index) = heading.name, content
    if index and len(rows) == 1 < len(index):  # A pandas Series.
        columns, index = index, []
    names, labels = json_values.as_cells(name, columns), json_values.as_cells(name, index)
    if rows and _all_are(list, rows[0]):
        heading = heading._replace(unit="draw", columns=list(map(str, names)))
        return matrix_frames(heading, rows, range(1, len(rows) + 1))
    if labels and len(labels) != len(rows):
        raise InputError(f"{name} has {len(labels)} row labels for {len(rows)} rows")
    cells = [json_values.as_cells(name, row) for row in rows]
    row_labels = heading.options.row_labels
    if labels and not counts_up(labels):
        cells = [[label, *row] for label, row in zip(labels, cells, strict=True)]
        names, row_labels = ["", *names] if names else [], True
    starts_with_names = len(cells) > 1 and all(map(is_text, cells[0][1:] or cells[0]))
    if not names and starts_with_names:
        names, *cells = cells
    return _one_frame(heading, cells, names, row_labels)


def _one_frame(
    heading: Heading, cells: list[list[str]], names: list[str], row_labels: bool | None
) -> Iterator[Frame]:
    options = heading.options._replace(row_labels=row_labels)
    heading = heading._replace(options=options, columns=list(map(clean_label, names)))
    return iter([Frame(heading, list(enumerate(cells, 1)))])


def is_record(value: Any) -> bool:
    """Whether this is one row of a table, and not a whole one."""
    if not isinstance(value, dict) or _content_key(value) in CONTENT_KEYS:
        return False
    return not all(isinstance(member, list | dict) for member in value.values())


def _parse(name: str, text: str) -> Any:
    """One JSON value, or the list of the values on its lines."""
    try:
        return json_values.parse_json(name, text)
    except json_values.BadJson as error:
        if not error.extra:
            raise
    return [value for _, value in json_values.parse_json_lines(name, Lines(1, f"{text}\n", 0))]


def _content(name: str, value: Any, depth: int) -> Content:
    json_values.check_depth(name, depth)
    if _all_are(dict, value):
        keys = list(dict.fromkeys(key for record in value for key in record))
        limits.check(name, "cells", len(value) * len(keys), limits.HELD_CELLS)
        return [list(map(record.get, keys)) for record in value], keys, []
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else [value]
        return items if _all_are(list, items) or not items else [items], [], []
    if _are_scalar_draws(value):
        return [[draw] for draw in value["draws"]], ["x"], []
    if (key := _content_key(value)) is not None:
        rows, columns, index = _content(name, value[key], depth + 1)
        lists = {key: member for key, member in value.items() if isinstance(member, list)}
        names = lists.get("columns") or columns or lists.get("labels") or lists.get("names")
        return rows, names or [], lists.get("index") or index
    keys, members = list(value), list(value.values())
    if not (_all_are(list, members) or _all_are(dict, members)):
        return [members], keys, []
    columns, inner, _ = _content(name, members, depth + 1)
    # The outer keys name the columns, unless they are the rows' dates.
    if inner and all(map(_is_time, keys)) and not all(map(_is_time, inner)):
        return columns, inner, keys
    for key, column in zip(keys, columns, strict=True):
        if len(column) != (length := len(columns[0])):
            raise InputError(f"{name}: '{key}' has {len(column)} values, but '{keys[0]}' {length}")
    return list(map(list, zip(*columns, strict=True))), keys, inner


def _content_key(members: dict[str, Any]) -> str | None:
    """The key of the table, if the object wraps one and is not a table itself."""
    tables = [k for k, v in members.items() if _all_are(list, v) or _all_are(dict, v)]
    if members.get("draws") == [] or _are_scalar_draws(members):
        return "draws"
    if "index" in members and "name" in members and isinstance(members.get("data"), list):
        return "data"  # A pandas Series, saved with orient="split".
    if known := [key for key in CONTENT_KEYS if key in tables]:
        return known[0]
    return tables[0] if len(tables) == 1 else None


def _are_scalar_draws(members: dict[str, Any]) -> bool:
    """What a scalar law's `sample` writes. In CSV, its one column is named x."""
    draws = members.get("draws")
    return "seed" in members and isinstance(draws, list) and not _all_are(list, draws[:1])


def _is_time(key: str) -> bool:
    """A date, or a Unix time, which from 1973 on has nine digits or more."""
    return len(key) >= 9 if key.isdigit() else looks_like_date(key)


def _all_are(kind: type, items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(type(item) is kind for item in items)
