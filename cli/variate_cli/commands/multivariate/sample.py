"""`wishart sample` and `invwishart sample`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from typer import Option

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.commands.multivariate.options import AllowSingular, Df, ScaleOptions
from variate_cli.framework.options import Count, Plot, Seed, Start, Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note, note_seed
from variate_cli.output.results import Sample

if TYPE_CHECKING:
    from variate.multivariate.law import Law
    from variate.scale import Labels, Scale

COLUMN_NAMES = {"matrix": "W", "cholesky": "L", "correlation": "Cor", "eigenvalues": "eigenvalue"}
# With less than this between df and p - 1, over one draw in 1e8 has a chi-square below 1e-308.
UNDERFLOW_DF = 0.05

Project = Annotated[
    str | None, Option(metavar="C", help="Draw from the law of C W C'. C has p columns.")
]
Jitter = Annotated[float, Option(metavar="EPS", help="Add EPS to the scale's diagonal.")]


class SampleOptions(NamedTuple):
    """Which draws to make, and what to write of each."""

    n: Count = 1
    seed: Seed = None
    start: Start = 0
    threads: Threads = None
    emit: Annotated[
        Literal["matrix", "cholesky", "correlation", "eigenvalues", "logdet", "trace"],
        Option(
            metavar="WHAT",
            case_sensitive=False,
            help="matrix, cholesky, correlation, eigenvalues, logdet or trace.",
        ),
    ] = "matrix"
    triangle: Annotated[bool, Option("--triangle", help="Write only the lower triangle.")] = False
    plot: Plot = None


def wishart(
    df: Df,
    scale: ScaleOptions,
    sampling: SampleOptions,
    reading: ReadOptions,
    project: Project = None,
    noncentrality: Annotated[
        str | None, Option(metavar="M", help="Make the law noncentral, with mean df S + M.")
    ] = None,
    allow_singular: AllowSingular = False,
    jitter: Jitter = 0.0,
) -> Sample:
    """Draw Wishart matrices, whose mean is df times the scale.

    Example: variate wishart sample --df 5 --scale '2,0.5;0.5,1' -n 3 --seed 1
    """
    from variate.multivariate.law import wishart_law

    matrix = scale.read(reading, allow_singular, jitter)
    shift = None if noncentrality is None else _read_noncentrality(noncentrality, reading, matrix)
    rows, labels = _read_projection(project, reading, matrix)
    law = wishart_law(df, matrix, project=rows, noncentrality=shift, allow_singular=allow_singular)
    return _sample(law, labels, sampling)


def invwishart(
    df: Df,
    scale: ScaleOptions,
    sampling: SampleOptions,
    reading: ReadOptions,
    project: Project = None,
    jitter: Jitter = 0.0,
) -> Sample:
    """Draw inverse Wishart matrices, whose mean is the scale over df - p - 1.

    Example: variate invwishart sample --df 8 --scale '2,0.5;0.5,1' -n 3 --seed 1
    """
    from variate.multivariate.law import invwishart_law

    matrix = scale.read(reading, jitter=jitter)
    rows, labels = _read_projection(project, reading, matrix)
    return _sample(invwishart_law(df, matrix, project=rows), labels, sampling)


def _read_noncentrality(source: str, reading: ReadOptions, scale: "Scale") -> "Scale":
    from variate_cli.input.shapes.matrix import read_matrix

    shift = read_matrix(source, reading).aligned(scale.labels, "the scale")
    return shift._replace(name=f"the noncentrality, {shift.name}").as_scale(allow_singular=True)


def _read_projection(
    source: str | None, reading: ReadOptions, scale: "Scale"
) -> tuple[Array | None, "Labels"]:
    """C with its columns in the scale's order, and the labels of the draws."""
    if source is None:
        return None, scale.labels
    from variate._support.labels import align
    from variate_cli.input.shapes.matrix import read_rectangle

    values, row_labels, column_labels, name = read_rectangle(source, reading)
    if values.shape[1] == 1 < scale.dim:  # One vector of weights, saved as a column.
        values, row_labels, column_labels = values.T, column_labels, row_labels
    order = align(column_labels, name, scale.labels, "the scale")
    return values if order is None else values[:, order], row_labels


def _sample(law: "Law", labels: "Labels", options: SampleOptions) -> Sample:
    from variate._random.streams import Draws
    from variate.multivariate.sampling import sampler
    from variate_cli.output.wishart_view import view

    emit, threads = options.emit, options.threads
    law = law._replace(scale=law.scale.with_labels(labels))
    draws = Draws(sampler(law, emit), options.n, options.seed, options.start)
    square = len(draws.shape) == 2
    if options.triangle and not square:
        raise InputError(f"--triangle needs matrices, not --emit {emit}; leave one of them out")
    note_seed(options.seed, draws.seed)
    if 0 < law.df - (law.scale.rank - 1) < UNDERFLOW_DF and emit != "logdet":
        note(
            "note: with df so near p - 1, many draws are singular once rounded to doubles; "
            "--emit logdet stays exact"
        )
    if options.plot:
        from variate_cli.output.figures.wishart import save_plot

        save_plot(options.plot, law, draws, threads)
    name = COLUMN_NAMES.get(emit, emit)
    fields = {
        "distribution": "invwishart" if law.inverse else "wishart",
        "df": law.df,
        "scale": law.scale.matrix,
        **({"noncentrality": law.noncentrality.matrix} if law.noncentrality else {}),
        "labels": labels,
        "seed": draws.seed,
        **({"start": draws.start} if draws.start else {}),
        **({"emit": emit} if emit != "matrix" else {}),
    }
    return Sample(
        draws,
        threads,
        name,
        fields,
        partial(view, law, emit, name, draws, threads),
        labels if square else None,
        symmetric=emit in ("matrix", "correlation"),
        triangle=options.triangle,
    )
