"""The files that the running command has asked for."""

from variate.errors import InputError

STANDARD_INPUT = "-"

_paths: list[str] = []


def record(path: str) -> None:
    if path == STANDARD_INPUT and has_standard_input():
        raise InputError("standard input can supply only one input; give the other as a file")
    _paths.append(path)


def has_standard_input() -> bool:
    return STANDARD_INPUT in _paths


def has_any() -> bool:
    return bool(_paths)
