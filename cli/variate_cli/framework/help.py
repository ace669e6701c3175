"""The layout of help pages: options and commands under headings."""

from collections.abc import Mapping, Sequence
from typing import Any

from variate_cli.framework.options import Output
from variate_cli.input.options import ReadOptions

READING = "Reading options"
WRITING = "Output options"
# A command's own options come first, then those it puts under a `rich_help_panel`, then these.
SHARED_HEADINGS = {
    **dict.fromkeys(ReadOptions._fields, READING),
    **dict.fromkeys((*Output._fields, "plot", "help"), WRITING),
}


def write_options(command: Any, context: Any, formatter: Any) -> None:
    sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
    for parameter in command.get_params(context):
        if record := parameter.get_help_record(context):
            sections.setdefault(_heading(parameter), []).append(record)
    for heading in sorted(sections, key=lambda heading: (heading == WRITING, heading == READING)):
        _write_section(formatter, heading, sections[heading])


def write_commands(group: Any, sections: Mapping[str, Sequence[str]], formatter: Any) -> None:
    width = max(map(len, group.commands))
    room = formatter.width - width - 6
    for heading, names in sections.items():
        rows = [
            (name.ljust(width), group.commands[name].get_short_help_str(room)) for name in names
        ]
        _write_section(formatter, heading, rows)


def _heading(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return "Arguments"
    return parameter.rich_help_panel or SHARED_HEADINGS.get(parameter.name, "Options")


def _write_section(formatter: Any, heading: str, rows: Sequence[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(heading):
            formatter.write_dl(rows)
