"""The verbs of the scalar laws that answer for each value: cdf, ppf, interval and the rest."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from variate.errors import InputError
from variate.univariate.base import Parameter
from variate_cli.commands.univariate.grid import VerbCall
from variate_cli.commands.univariate.options import (
    OptionValues,
    Parameters,
    Settings,
    Shapes,
    choices_option,
    distribution,
)
from variate_cli.commands.univariate.values import answer_stream, answer_values
from variate_cli.framework.options import Threads
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import read_sweep
from variate_cli.output.delivery import Output, chosen_format
from variate_cli.output.results import Report, Rows

if TYPE_CHECKING:
    from variate_cli.input.table import InputTable

DEFAULT_LEVEL = 0.95


class Points(NamedTuple):
    """Where the values come from."""

    x: Annotated[
        list[str] | None,
        Argument(
            metavar="[X]...",
            help="The values, or ranges of them such as 0:1:0.1. Default: those on standard input.",
        ),
    ] = None
    input: Annotated[
        str | None,
        Option(
            "--input",
            metavar="FILE",
            help="A table with a column x (or p), and columns named like the options that are "
            "not given. Its rows are copied out with the answers beside them.",
        ),
    ] = None
    threads: Threads = None
    reading: ReadOptions = ReadOptions()

    def values(self) -> list[float]:
        """A list with commas is refused here, since 0,5 may be meant as one number."""
        values: list[float] = []
        for text in self.x or ():
            if "," in text:
                raise InputError(
                    f"{text} is not a number; use a decimal point, and spaces between values"
                )
            values += map(float, read_sweep(text, finite=False))
        return values

    def table(self) -> "InputTable | None":
        if self.input is None:
            return None
        if self.x:
            raise InputError("give the values either as arguments or with --input, not both")
        from variate_cli.input.table import open_table

        return open_table(self.input, self.reading)


def _answer(call: VerbCall, points: Points, table: "InputTable | None" = None) -> Rows:
    if table := table or points.table():
        from variate_cli.commands.univariate.rows import answer_table

        return answer_table(call, table, points.threads)
    if points.x:
        return answer_values(call, points.values(), points.threads)
    return answer_stream(call, points.reading, points.threads)


def _verb(verb: str, argument: str, summary: str) -> Callable[..., Rows]:
    subject = "Give the logarithm, which never underflows."
    if argument == "p":
        subject = "The values are log probabilities."

    def command(
        family: str,
        parameters: Parameters,
        log: Annotated[bool, Option("--log", help=subject)] = False,
        *,
        points: Points,
    ) -> Rows:
        law = distribution(family)
        function = partial(getattr(law, verb), log=log)
        name = f"log{verb}" if log and argument == "x" else verb
        call = VerbCall(function, argument, Settings.of(law, parameters), (name,))
        if argument == "p":
            call = call._replace(domain=(-math.inf, 0) if log else (0, 1))
        return _answer(call, points)

    command.__doc__ = f"{summary}\n\nExample: variate {{family}} {verb} 0.25 0.5 {{parameters}}"
    return command


cdf = _verb("cdf", "x", "The probability of a value up to X.")
sf = _verb("sf", "x", "The probability of a value above X.")
pdf = _verb("pdf", "x", "The density at X.")
ppf = _verb("ppf", "p", "The quantile: where the cdf is X.")
isf = _verb("isf", "p", "The upper quantile: where the sf is X.")


def ncp(
    family: str,
    shapes: Shapes,
    p: Annotated[OptionValues | None, choices_option("p", "The cdf's value.")] = None,
    sf: Annotated[
        OptionValues | None, choices_option("sf", "The upper tail's value, in place of --p.")
    ] = None,
    *,
    points: Points,
) -> Rows:
    """The noncentrality at which the cdf at X is --p, or the upper tail is --sf.

    Example: variate {family} ncp 0.9 {parameters} --p 0.01
    """
    table = points.table()
    if table and not (p or sf):
        is_upper = table.find("p") is None and table.find("sf") is not None
    elif bool(p) == bool(sf):
        raise InputError("give either --p, for the cdf at X, or --sf, for the upper tail")
    else:
        is_upper = bool(sf)
    law, name = distribution(family), "sf" if is_upper else "p"
    settings = Settings.of(law, {**shapes, name: p or sf}, _probability(name))
    return _answer(VerbCall(law.ncp, "x", settings, ("ncp",)), points, table)


def _probability(name: str) -> Parameter:
    return Parameter(name, 0, 1, ends="()")


def interval(
    family: str,
    shapes: Shapes,
    level: Annotated[
        OptionValues | None,
        choices_option("level", f"The confidence level. Default: {DEFAULT_LEVEL}."),
    ] = None,
    *,
    points: Points,
    output: Output,
) -> Report | Rows:
    """A confidence interval for the noncentrality, having observed X.

    Example: variate {family} interval 0.9 {parameters}
    """
    law = distribution(family)
    settings = Settings.of(
        law, {**shapes, "level": level}, _probability("level"), level=DEFAULT_LEVEL
    )
    call = VerbCall(law.interval, "x", settings, ("lower", "upper"))
    values = points.values()
    is_one_answer = len(values) == 1 and points.input is None and not settings.varying
    if is_one_answer and chosen_format(output) == "json":  # An object, as `stats` and `power` give.
        return Report(law.interval(*values, **settings.combinations()[0])._asdict())
    return _answer(call, points)
