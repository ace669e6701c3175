"""`cdf`, `outside` and `ppf` of the vector laws: the probabilities of boxes."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from variate_cli.commands.data_sets import PointOptions
from variate_cli.commands.multivariate.matrix_stream import blamed_on
from variate_cli.commands.multivariate.options import LawParameters, read_law
from variate_cli.framework.options import Threads, parser
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import read_sweep
from variate_cli.output.results import Rows

Tolerance = Annotated[
    float, Option(metavar="R", help="The error allowed, as a share of the smaller tail.")
]


class BoxOptions(NamedTuple):
    upper: Annotated[
        str,
        Argument(
            metavar="[UPPER]",
            show_default=False,
            help="Upper limits such as 1,2,inf, one for all, or a table with a row for each box. "
            "Default: standard input.",
        ),
    ] = "-"
    lower: Annotated[
        str | None, Option(metavar="V", help="Lower limits, likewise. Default: none.")
    ] = None
    log: Annotated[bool, Option("--log", help="Give the logarithm.")] = False
    rtol: Tolerance = 1e-3
    threads: Threads = None


def cdf(
    family: str,
    box: BoxOptions,
    parameters: LawParameters,
    choice: PointOptions,
    reading: ReadOptions,
) -> Rows:
    """The probability that every variable lies within its limits.

    Up to three variables it is exact. With more it has an error, and only the digits that hold.

    Example: variate {family} cdf 1,2 --lower -1 {parameters}
    """
    return _probabilities("cdf", read_law(family, parameters, reading), box, choice, reading)


def outside(
    family: str,
    box: BoxOptions,
    parameters: LawParameters,
    choice: PointOptions,
    reading: ReadOptions,
) -> Rows:
    """The probability that any variable lies outside its limits.

    That is 1 less the cdf, with digits of its own however small it is.

    Example: variate {family} outside 9 --lower -9 {parameters}
    """
    return _probabilities("outside", read_law(family, parameters, reading), box, choice, reading)


def ppf(
    family: str,
    levels: Annotated[
        list[str] | None,
        Argument(metavar="[P]...", show_default=False, help="Default: standard input."),
    ] = None,
    tails: Annotated[
        str,
        Option(
            parser=parser(str.lower),
            metavar="WHICH",
            autocompletion=lambda: ["lower", "both"],
            help="lower for all below x, or both for all within ±x.",
        ),
    ] = "lower",
    rtol: Tolerance = 1e-3,
    threads: Threads = None,
    *,
    parameters: LawParameters,
    reading: ReadOptions,
) -> Rows:
    """The x for which all the variables are below x, or within ±x, with probability P.

    Example: variate {family} ppf 0.95 --tails both {parameters}
    """
    import numpy as np

    from variate_cli.input.shapes.values import read_values
    from variate_cli.output.estimates import Estimates, estimate_rows

    law = read_law(family, parameters, reading)
    batches: Any = [[value for word in levels or () for value in read_sweep(word)]]
    if not levels:
        batches = (batch.values for batch in read_values("-", reading))

    def estimates() -> Iterator[Estimates]:
        for batch in batches:
            p = np.array(batch, float)
            found = law.box_quantile(p, tails=tails, rtol=rtol, threads=threads)
            yield Estimates(found.x, found.error, found.is_sampled, (p,))

    return estimate_rows(["p", "ppf"], estimates())


def _probabilities(
    verb: str, law: Any, box: BoxOptions, choice: PointOptions, reading: ReadOptions
) -> Rows:
    from variate_cli.commands.multivariate.box_limits import read_boxes
    from variate_cli.output.estimates import Estimates, estimate_rows

    name, boxes = read_boxes(law, box.upper, box.lower, reading, choice)
    column = f"log{verb}" if box.log else verb

    def estimates() -> Iterator[Estimates]:
        start = 0
        for lower, upper in boxes:
            with blamed_on(name, "box", start):
                found = law.box(upper, lower=lower, rtol=box.rtol, threads=box.threads)
            yield Estimates(getattr(found, column), found.error_of(column), found.is_sampled)
            start += len(upper)

    return estimate_rows([column], estimates())
