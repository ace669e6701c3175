"""`validate draws`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.commands.data_sets import opened
from variate_cli.commands.validate.laws import ALL_LAWS, AnyParameters, law_option, named_law
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.flags import with_flags
from variate_cli.output.results import Validation

if TYPE_CHECKING:
    from variate.validate.draws import DrawsVerdict
    from variate_cli.input.shapes.draws import Matrices

DEFAULT_LAW, INVERSE_LAW = "wishart", "invwishart"


def draws(
    source: Annotated[
        str,
        Argument(
            metavar="[DRAWS]",
            show_default=False,
            help="Matrices, rows of data, or a column of numbers. Default: standard input.",
        ),
    ] = "-",
    law: Annotated[
        str | None, law_option(f"One of {', '.join(ALL_LAWS)}. Default: {DEFAULT_LAW}.")
    ] = None,
    inverse: Annotated[bool, Option("--inverse", help="The same as --law invwishart.")] = False,
    *,
    parameters: AnyParameters,
    emit: Annotated[
        Literal["matrix", "cholesky"],
        Option(metavar="WHAT", help="cholesky if the draws are lower Cholesky factors."),
    ] = "matrix",
    min_draws: Annotated[
        int, count_option("--min-draws", help="Fail a stream that has fewer draws.")
    ] = 0,
    variable: Annotated[
        str | None, Option(metavar="NAME", help="Which matrix to take from a file of several.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The columns of a data table to test.")
    ] = None,
    alpha: Annotated[
        float, Option(metavar="P", help="The most that correct draws may fail by chance.")
    ] = 1e-3,
    threads: Threads = None,
    reading: ReadOptions,
) -> Validation:
    """Test whether matrices, rows or numbers are independent draws of a law.

    The law's construction is undone, which turns correct draws into independent normal scores, and
    those are tested. Rounded draws are allowed for. The report names the likely cause of a failure,
    and the smallest fault that this many draws could reveal.

    Example: variate wishart sample --df 6 --dim 3 -n 500 --seed 1 |
      variate validate draws --df 6 --dim 3
    """
    from variate.validate.draws import validate_draws
    from variate_cli.input.source import EmptyInput

    if inverse and law not in (None, DEFAULT_LAW, INVERSE_LAW):
        raise InputError(f"--inverse is for the Wishart law, not for --law {law}")
    claimed = named_law(INVERSE_LAW if inverse else law or DEFAULT_LAW, parameters, reading)
    if columns and len(claimed.shape) == 2:
        raise InputError("--columns is for a data table; --variable picks one of its matrices")
    judge = partial(
        validate_draws, law=claimed, emit=emit, min_draws=min_draws, alpha=alpha, threads=threads
    )
    try:
        if len(claimed.shape) == 2:
            matrices = _matrices(claimed, source, reading, variable, emit == "cholesky", threads)
            name, verdict = matrices.name, judge(iter(matrices), labels=matrices.labels)
        else:
            with opened(source, reading) as table:
                blocks, labels = _rows(claimed, table, columns or variable)
                name, verdict = table.name, judge(blocks, labels=labels)
    except EmptyInput:
        if not min_draws:
            raise
        name, verdict = "standard input" if source == "-" else source, judge(iter(()))
    verdict.cause = verdict.cause and with_flags(verdict.cause)
    fields = {key: getattr(verdict, key) for key in ("p_value", "draws", "cause", "detectable")}
    return Validation(name, verdict.checks, fields, lambda: _conclusions(verdict))


def _matrices(
    law: Any,
    source: str,
    reading: ReadOptions,
    variable: str | None,
    are_factors: bool,
    threads: int | None,
) -> "Matrices":
    from variate._support.labels import align
    from variate_cli.input.shapes.draws import read_matrices

    matrices = read_matrices(
        source,
        reading,
        threads,
        variable=variable,
        are_factors=are_factors,
        allow_complex=True,
        allow_non_finite=True,
    )
    if matrices.dim != law.dim:
        raise InputError(
            f"{matrices.name} holds {matrices.dim} x {matrices.dim} matrices, "
            f"but those of the law are {law.dim} x {law.dim}"
        )
    align(matrices.labels, matrices.name, law.labels, "the scale")  # Names the file in an error.
    return matrices


def _rows(law: Any, table: Any, columns: str | None) -> tuple[Iterator[Any], Any]:
    """The blocks of a data table, and the names of its variables."""
    from variate._support.labels import align
    from variate.tables import observation_blocks

    data = observation_blocks(table, columns=columns, as_drawn=True)
    (dim,) = law.shape or (1,)
    if not law.shape and len(data.labels) > 1 and not columns:
        first = next(data.blocks)
        if len(first) == 1 and next(data.blocks, None) is None:  # One line, or a JSON list.
            return iter(first), None
    if len(data.labels) != dim:
        raise InputError(
            f"{table.name} has {counted(len(data.labels), 'column')} of measurements, but the law "
            f"has {counted(dim, 'variable')}; choose them with --columns"
        )
    align(data.labels, table.name, getattr(law, "labels", None), "the law")
    return data.blocks, tuple(data.labels)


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
