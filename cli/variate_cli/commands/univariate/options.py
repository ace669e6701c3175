"""The options of a scalar law, made from its class in the library."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Annotated, Any, NamedTuple

from typer import Option

import variate
from variate._support.signatures import Arguments, described_parameters
from variate.errors import InputError, about
from variate.univariate.base import Parameter
from variate_cli.framework.bundles import FamilyOptions, PerFamily
from variate_cli.framework.options import parser
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import MOST_VALUES, read_sweep

# Other names for a parameter, as an option or a column.
SYNONYMS = {"ncp": ("lambda",)}
SAVED = "saved"  # The name under which --from arrives among a law's options.
SEVERAL = " Here and above, X may be a list (2,5) or a range (0:10:2), to get an answer for each."


class OptionValues(tuple[Any, ...]):
    """The values that an option asks for. Each is a number, or a tuple of them for a vector."""

    labels: Sequence[str] | None = None  # Of a vector's entries, if its file names them.


Given = Mapping[str, OptionValues | None]


class Settings(NamedTuple):
    """The parameters of a verb, with what the options gave for each."""

    parameters: Sequence[Parameter]
    given: Given
    defaults: Mapping[str, Any]

    @classmethod
    def of(cls, law: Any, given: Given, *others: Parameter, **other_defaults: float) -> "Settings":
        """A bad option is refused here, before any input is read, so that no row is blamed.

        A law's parameter is bad only if none of its values is allowed. In a range, such as a df
        from 0 up, the others still have answers.
        """
        known = {each.name: each for each in (*law.frozen.parameters, *others)}
        defaults = Arguments.of(law.frozen.__init__).defaults | other_defaults
        if path := given.get(SAVED):
            defaults |= _saved_values(law.frozen, str(path))
        given = {name: choices for name, choices in given.items() if name != SAVED}
        for name in given:
            if known[name].switch:
                given[name] = OptionValues([bool(given[name] or defaults[name])])
        for name, choices in given.items():
            parameter, values = known[name], choices or ()
            if (
                parameter in others
                or len(values) == 1
                or not any(map(parameter.range.allows, values))
            ):
                for value in values:
                    parameter.checked(value)
        return cls([known[name] for name in given], _in_one_order(given), defaults)

    @property
    def varying(self) -> list[str]:
        return [name for name, choices in self.given.items() if choices and len(choices) > 1]

    def combinations(self) -> list[dict[str, Any]]:
        """Every way to pick one value for each parameter. The last option changes fastest."""
        axes = []
        for name, choices in self.given.items():
            if choices is None and name not in self.defaults:
                central = "; --ncp 0 is the central distribution" if name == "ncp" else ""
                raise InputError(f"--{name} is required{central}")
            axes.append(choices or [self.defaults[name]])
        if (count := math.prod(map(len, axes))) > MOST_VALUES:
            reason = f"the options make {count:,} combinations; the limit is {MOST_VALUES:,}"
            raise InputError(reason)
        return [dict(zip(self.given, values, strict=True)) for values in product(*axes)]


def _saved_values(law: Any, path: str) -> dict[str, Any]:
    """The parameters in a file. An option or a table's column takes the place of any of them."""
    from variate_cli.input.saved_law import read_saved_law

    saved = read_saved_law(path, ReadOptions())
    saved.check_law(law.name)
    values = {}
    for parameter in law.parameters:
        if (value := saved.parameters.get(parameter.name)) is None:
            continue
        if isinstance(value, list) and not parameter.vector:
            raise InputError(f"{saved.source} holds several laws, with a list for {parameter.name}")
        with about(saved.source):
            values[parameter.name] = parameter.checked(math.inf if value == "Infinity" else value)
    if not values:
        raise InputError(f"{saved.source} holds none of the parameters of {law.name}")
    return values


def _in_one_order(given: Given) -> Given:
    """Labelled vectors take the order of the first."""
    labelled = [(name, choices) for name, choices in given.items() if choices and choices.labels]
    for name, choices in labelled[1:]:
        from variate._support.labels import align

        first_name, first = labelled[0]
        if order := align(choices.labels, f"--{name}", first.labels, f"--{first_name}"):
            given = {**given, name: OptionValues([tuple(choices[0][place] for place in order)])}
    return given


def distribution(family: str) -> Any:
    return getattr(variate, family)


def spelled(values: Mapping[str, Any], names: Sequence[str]) -> str:
    """As in "df = 3, weights = 1,2, complex". A switch that is off is left out."""

    def text(value: Any) -> str:
        return ",".join(map(text, value)) if isinstance(value, tuple) else f"{value:.15g}"

    shown = [name for name in names if values[name] is not False]
    return ", ".join(n if values[n] is True else f"{n} = {text(values[n])}" for n in shown)


def flags(name: str) -> list[str]:
    return [f"--{each}" for each in (name, *SYNONYMS.get(name, ()))]


def read_choices(text: str, whole: bool = False, vector: bool = False) -> OptionValues:
    """A vector may also be written in any other way that vectors are read, or be a file."""
    try:
        values = read_sweep(text, finite=False)
    except InputError:
        if not vector:
            raise
        return _read_vector(text)
    numbers = values if whole else tuple(map(float, values))
    return OptionValues([numbers] if vector else numbers)


def _read_vector(source: str) -> OptionValues:
    from variate._support.labels import column_labels
    from variate_cli.input.shapes.matrix import read_vector

    vector = read_vector(source, ReadOptions())
    choices = OptionValues([tuple(vector.values.tolist())])
    choices.labels = column_labels(vector)
    return choices


def choices_option(name: str, help: str, whole: bool = False, vector: bool = False) -> Any:
    read = parser(partial(read_choices, whole=whole, vector=vector))
    return Option(*flags(name), parser=read, metavar="V" if vector else "X", help=help)


def frozen_law(family: str, given: Given) -> Any:
    """The one law that these options describe."""
    settings = Settings.of(distribution(family), given)
    if settings.varying:
        raise InputError(f"--{settings.varying[0]} takes one value here, not a list or a range")
    return distribution(family)(**settings.combinations()[0])


def law_options(family: str, with_ncp: bool = True) -> FamilyOptions:
    law = distribution(family).frozen
    parameters = [each for each in law.parameters if with_ncp or each.name != "ncp"]
    helps = described_parameters(law)
    defaults = Arguments.of(law.__init__).defaults
    last_number = [each for each in parameters if not each.switch][-1]
    annotations: dict[str, Any] = {}
    for each in parameters:
        help = helps.get(each.name, "")
        if each.switch:
            annotations[each.name] = Annotated[bool | None, Option(f"--{each.name}", help=help)]
            continue
        if each.name in defaults and "default" not in help.lower():
            help += f" Default: {defaults[each.name]:g}."
        if each is last_number:
            help += SEVERAL
        option = choices_option(each.name, help, each.whole, each.vector)
        annotations[each.name] = Annotated[OptionValues | None, option]
    help = "The law in the JSON of stats or sample. An option replaces its own part of that."
    annotations[SAVED] = Annotated[str | None, Option("--from", metavar="FILE", help=help)]
    needed = (each for each in parameters if each.name not in defaults)
    example = " ".join(f"--{each.name} {each.example}" for each in needed)
    return FamilyOptions(annotations, {"{parameters}": example})


Parameters = Annotated[Given, PerFamily(law_options)]
Shapes = Annotated[Given, PerFamily(partial(law_options, with_ncp=False))]
