"""JSON text to values, whole or as it arrives. Numbers stay text, as their digits matter."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.source import CHUNK_BYTES, Lines, Source


class Numeral(str):
    """A JSON number, as it was written."""

    __slots__ = ()


class JsonCell(str):
    """A cell that JSON output must show as `json`: a string, a truth value or a nested value."""

    json: str


class BadJson(InputError):
    def __init__(self, name: str, first_line: int, error: json.JSONDecodeError) -> None:
        end = len(error.doc.rstrip())
        # A number that is cut short, such as 1.5e, is reported where its last part starts.
        self.cut_short = error.msg.startswith("Unterminated") or (
            end - error.pos < 4 and not set(error.doc[error.pos :]) & set("]}")
        )
        self.at_end = error.pos >= end - 1
        self.extra = error.msg == "Extra data"
        line = first_line + error.doc.count("\n", 0, min(error.pos, end))
        problem = "ends early" if self.cut_short else f"is not valid at column {error.colno}"
        detail = "is the file cut short?" if self.cut_short else error.msg.lower()
        super().__init__(f"{name}, line {line}: the JSON {problem}; {detail}")


def parse_json(name: str, text: str, first_line: int = 1) -> Any:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            ((twice, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{name}: the key '{twice}' appears twice in one object")
        return found

    numerals: Any = dict.fromkeys(["parse_float", "parse_int", "parse_constant"], Numeral)
    try:
        return json.loads(text, object_pairs_hook=members, **numerals)
    except json.JSONDecodeError as error:
        raise BadJson(name, first_line, error) from None
    except RecursionError:
        check_depth(name, limits.JSON_DEPTH + 1)


def parse_json_lines(name: str, lines: Lines) -> list[tuple[int, Any]]:
    """Each line's number and value."""
    numbered = [(number, line) for number, line in lines.numbered() if line.strip()]
    try:
        # One call for all the lines. Each is wrapped, so that no value can span two.
        wrapped = parse_json(name, f"[[{'],['.join(line for _, line in numbered)}]]")
        return [(number, value) for (number, _), (value,) in zip(numbered, wrapped, strict=True)]
    except ValueError:
        return [(number, parse_json(name, line, number)) for number, line in numbered]


def array_runs(
    source: Source, prefix: str, closer: str, in_bulk: Callable[[str], Any] = lambda text: None
) -> Iterator[tuple[int, Any]]:
    """The long array that `prefix` opens, in runs of items, each with the number of its first.

    `closer` is a pattern for an item's end. `in_bulk` may read a run's text faster, or give None.
    """
    name, texts = source.name, source.texts()
    before, _, held = next(texts).partition(prefix)
    line, count, tried = 1 + (before + prefix).count("\n"), 1, 0
    for text in chain([""], texts):
        held += text
        limits.check(name, "bytes in one value", len(held), limits.HELD_BYTES)
        if len(held) <= 2 * tried:  # After a failure, waiting for twice the text keeps it linear.
            continue
        tried = len(held) if len(held) > CHUNK_BYTES else 0
        if run := re.match(rf"(?s)(.*{closer})\s*,(?=\s*[\[{{])", held):
            try:
                items = in_bulk(run[1])
                items = parse_json(name, f"[{run[1]}]", line) if items is None else items
            except BadJson as error:
                if error.cut_short or error.at_end:  # Inside a string or a nested value.
                    continue
                raise
            yield count, items
            line, count = line + run[0].count("\n"), count + len(items)
            held, tried = held[run.end() :], 0
    rest = parse_json(name, prefix.replace("\n", " ") + held, line)
    yield count, rest if prefix == "[" else rest["draws"]


def as_cells(name: str, values: Iterable[Any]) -> list[str]:
    return [value if type(value) is Numeral else _as_cell(name, value) for value in values]


def check_depth(name: str, depth: int) -> None:
    if depth > limits.JSON_DEPTH:
        raise InputError(f"{name}: the JSON is nested deeper than the limit of {limits.JSON_DEPTH}")


def _as_cell(name: str, value: Any) -> str:
    if value is None:
        return ""
    text = _as_json(name, value, 1)
    cell = JsonCell(value if isinstance(value, str) else text)
    cell.json = text
    return cell


def _as_json(name: str, value: Any, depth: int) -> str:
    check_depth(name, depth)
    if isinstance(value, list):
        return f"[{', '.join(_as_json(name, item, depth + 1) for item in value)}]"
    if isinstance(value, dict):
        pairs = (f"{json.dumps(k)}: {_as_json(name, v, depth + 1)}" for k, v in value.items())
        return f"{{{', '.join(pairs)}}}"
    return value if type(value) is Numeral and value[-1].isdigit() else json.dumps(value)
