"""The options of a matrix or vector law, made from the `parameters` of its class."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

import variate
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.framework.bundles import FamilyOptions, PerFamily
from variate_cli.framework.options import count_option
from variate_cli.input.limits import DIMENSION
from variate_cli.input.options import ReadOptions

if TYPE_CHECKING:
    from variate.multivariate.base import LawParameter, MultivariateLaw
    from variate.scale import Scale

Given = Mapping[str, Any]  # Each option's value under its parameter's name, or None.

METAVARS = {"semidefinite": "M", "vector": "V", "weights": "C"}


def _number(help: str, *flags: str) -> Any:
    return Annotated[float | None, Option(*flags, metavar="X", help=help)]


def _source(metavar: str, help: str) -> Any:
    return Annotated[str | None, Option(metavar=metavar, help=help)]


def _size(help: str) -> Any:
    return Annotated[int | None, count_option("--dim", least=1, most=DIMENSION, help=help)]


def law_class(name: str) -> "type[MultivariateLaw]":
    return getattr(variate, name).frozen  # type: ignore[no-any-return]


def _annotations(parameter: "LawParameter") -> dict[str, Any]:
    """A scale can be given in three ways, so it has three options."""
    name, kind, help = parameter[:3]
    if kind == "scale":
        return {
            name: _source("M", f"{help}: a file, - or {parameter.example}."),
            "precision": _source("M", f"The inverse of --{name}, as in BUGS."),
            "dim": _size(f"Take the identity of this size for --{name}."),
        }
    if kind == "switch":
        return {name: Annotated[bool | None, Option(_flag(name), help=help)]}
    if kind in METAVARS:
        return {name: _source(METAVARS[kind], help)}
    return {name: _size(help) if kind == "size" else _number(help, _flag(name))}


def _options(family: str, for_density: bool) -> FamilyOptions:
    parameters = [p for p in law_class(family).parameters if p.has_density or not for_density]
    annotations = {name: kind for p in parameters for name, kind in _annotations(p).items()}
    example = " ".join(f"{_flag(p.name)} {p.example}" for p in parameters if p.example)
    return FamilyOptions(annotations, {"{parameters}": example, "{law}": law_class(family).title})


def law_options(name: str) -> Mapping[str, Any]:
    """The annotation of each of a law's options, for a command that is told the law's name."""
    return _options(name, for_density=False).annotations


LawParameters = Annotated[Given, PerFamily(partial(_options, for_density=False))]
DensityParameters = Annotated[Given, PerFamily(partial(_options, for_density=True))]


class LawOptions(NamedTuple):
    """The parameters of all the laws, for a command that is told the law's name."""

    df: Annotated[float | None, Option("--df", metavar="X", help="Degrees of freedom.")] = None
    df1: Annotated[float | None, Option("--df1", metavar="X", help="The numerator's df.")] = None
    df2: Annotated[float | None, Option("--df2", metavar="X", help="The denominator's df.")] = None
    eta: Annotated[float | None, Option(metavar="X", help="The shape of lkj.")] = None
    scale: Annotated[
        str | None, Option(metavar="M", help="The scale matrix: a file, - or '2,0.5;0.5,1'.")
    ] = None
    cov: Annotated[str | None, Option(metavar="M", help="The covariance of mvnormal.")] = None
    precision: Annotated[
        str | None, Option(metavar="M", help="The inverse of --scale or --cov, as in BUGS.")
    ] = None
    dim: Annotated[
        int | None,
        count_option("--dim", least=1, most=DIMENSION, help="The size. A scale is the identity."),
    ] = None
    mean: Annotated[str | None, Option(metavar="V", help="The centre of mvnormal or mvt.")] = None

    def law(self, name: str, reading: ReadOptions) -> Any:
        own = _options(name, for_density=True).annotations
        given = {option: value for option, value in self._asdict().items() if value is not None}
        if foreign := [_flag(option) for option in given if option not in own]:
            raise InputError(f"{name} does not take {listed(foreign)}")
        return read_law(name, given, reading)


def read_law(name: str, given: Given, reading: ReadOptions) -> Any:
    """The law that the options describe, with the files that they name read and checked."""
    law, values = law_class(name), {}
    for parameter in law.parameters:
        value = given.get(parameter.name)
        if parameter.kind == "scale":
            values[parameter.name] = _read_scale(parameter.name, given, reading)
        elif value is None and parameter.example:
            raise InputError(f"{_flag(parameter.name)} is required")
        elif value is not None and parameter.name != "jitter":  # The scale has taken the jitter.
            values[parameter.name] = _read(parameter, value, reading)
    return law(**values)


def _read_scale(name: str, given: Given, reading: ReadOptions) -> "Scale":
    from variate.scale import as_scale, identity

    ways = [_flag(way) for way in (name, "precision", "dim") if given.get(way) is not None]
    if len(ways) != 1:
        found = f", not {' and '.join(ways)}" if ways else ""
        raise InputError(f"give one of --{name}, --precision and --dim{found}")
    allow_singular, jitter = bool(given.get("allow_singular")), given.get("jitter") or 0.0
    if ways == ["--dim"]:
        return as_scale(identity(given["dim"]), jitter=jitter)
    from variate_cli.input.shapes.matrix import read_matrix

    if ways == ["--precision"]:
        precision = read_matrix(given["precision"], reading).as_scale(allow_singular=allow_singular)
        return as_scale(precision.inverse(), jitter=jitter)
    return read_matrix(given[name], reading).as_scale(allow_singular=allow_singular, jitter=jitter)


def _read(parameter: "LawParameter", value: Any, reading: ReadOptions) -> Any:
    if parameter.kind not in METAVARS:
        return value
    from variate_cli.input.shapes.matrix import read_matrix, read_rectangle, read_vector

    if parameter.kind == "semidefinite":
        matrix = read_matrix(value, reading)
        named = matrix._replace(name=f"the {parameter.name}, {matrix.name}")
        return named.as_scale(allow_singular=True)
    if parameter.kind == "weights":
        return read_rectangle(value, reading)
    vector = read_vector(value, reading)  # One number without a name stands for every variable.
    return vector if vector.axes[0] or vector.values.size > 1 else vector.values.item()


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
