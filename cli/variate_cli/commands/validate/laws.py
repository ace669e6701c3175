"""The option that names a law, and the options of every law's parameters."""

from collections.abc import Mapping
from typing import Annotated, Any

from typer import Option

from variate import univariate
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.commands.univariate.options import Choices, distribution, flags, read_choices
from variate_cli.framework.bundles import FamilyOptions, PerFamily

# What was typed for each parameter. It stays text until the law says what kind of value it is.
Typed = Mapping[str, Any]


def law_option(help: str) -> Any:
    return Option("--law", "--distribution", metavar="NAME", help=help)


ScalarLawName = Annotated[str, law_option(f"One of {', '.join(univariate.LAWS)}.")]


def scalar_parameter_users() -> dict[str, list[str]]:
    """The laws that have each parameter."""
    users: dict[str, list[str]] = {}
    for name in univariate.LAWS:
        for parameter in distribution(name).frozen.parameters:
            users.setdefault(parameter.name, []).append(name)
    return users


def scalar_options() -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, laws in scalar_parameter_users().items():
        help = f"For {listed(laws)}."
        if any(
            each.switch for each in distribution(laws[0]).frozen.parameters if each.name == name
        ):
            options[name] = Annotated[bool | None, Option(*flags(name), help=help)]
        else:
            options[name] = Annotated[str | None, Option(*flags(name), metavar="X", help=help)]
    return options


ScalarParameters = Annotated[Typed, PerFamily(lambda _: FamilyOptions(scalar_options(), {}))]


def scalar_choices(name: str, typed: Typed) -> dict[str, Choices | Any]:
    """What the options give for each of a scalar law's parameters, or None."""
    if name not in univariate.LAWS:
        raise InputError(f"--law must be one of {', '.join(univariate.LAWS)}, not {name}")
    own = {parameter.name: parameter for parameter in distribution(name).frozen.parameters}
    for option, value in typed.items():
        if value is not None and option not in own:
            raise InputError(f"{name} has no parameter {option}, only {listed(list(own))}")
    given = {option: typed.get(option) for option in own}
    for option, value in given.items():
        if isinstance(value, str):
            try:
                given[option] = read_choices(value, own[option].whole, own[option].vector)
            except InputError as error:
                raise InputError(f"--{option}: {error}") from None
    return given
