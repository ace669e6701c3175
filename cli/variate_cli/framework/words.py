"""The words of a command line, rearranged so that typer reads them as a user means them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

NEGATIVE_NUMBER = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)
LIST_METAVARS = ("V", "CODES")  # So is any that holds a comma, such as A,B.


class ValueOption(NamedTuple):
    """An option that takes a value. That of a list has a `joint`, which stands between items."""

    name: str
    joint: str | None


def value_options(
    parameters: Sequence[Any], annotations: Mapping[str, Any]
) -> dict[str, ValueOption]:
    """Each spelling of each of a command's options that takes a value."""
    return {
        spelling: ValueOption(parameter.name, _joint(parameter, annotations.get(parameter.name)))
        for parameter in parameters
        if not getattr(parameter, "is_flag", True)
        for spelling in parameter.opts
    }


def rearranged(words: Sequence[str], takes_value: Mapping[str, ValueOption]) -> list[str]:
    """The options, with each list joined up, and then the positional arguments behind `--`.

    There, -1e-3 is read as a number.
    """
    options: list[str] = []
    positional: list[str] = []
    lists: dict[str, int] = {}  # Where the value of each list that has come stands in `options`.
    rest = iter(words)
    for word in rest:
        spelling, attached = _split(word, takes_value)
        if word == "--":
            positional.extend(rest)
        elif word == "-" or not word.startswith("-") or NEGATIVE_NUMBER.match(word):
            positional.append(word)
        elif spelling not in takes_value:
            options.append(word)
        elif (value := next(rest, None) if attached is None else attached) is None:
            return [*options, word]  # typer reports the missing value.
        else:
            name, joint = takes_value[spelling]
            if joint and name in lists:
                options[lists[name]] += joint + value
            else:
                options += [spelling, value]
                lists[name] = len(options) - 1
    return [*options, "--", *positional]


def _split(word: str, takes_value: Mapping[str, ValueOption]) -> tuple[str, str | None]:
    """An option, and the value that is attached to it as in --df=5 or -n5."""
    if word.startswith("--"):
        spelling, equals, value = word.partition("=")
        return spelling, value if equals else None
    if word[:2] in takes_value and word[2:]:
        return word[:2], word[2:]
    return word, None


def _joint(parameter: Any, annotation: Any) -> str | None:
    if parameter.multiple:
        return None
    metavar = parameter.metavar or ""
    if "," in metavar and ":" in metavar:  # A list of lists, as in A,B:C,D.
        return ":"
    return "," if "," in metavar or metavar in LIST_METAVARS or _is_tuple(annotation) else None


def _is_tuple(annotation: Any) -> bool:
    """Whether it is a kind of tuple, perhaps inside `Annotated` or a union."""
    if isinstance(annotation, type):
        return issubclass(annotation, tuple)
    return any(map(_is_tuple, get_args(annotation)))
