"""Reading options that were given to a command which read no file."""

from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.framework.bundles import Values
from variate_cli.input import opened
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note

# These are easily taken for output options, and the output would then not be what was asked for.
MEANT_FOR_OUTPUT = {
    "header": "to write no header line, use --bare",
    "delimiter": "to write tabs, use --format tsv",
}


def report_idle_options(values: Values) -> None:
    """`values` holds each option of the command, which has done its reading."""
    if opened.has_any() or not values.keys() >= set(ReadOptions._fields):
        return
    given = [name for name, usual in ReadOptions._field_defaults.items() if values[name] != usual]
    if not given:
        return
    flags = listed(
        [f"`{name}={values[name]}`" if name == "header" else f"`{name}`" for name in given]
    )
    verb = "says" if len(given) == 1 else "say"
    finding = f"{flags} {verb} how an input file is read, but this command reads no file"
    if remedies := [MEANT_FOR_OUTPUT[name] for name in given if name in MEANT_FOR_OUTPUT]:
        raise InputError("; ".join([finding, *remedies]))
    note(f"note: {finding}")
