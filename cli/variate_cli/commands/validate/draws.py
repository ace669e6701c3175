"""`validate draws`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from variate.errors import InputError
from variate_cli.commands.data_sets import PointOptions
from variate_cli.commands.multivariate.matrix_stream import read_beside, rows_beside, with_progress
from variate_cli.commands.multivariate.options import LawOptions
from variate_cli.framework.options import Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.flags import with_flags
from variate_cli.output.results import Validation

if TYPE_CHECKING:
    from variate.validate.draws import DrawsVerdict

LawName = Literal["wishart", "invwishart", "lkj", "matrixbeta", "matrixf", "mvnormal", "mvt"]


def draws(
    source: Annotated[
        str,
        Argument(
            metavar="[DRAWS]",
            show_default=False,
            help="Matrices, or a data table for mvnormal and mvt. Default: standard input.",
        ),
    ] = "-",
    law: Annotated[
        LawName | None,
        Option(
            metavar="NAME",
            help="wishart (the default), invwishart, lkj, matrixbeta, matrixf, mvnormal or mvt.",
        ),
    ] = None,
    inverse: Annotated[bool, Option("--inverse", help="The same as --law invwishart.")] = False,
    *,
    parameters: LawOptions,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The columns of a data table to test.")
    ] = None,
    alpha: Annotated[
        float, Option(metavar="P", help="The most that correct draws may fail by chance.")
    ] = 1e-3,
    threads: Threads = None,
    reading: ReadOptions,
) -> Validation:
    """Test whether matrices or rows are independent draws of a law.

    The law's construction is undone, which turns correct draws into independent normal scores, and
    those are tested. Rounded draws are allowed for. The report names the likely cause of a failure,
    and the smallest fault that this many draws could reveal.

    Example: variate wishart sample --df 6 --dim 3 -n 500 --seed 1 |
      variate validate draws --df 6 --dim 3
    """
    from variate.validate.draws import validate_draws

    if inverse and law not in (None, "wishart", "invwishart"):
        raise InputError(f"--inverse is for the Wishart law, not for --law {law}")
    claimed = parameters.law("invwishart" if inverse else law or "wishart", reading)
    if len(claimed.shape) == 1:
        name, rows = rows_beside(claimed, source, reading, PointOptions(columns))
        verdict = validate_draws(rows, law=claimed, alpha=alpha, threads=threads)
    elif columns:
        raise InputError("--columns is for the data tables of mvnormal and mvt")
    else:
        matrices = read_beside(claimed, source, reading, threads)
        name, labels = matrices.name, matrices.labels
        with with_progress(matrices) as blocks:
            verdict = validate_draws(
                blocks, law=claimed, alpha=alpha, threads=threads, labels=labels
            )
    verdict.cause = verdict.cause and with_flags(verdict.cause)
    fields = {key: getattr(verdict, key) for key in ("p_value", "draws", "cause", "detectable")}
    return Validation(name, verdict.checks, fields, lambda: _conclusions(verdict))


def _conclusions(verdict: "DrawsVerdict") -> Iterator[str]:
    if verdict.cause:
        yield f"Likely cause: {verdict.cause}."
    if verdict.detectable:
        scale, df, shift = verdict.detectable
        fault = f"one score whose mean is off by {_rounded(shift)} standard deviations"
        if scale and df:
            fault = f"a scale off by {_rounded(100 * scale)}% or a df off by {_rounded(df)}"
        yield f"With n = {verdict.draws:,}, these tests would reveal, 99 times in 100, {fault}."
    elif verdict.ok:
        yield "These draws show too little to say how small a fault they could reveal."


def _rounded(value: float) -> str:
    """Two significant digits, and no exponent for hundreds."""
    return f"{float(f'{value:.2g}'):g}"
