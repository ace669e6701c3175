"""Every public name and every command, for the reference pages and for the tests of the docs."""

from collections.abc import Iterator
from pkgutil import resolve_name
from types import ModuleType

import typer

import variate
from variate_cli.app import app

LAWS = (*variate.univariate.LAWS, *variate.multivariate.LAWS)
SUBJECTS = ("inference", "inference.effects", "risk", "gibbs", "diagnostics", "power", "scale")
VALIDATORS = tuple(f"validate.{name}" for name in variate.validate.__all__)
MODULES = tuple(f"variate.{name}" for name in (*LAWS, *SUBJECTS, *VALIDATORS, "errors"))


def public_names(module_name: str) -> dict[str, object]:
    """The functions and classes that a module lists, or else those that it defines."""
    module = resolve_name(module_name)
    defined = (n for n, v in vars(module).items() if getattr(v, "__module__", "") == module_name)
    names = getattr(module, "__all__", [name for name in defined if not name.startswith("_")])
    members = {name: getattr(module, name) for name in names}
    return {
        name: member
        for name, member in members.items()
        if callable(member) and not isinstance(member, ModuleType) and not _is_alias(member)
    }


def commands(command: object = None, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The words of each command, such as ("wishart", "sample")."""
    command = command or typer.main.get_command(app)
    if not hasattr(command, "commands"):
        yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


def help_text(path: tuple[str, ...]) -> str:
    from typer.testing import CliRunner

    return CliRunner().invoke(app, [*path, "-h"], prog_name="variate", terminal_width=96).output


def _is_alias(member: object) -> bool:
    return type(member).__module__ in ("typing", "types", "collections.abc")
