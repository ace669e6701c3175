"""A typed matrix, or a whole JSON document in any of the layouts that hold a table."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import clean_label
from variate_cli.input.dates import looks_like_date
from variate_cli.input.formats import json_stack
from variate_cli.input.formats.json_values import (
    BadJson,
    as_cells,
    check_depth,
    parse_json,
    parse_json_lines,
)
from variate_cli.input.formats.literal import first_row_length, literal_rows, named_values
from variate_cli.input.frame import Frame, Heading
from variate_cli.input.numerals import POINT, Notation, is_text
from variate_cli.input.source import Lines, Source

# Keys under which pandas, and our own reports and draws, keep the numbers.
CONTENT_KEYS = ("draws", "matrix", "data", "values", "scale")


class Content(NamedTuple):
    rows: list[list[Any]]
    columns: list[Any] | None = None
    row_labels: list[Any] | None = None


def read(source: Source) -> Iterator[Frame]:
    name, options = source.name, source.options
    if source.purpose.square:
        limits.check_dimension(name, first_row_length(source.peek()))
    heading = Heading(name, options, source.purpose, "row", POINT, keyed=True)
    if pairs := named_values(source.peek()):
        labels, values = map(list, zip(*pairs, strict=True))
        yield Frame(heading._replace(columns=labels), [(1, values)])
        return
    if (typed := literal_rows(source.text())) is not None:
        bare = options._replace(row_labels=False)
        yield Frame(heading._replace(options=bare), list(enumerate(typed, 1)))
        return
    rows, columns, index = _content(name, _parse(name, source.text()), 0)
    if rows and _all_are(list, rows[0]):
        stack = json_stack.stack_heading(source, "draw", columns)
        yield from json_stack.one_by_one(stack, enumerate(rows, 1))
        return
    if index and len(rows) == 1 < len(index):  # A pandas Series.
        columns, index = index, None
    cells, names = [as_cells(name, row) for row in rows], as_cells(name, columns or ())
    if index and len(index) != len(rows):
        raise InputError(f"{name} has {len(index)} row labels for {len(rows)} rows")
    if index and not counts_up(labels := as_cells(name, index)):
        cells = [[label, *row] for label, row in zip(labels, cells, strict=True)]
        names, options = names and ["", *names], options._replace(row_labels=True)
    if not names and len(cells) > 1 and all(map(is_text, cells[0][1:] or cells[0])):
        names, *cells = cells
    heading = heading._replace(
        options=options, notation=Notation(), columns=list(map(clean_label, names))
    )
    yield Frame(heading, list(enumerate(cells, 1)))


def is_record(value: Any) -> bool:
    """Whether this is one row of a table, and not a whole one."""
    if not isinstance(value, dict) or _content_key(value) in CONTENT_KEYS:
        return False
    return not all(isinstance(member, list | dict) for member in value.values())


def _parse(name: str, text: str) -> Any:
    """One JSON value, or the list of the values on its lines."""
    try:
        return parse_json(name, text)
    except BadJson as error:
        if not error.extra:
            raise
    lines = Lines(1, f"{text}\n", text.count("\n") + 1)
    return [value for _, value in parse_json_lines(name, lines)]


def _content(name: str, value: Any, depth: int) -> Content:
    check_depth(name, depth)
    if _all_are(dict, value):
        return Content(*_aligned(name, value))
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else [value]
        return Content(items if _all_are(list, items) or not items else [items])
    if (key := _content_key(value)) is not None:
        rows, columns, index = _content(name, value[key], depth + 1)
        lists = {key: member for key, member in value.items() if isinstance(member, list)}
        names = lists.get("columns") or columns or lists.get("labels") or lists.get("names")
        return Content(rows, names, lists.get("index") or index)
    keys, members = list(value), list(value.values())
    if _all_are(dict, members):
        rows, inner = _aligned(name, members)
        # The outer keys name the columns, unless they are the rows' dates.
        if all(map(_is_time, keys)) and not all(map(_is_time, inner)):
            return Content(rows, inner, keys)
        return Content(list(map(list, zip(*rows, strict=True))), keys, inner)
    if not _all_are(list, members):
        return Content([members], keys)
    for key, items in value.items():
        if len(items) != len(members[0]):
            first = f"'{keys[0]}' has {len(members[0])}"
            raise InputError(f"{name}: '{key}' has {len(items)} values, but {first}")
    return Content(list(map(list, zip(*members, strict=True))), keys)


def _aligned(name: str, objects: list[dict[str, Any]]) -> tuple[list[list[Any]], list[str]]:
    """Each object's values in the order of all their keys, and those keys."""
    keys = list(dict.fromkeys(key for members in objects for key in members))
    limits.check_cells(name, len(objects) * len(keys))
    return [list(map(members.get, keys)) for members in objects], keys


def _content_key(members: dict[str, Any]) -> str | None:
    """The key of the table, if the object wraps one and is not a table itself."""
    tables = [k for k, v in members.items() if _all_are(list, v) or _all_are(dict, v)]
    if members.get("draws") == []:
        return "draws"
    if "index" in members and "name" in members and isinstance(members.get("data"), list):
        return "data"  # A pandas Series, saved with orient="split".
    known = [key for key in CONTENT_KEYS if key in tables]
    return known[0] if known else tables[0] if len(tables) == 1 else None


def _is_time(key: str) -> bool:
    return len(key) > 8 if key.isdigit() else looks_like_date(key)


def _all_are(kind: type, items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(type(item) is kind for item in items)
