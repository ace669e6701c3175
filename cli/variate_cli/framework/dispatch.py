"""From a name on the command line to a typer command, built only when it is asked for."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, get_args

import typer
from typer.core import TyperCommand, TyperGroup

from variate_cli.framework.bundles import flatten
from variate_cli.framework.idle_options import report_idle_options
from variate_cli.framework.options import READING_HELP, OutputOptions
from variate_cli.framework.words import rearranged, value_options
from variate_cli.output.delivery import Output, check_format, deliver
from variate_cli.output.flags import use_flags

SIMILAR = 0.75  # From this ratio of difflib's on, a word is taken for a mistyped verb.


class CommandGroup(NamedTuple):
    """A group of commands. Each verb maps to "module:function" in the group's package."""

    help: str
    verbs: Mapping[str, str]
    default: str | None = None  # The verb meant when the first word names none.


Commands = Mapping[str, CommandGroup | str]  # What each package of `variate_cli.commands` lists.


class _OnDemand(Mapping[str, Any]):
    def __init__(self, entries: Mapping[str, Any], build: Callable[[str, Any], Any]) -> None:
        self._entries, self._build = entries, build

    def __getitem__(self, name: str) -> Any:
        return self._build(name, self._entries[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class _FamilyGroup(TyperGroup):
    def __init__(self, package: str, name: str, family: CommandGroup) -> None:
        example = f"Example: variate {name} {next(iter(family.verbs), None)} --help"
        super().__init__(
            name=name, help=family.help, epilog=example, no_args_is_help=True, rich_markup_mode=None
        )
        self.commands = _OnDemand(family.verbs, partial(_command, package, name))  # type: ignore[assignment]
        self.family = family

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if self.family.default and args and not self._is_meant_as_verb(args[0], ctx):
            args = [self.family.default, *args]
        return super().parse_args(ctx, args)

    def _is_meant_as_verb(self, word: str, ctx: Any) -> bool:
        """A mistyped verb counts, unless a file has that name. typer then suggests the verb."""
        if word in self.family.verbs or word in ctx.help_option_names:
            return True
        if not word.isalpha() or os.path.lexists(word):
            return False
        from difflib import get_close_matches

        return bool(get_close_matches(word.lower(), self.family.verbs, cutoff=SIMILAR))


class _Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        from variate_cli.framework.help import write_options

        write_options(self, ctx, formatter)

    def invoke(self, ctx: Any) -> Any:
        """An option is known by its own spelling, and failing that by its parameter's name."""
        flags = [(p.name, flag) for p in self.params for flag in p.opts if flag.startswith("-")]
        by_name = {str(name): flag for name, flag in reversed(flags)}
        use_flags(by_name | {flag.lstrip("-").lower().replace("-", "_"): flag for _, flag in flags})
        return super().invoke(ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        parameters = inspect.signature(self.callback).parameters  # type: ignore[arg-type]
        annotations = {name: parameter.annotation for name, parameter in parameters.items()}
        words = rearranged(args, value_options(self.params, annotations))
        if READING_HELP in words[: words.index("--") if "--" in words else None]:
            from variate_cli.framework.help import reading_help

            typer.echo(reading_help(self, ctx))
            raise typer.Exit
        return super().parse_args(ctx, words)


class _Homes(Mapping[str, str]):
    """The package of each command. A lookup imports packages only until it finds the name."""

    def __init__(self, packages: Sequence[str]) -> None:
        self._packages = packages

    def __getitem__(self, name: str) -> str:
        for package in sorted(self._packages, key=lambda package: package != name):
            if name in _commands_of(package):
                return package
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for package in self._packages for name in _commands_of(package))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _commands_of(package: str) -> Commands:
    commands: Commands = import_module(f"variate_cli.commands.{package}").COMMANDS
    return commands


def lazy_root(sections: Mapping[str, Sequence[str]]) -> type[TyperGroup]:
    """The top command, from the packages that stand under each heading of its help."""
    homes = _Homes([package for packages in sections.values() for package in packages])

    def build(name: str, package: str) -> Any:
        entry = _commands_of(package)[name]
        if isinstance(entry, CommandGroup):
            return _FamilyGroup(package, name, entry)
        return _command(package, name, name, entry)

    class Root(TyperGroup):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings)
            self.commands = _OnDemand(homes, build)  # type: ignore[assignment]

        def format_commands(self, ctx: Any, formatter: Any) -> None:
            from variate_cli.framework.help import write_commands

            names = {heading: list(_Homes(packages)) for heading, packages in sections.items()}
            write_commands(self, names, formatter)

    return Root


def _command(package: str, family: str, verb: str, location: str) -> Any:
    module, name = location.split(":")
    function = getattr(import_module(f"variate_cli.commands.{package}.{module}"), name)
    signature = inspect.signature(function)
    kinds = get_args(signature.return_annotation) or (signature.return_annotation,)
    arguments = flatten(signature, family, always={"output": OutputOptions})

    def run(**values: Any) -> None:
        gathered = arguments.gather(values)
        output = gathered["output"] = Output(*gathered["output"])
        check_format(output, kinds)
        result = function(**{name: gathered[name] for name in signature.parameters})
        report_idle_options(values)
        deliver(result, output)
        if not getattr(result, "ok", True):
            raise typer.Exit(getattr(result, "failure_status", 1))

    run.__signature__ = arguments.signature  # type: ignore[attr-defined]
    text = (inspect.getdoc(function) or "").replace("{family}", family)
    for placeholder, words in arguments.placeholders.items():
        text = text.replace(placeholder, words)
    description, _, example = text.rpartition("\n\nExample:")
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    # A paragraph that starts with \b is printed as it stands, not refilled.
    single.command(
        verb,
        cls=_Command,
        help=description.replace("\n\n  ", "\n\n\b\n  "),
        epilog=f"\b\nExample:{example}",
    )(run)
    return typer.main.get_command(single)
