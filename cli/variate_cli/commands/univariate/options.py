"""The options of a noncentral law, made from its description in the library."""

from collections.abc import Mapping
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Annotated

from typer import Option

from variate.errors import InputError
from variate_cli.framework.bundles import FamilyOptions, PerFamily

# Other names for a quantity, as an option or a column.
SYNONYMS = {"ncp": ("lambda",)}

Given = Mapping[str, float | None]


def distribution(family: str) -> ModuleType:
    return import_module(f"variate.{family}")


def _options(family: str, with_ncp: bool) -> FamilyOptions:
    parameters = distribution(family).LAW.parameters[: None if with_ncp else -1]
    annotations = {}
    for name, help in parameters:
        flags = [f"--{each}" for each in (name, *SYNONYMS.get(name, ()))]
        annotations[name] = Annotated[float | None, Option(*flags, metavar="X", help=help)]
    example = " ".join(f"--{name} {value}" for value, name in enumerate(annotations, start=3))
    return FamilyOptions(annotations, {"{parameters}": example})


Parameters = Annotated[Given, PerFamily(partial(_options, with_ncp=True))]
Shapes = Annotated[Given, PerFamily(partial(_options, with_ncp=False))]


def required(given: Given) -> list[float]:
    """The options' values, all of which must be there."""
    values = []
    for name, value in given.items():
        if value is None:
            central = "; --ncp 0 is the central distribution" if name == "ncp" else ""
            raise InputError(f"--{name} is required{central}")
        values.append(value)
    return values
