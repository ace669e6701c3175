"""The option that names a law, and the options of every law's parameters."""

from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from typing import Annotated, Any, get_args

from typer import BadParameter, Option

from variate import multivariate, univariate
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.commands.univariate import options as scalar
from variate_cli.framework.bundles import FamilyOptions, PerFamily
from variate_cli.input.options import ReadOptions

ALL_LAWS = (*multivariate.LAWS, *univariate.LAWS)
MOST_USERS = 4  # Laws that the help of a parameter names.

# What was typed for each parameter. It stays text until the law says what kind of value it is.
Typed = Mapping[str, Any]


def law_option(help: str) -> Any:
    return Option("--law", "--distribution", metavar="NAME", help=help)


def _options_of(law: str) -> Mapping[str, Any]:
    """The annotation of each option that the law's own commands have."""
    if law in univariate.LAWS:
        return scalar.law_options(law).annotations
    from variate_cli.commands.multivariate.options import law_options

    return law_options(law)


def _joined_options(laws: Iterable[str]) -> FamilyOptions:
    users: dict[str, dict[str, Any]] = {}
    for law in laws:
        for name, annotation in _options_of(law).items():
            users.setdefault(name, {})[law] = annotation
    annotations: dict[str, Any] = {}
    for name, own in users.items():
        kind, option = get_args(next(iter(own.values())))
        option = copy(option)
        option.parser, option.help = None, f"As in {listed(list(own), MOST_USERS)}."
        annotations[name] = Annotated[(bool if bool in get_args(kind) else str) | None, option]
    return FamilyOptions(annotations, {})


ScalarLawName = Annotated[str, law_option(f"One of {', '.join(univariate.LAWS)}.")]
ScalarParameters = Annotated[Typed, PerFamily(lambda _: _joined_options(univariate.LAWS))]
AnyParameters = Annotated[Typed, PerFamily(lambda _: _joined_options(ALL_LAWS))]


def scalar_parameters(law: str, typed: Typed) -> dict[str, Any]:
    """What the options give for each of a scalar law's parameters, or None."""
    return _parsed(_known(law, univariate.LAWS), typed)


def named_law(law: str, typed: Typed, reading: ReadOptions) -> Any:
    """Any law, frozen at the parameters that the options give."""
    given = _parsed(_known(law, ALL_LAWS), typed)
    if law in univariate.LAWS:
        return scalar.frozen_law(law, given)
    from variate_cli.commands.multivariate.options import read_law

    return read_law(law, given, reading)


def _known(law: str, laws: Collection[str]) -> str:
    if law not in laws:
        raise InputError(f"--law must be one of {', '.join(laws)}, not {law}")
    return law


def _parsed(law: str, typed: Typed) -> dict[str, Any]:
    """Each option's value as the law's own commands would have read it."""
    own = _options_of(law)
    if foreign := [name for name, value in typed.items() if value is not None and name not in own]:
        flags = [_flag(name) for name in own]
        raise InputError(f"{law} has no parameter {_flag(foreign[0])}, only {listed(flags, 12)}")
    given = {name: typed[name] for name in own}
    for name, text in given.items():
        if isinstance(text, str):
            try:
                given[name] = _parser(own[name])(text)
            except BadParameter as error:
                raise InputError(f"{_flag(name)}: {error.message}") from None
            except ValueError:
                raise InputError(f"{_flag(name)}: {text!r} is not a number") from None
    return given


def _parser(annotation: Any) -> Callable[[str], Any]:
    kind, option = get_args(annotation)
    return option.parser or (float if float in get_args(kind) else str)


def _flag(name: str) -> str:
    """The first spelling of the option, in whichever law has it."""
    annotation = next(options[name] for law in ALL_LAWS if name in (options := _options_of(law)))
    spelling = get_args(annotation)[1].default  # Within `Annotated`, typer keeps it here.
    return spelling if isinstance(spelling, str) else "--" + name.replace("_", "-")
