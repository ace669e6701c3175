"""Options that several commands share, declared once.

A command's parameter whose type is a NamedTuple stands for one option per field, and receives
them as that tuple. A parameter named `family` receives the name of the command's group.
"""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, NamedTuple

Values = Mapping[str, Any]


class FamilyOptions(NamedTuple):
    """Options that differ between families, and the words that differ in their help."""

    annotations: Values
    placeholders: Mapping[str, str]


class PerFamily(NamedTuple):
    """Marks an `Annotated[dict, ...]` parameter that receives a family's own optional options."""

    options: Callable[[str], FamilyOptions]


class FlatArguments(NamedTuple):
    signature: Signature  # Flat, as typer needs it.
    gather: Callable[[Values], dict[str, Any]]  # From typer's values to the command's arguments.
    placeholders: Mapping[str, str]


def flatten(signature: Signature, family: str, always: Values) -> FlatArguments:
    """Expand the bundles in `signature`, and those of `always` that it does not name itself."""
    flat: list[Parameter] = []
    placeholders: dict[str, str] = {}

    def declare(name: str, annotation: Any, default: Any) -> Callable[[Values], Any]:
        if name == "family":
            return lambda _: family
        if hasattr(annotation, "_fields") and isinstance(annotation, type):
            defaults = annotation._field_defaults  # type: ignore[attr-defined]
            gather = declare_all(annotation.__annotations__, defaults)
            return lambda values: annotation(**gather(values))
        marker = getattr(annotation, "__metadata__", (None,))[0]
        if isinstance(marker, PerFamily):
            own = marker.options(family)
            placeholders.update(own.placeholders)
            return declare_all(own.annotations, dict.fromkeys(own.annotations))
        flat.append(Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default))
        return lambda values: values[name]

    def declare_all(annotations: Values, defaults: Values) -> Callable[[Values], dict[str, Any]]:
        getters = {
            name: declare(name, annotation, defaults.get(name, Parameter.empty))
            for name, annotation in annotations.items()
        }
        return lambda values: {name: get(values) for name, get in getters.items()}

    parameters = signature.parameters.values()
    gather = declare_all(
        {**{parameter.name: parameter.annotation for parameter in parameters}, **always},
        {parameter.name: parameter.default for parameter in parameters},
    )
    return FlatArguments(Signature(flat), gather, placeholders)
