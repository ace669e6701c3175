"""The options of a matrix or vector law, made from the `parameters` of its class."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

import variate
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.framework.bundles import FamilyOptions, PerFamily
from variate_cli.framework.options import count_option, parser
from variate_cli.input.limits import DIMENSION
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import Sweep, read_sweep

if TYPE_CHECKING:
    from variate.multivariate.base import LawParameter, MultivariateLaw
    from variate.scale import Scale
    from variate_cli.input.saved_law import SavedLaw

Given = Mapping[str, Any]  # Each option's value under its parameter's name, or None.

METAVARS = {"in place of the scale": "M", "semidefinite": "M", "vector": "V", "weights": "C"}
SAVED = Annotated[
    str | None,
    Option("--from", metavar="FILE", help="The law in the JSON of fit, stats, sample or gibbs."),
]


def _number(help: str, *flags: str) -> Any:
    return Annotated[float | None, Option(*flags, metavar="X", help=help)]


def _numbers(help: str, flag: str) -> Any:
    read = parser(partial(read_sweep, finite=False))
    return Annotated[Sweep | None, Option(flag, parser=read, metavar="X", help=help)]


def _source(metavar: str, help: str) -> Any:
    return Annotated[str | None, Option(metavar=metavar, help=help)]


def _size(help: str) -> Any:
    return Annotated[int | None, count_option("--dim", least=1, most=DIMENSION, help=help)]


def law_class(name: str) -> "type[MultivariateLaw]":
    return getattr(variate, name).frozen  # type: ignore[no-any-return]


def _annotations(parameter: "LawParameter", lists: bool) -> dict[str, Any]:
    """A scale can be given in three ways, so it has three options."""
    name, kind, help = parameter[:3]
    if kind == "scale":
        return {
            name: _source("M", f"{help}: a file, - or {parameter.example}."),
            "precision": _source(
                "M", f"The inverse of --{name}. {parameter.precision_help}".strip()
            ),
            "dim": _size(f"Take the identity of this size for --{name}."),
        }
    if kind == "switch":
        return {name: Annotated[bool | None, Option(_flag(name), help=help)]}
    if kind in METAVARS:
        return {name: _source(METAVARS[kind], help)}
    if kind == "size":
        return {name: _size(help)}
    is_listed = lists and parameter.example is not None
    return {name: _numbers(help, _flag(name)) if is_listed else _number(help, _flag(name))}


def _options(family: str, for_density: bool, lists: bool = False) -> FamilyOptions:
    parameters = [p for p in law_class(family).parameters if p.has_density or not for_density]
    annotations = {name: kind for p in parameters for name, kind in _annotations(p, lists).items()}
    annotations["saved"] = SAVED
    example = " ".join(f"{_flag(p.name)} {p.example}" for p in parameters if p.example)
    return FamilyOptions(annotations, {"{parameters}": example, "{law}": law_class(family).title})


def law_options(name: str) -> Mapping[str, Any]:
    """The annotation of each of a law's options, for a command that is told the law's name."""
    return _options(name, for_density=False).annotations


LawParameters = Annotated[Given, PerFamily(partial(_options, for_density=False))]
GridParameters = Annotated[Given, PerFamily(partial(_options, for_density=False, lists=True))]
DensityParameters = Annotated[Given, PerFamily(partial(_options, for_density=True))]


def can_be_complex(law: "type[MultivariateLaw]") -> bool:
    return any(parameter.name == "complex" for parameter in law.parameters)


def read_law(name: str, given: Given, reading: ReadOptions) -> Any:
    """The law that the options describe, with the files that they name read and checked."""
    return law_maker(name, given, reading)()


def law_maker(name: str, given: Given, reading: ReadOptions) -> "partial[Any]":
    """The law's class, with the arguments that the options give. A call may replace some."""
    law = law_class(name)
    reader = _Reader(given, reading, can_be_complex(law))
    values: dict[str, Any] = {}
    for parameter in law.parameters:
        value = given.get(parameter.name)
        if parameter.kind == "scale":
            values |= reader.scale(parameter.name, law)
        elif parameter.kind == "in place of the scale" or parameter.name == "jitter":
            continue  # They are read with the scale.
        elif value is not None:
            values[parameter.name] = reader.value(parameter, value)
    if given.get("saved"):
        values = _saved_values(name, given["saved"], reading, values) | values
    for parameter in law.parameters:
        if parameter.kind == "scale" and not _has_scale(law, values):
            ways = [_flag(way) for way in _ways_to_a_scale(law)]
            raise InputError(f"give one of {listed([*ways, '--from'])}")
        if parameter.kind != "scale" and parameter.example and parameter.name not in values:
            raise InputError(f"{_flag(parameter.name)} is required")
    return partial(law, **values)


