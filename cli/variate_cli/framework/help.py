"""The layout of help pages: options and commands under headings."""

from collections.abc import Mapping, Sequence
from typing import Any

from variate_cli.framework.options import READING_HELP, OutputOptions
from variate_cli.input.options import ReadOptions

READING = "Reading options"
WRITING = "Output options"
SHARED_HEADINGS = {
    **dict.fromkeys(ReadOptions._fields, READING),
    **dict.fromkeys((*OutputOptions._fields, "plot", "help"), WRITING),
}

Sections = dict[str, list[tuple[str, str]]]  # Each option and its help, under each heading.


def write_options(command: Any, context: Any, formatter: Any) -> None:
    """A command's own options, then those under a `rich_help_panel`, then the output options."""
    sections = _sections(command, context)
    if sections.pop(READING, None):
        sections["Options"].append((READING_HELP, "List the options for how a file is read."))
    for heading in sorted(sections, key=lambda heading: heading == WRITING):
        _write_section(formatter, heading, sections[heading])


def reading_help(command: Any, context: Any) -> str:
    formatter = context.make_formatter()
    _write_section(formatter, READING, _sections(command, context).get(READING, ()))
    return formatter.getvalue().rstrip() or "This command reads no file."


def _sections(command: Any, context: Any) -> Sections:
    sections: Sections = {"Arguments": [], "Options": []}
    for parameter in command.get_params(context):
        if record := parameter.get_help_record(context):
            sections.setdefault(_heading(parameter), []).append(record)
    return sections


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
