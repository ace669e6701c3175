"""`sample`, for every matrix or vector law."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from typer import Option

from variate.errors import InputError
from variate_cli.commands.multivariate.options import LawParameters, read_law
from variate_cli.framework.options import Count, Plot, Seed, Start, Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note, note_seed
from variate_cli.output.results import Sample

if TYPE_CHECKING:
    from variate.multivariate._sampling import Emit
    from variate.multivariate.base import MultivariateLaw

# With fewer degrees of freedom than this, over one chi-square in 1e8 is below 1e-308.
UNDERFLOW_DF = 0.05


class SampleOptions(NamedTuple):
    """Which draws to make."""

    n: Count = 1
    seed: Seed = None
    start: Start = 0
    threads: Threads = None
    plot: Plot = None


def matrices(
    family: str,
    parameters: LawParameters,
    sampling: SampleOptions,
    reading: ReadOptions,
    emit: Annotated[
        Literal["matrix", "cholesky", "correlation", "eigenvalues", "logdet", "trace"],
        Option(
            metavar="WHAT",
            case_sensitive=False,
            help="matrix, cholesky, correlation, eigenvalues, logdet or trace.",
        ),
    ] = "matrix",
    triangle: Annotated[bool, Option("--triangle", help="Write only the lower triangle.")] = False,
) -> Sample:
    """Draw {law} matrices.

    A terminal shows up to 10 draws in full, and a summary of more. The summary and the figure
    describe what --emit asks for.

    Example: variate {family} sample {parameters} -n 3 --seed 1
    """
    if triangle and emit not in ("matrix", "cholesky", "correlation"):
        raise InputError(f"--triangle needs matrices, not --emit {emit}; leave one of them out")
    law = read_law(family, parameters, reading)
    if law.least_pivot_df < UNDERFLOW_DF and emit != "logdet":
        note(
            "note: with parameters so near their lower limit, many draws are singular once "
            "rounded to doubles; --emit logdet stays exact"
        )
    symmetric = emit in ("matrix", "correlation")
    return _sample(law, emit, sampling)._replace(symmetric=symmetric, triangle=triangle)


def vectors(
    family: str, parameters: LawParameters, sampling: SampleOptions, reading: ReadOptions
) -> Sample:
    """Draw a data table of {law} rows, with a column for each variable.

    The columns take the labels of the matrix, or else are named V1, V2 and so on. The table can be
    piped into any command that reads data, such as cov or test.

    Example: variate {family} sample {parameters} --mean 10,20 -n 5 --seed 1
    """
    return _sample(read_law(family, parameters, reading), None, sampling)


def _sample(law: "MultivariateLaw", emit: "Emit | None", options: SampleOptions) -> Sample:
    from variate_cli.output.draws_view import Emitted, view

    draws = law.draws(options.n, seed=options.seed, start=options.start, emit=emit)
    emitted = Emitted(law, emit, draws, options.threads)
    note_seed(options.seed, draws.seed)
    if options.plot:
        from variate_cli.output.figures.draws import save_plot

        save_plot(options.plot, emitted)
    fields = {
        "distribution": law.name,
        **{name: getattr(value, "matrix", value) for name, value in law.settings.items()},
        "labels": law.labels,
        "seed": draws.seed,
        **({"start": draws.start} if draws.start else {}),
        **({"emit": emit} if emit not in ("matrix", None) else {}),
    }
    return Sample(
        draws, options.threads, emitted.name, fields, partial(view, emitted), emitted.labels
    )