def _ways_to_a_scale(law: "type[MultivariateLaw]") -> list[str]:
    own = [each.name for each in law.parameters if each.kind == "scale"]
    others = [each.name for each in law.parameters if each.kind == "in place of the scale"]
    return [*own, "precision", *others, "dim"]


def _has_scale(law: "type[MultivariateLaw]", values: Given) -> bool:
    return any(way in values for way in _ways_to_a_scale(law))


class _Reader(NamedTuple):
    """Turns the options that name files or literals into arrays."""

    given: Given
    reading: ReadOptions
    allow_complex: bool

    def scale(self, name: str, law: "type[MultivariateLaw]") -> dict[str, "Scale"]:
        """The checked scale, or what stands for it, under its name. It has taken the jitter."""
        from variate.scale import as_scale, identity

        ways = [way for way in _ways_to_a_scale(law) if self.given.get(way) is not None]
        if len(ways) > 1:
            raise InputError(f"give only one of {listed(list(map(_flag, ways)))}")
        jitter = self.given.get("jitter") or 0.0
        if not ways:
            if jitter:
                raise InputError(f"--jitter needs a matrix to add to, such as --{name}")
            return {}
        if ways == ["dim"]:
            return {name: as_scale(identity(self.given["dim"]), jitter=jitter)}
        matrix = self._matrix(self.given[ways[0]])
        allow_singular = bool(self.given.get("allow_singular"))
        if ways == ["precision"]:
            precision = matrix.as_scale(allow_singular=allow_singular)
            return {name: as_scale(precision.inverse(), jitter=jitter)}
        return {ways[0]: matrix.as_scale(allow_singular=allow_singular, jitter=jitter)}

    def value(self, parameter: "LawParameter", value: Any) -> Any:
        if parameter.kind not in METAVARS:
            return value
        from variate_cli.input.shapes.matrix import read_rectangle, read_vector

        if parameter.kind == "semidefinite":
            matrix = self._matrix(value)
            named = matrix._replace(name=f"the {parameter.name}, {matrix.name}")
            return named.as_scale(allow_singular=True)
        if parameter.kind == "weights":
            return read_rectangle(value, self.reading, allow_complex=self.allow_complex)
        vector = read_vector(value, self.reading)
        is_one_for_all = not vector.axes[0] and vector.values.size == 1
        return vector.values.item() if is_one_for_all else vector

    def _matrix(self, source: str) -> Any:
        from variate_cli.input.shapes.matrix import read_matrix

        return read_matrix(source, self.reading, allow_complex=self.allow_complex)


def _saved_values(name: str, path: str, reading: ReadOptions, given: Given) -> dict[str, Any]:
    """The parameters in a file, but for a scale that is `given` already."""
    from variate_cli.input.saved_law import read_saved_law

    law, saved = law_class(name), read_saved_law(path, reading)
    saved.check_law(name)
    values = {}
    for parameter in law.parameters:
        is_given = _has_scale(law, given) if parameter.kind == "scale" else parameter.name in given
        if is_given or parameter.kind == "in place of the scale":
            continue
        if saved.parameters.get(parameter.name) is not None:
            values[parameter.name] = _saved_value(parameter, saved)
        elif parameter.example:
            raise InputError(
                f"{saved.source} has no {parameter.name}; give {_flag(parameter.name)}"
            )
    return values


def _saved_value(parameter: "LawParameter", saved: "SavedLaw") -> Any:
    import numpy as np

    from variate._support.labels import Labelled

    value = saved.parameters[parameter.name]
    if parameter.kind in ("switch", "size"):
        return value
    axes = {"number": 0, "vector": 1}.get(parameter.kind, 2)
    try:
        array = np.array(value)
        # JSON holds complex numbers, and infinities, as text.
        array = array.astype(complex if array.dtype.kind == "U" and axes == 2 else float)
    except (ValueError, TypeError, OverflowError):
        array = None
    if array is None or array.ndim != axes:
        wanted = ("one number", "a list of numbers", "a matrix")[axes]
        raise InputError(f"{saved.source}: its {parameter.name} is not {wanted}")
    return Labelled(array, *[saved.labels] * axes) if axes else array.item()


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
