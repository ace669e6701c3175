"""`sample`, for every matrix or vector law."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate.features import FEATURES, feature_names
from variate_cli.commands.multivariate.grid import LawGrid
from variate_cli.commands.multivariate.options import GridParameters
from variate_cli.commands.summary_options import DrawCount, SummaryOptions
from variate_cli.framework.options import Plot, Seed, Start, Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note, note_seed
from variate_cli.output.results import Report, Sample

if TYPE_CHECKING:
    from numpy.random import Generator

    from variate._random.streams import Sampler
    from variate_cli.output.draws_view import Emitted

# With fewer degrees of freedom than this, over one chi-square in 1e8 is below 1e-308.
UNDERFLOW_DF = 0.05

Features = tuple[str, ...] | None  # None for a law of vectors.


class SampleOptions(NamedTuple):
    """Which draws to make."""

    n: DrawCount = None
    seed: Seed = None
    start: Start = 0
    threads: Threads = None
    plot: Plot = None


def matrices(
    family: str,
    parameters: GridParameters,
    sampling: SampleOptions,
    summarising: SummaryOptions,
    reading: ReadOptions,
    emit: Annotated[
        str, Option(metavar="A,B", help=f"One or more of {', '.join(FEATURES)}.")
    ] = "matrix",
    triangle: Annotated[bool, Option("--triangle", help="Write only the lower triangle.")] = False,
) -> Sample | Report:
    """Draw {law} matrices.

    A terminal shows up to 10 draws in full, and a summary of more. The summary and the figure
    describe what --emit asks for. With --summary, a number may be a list (5,10) or a range (5:9:2).

    Example: variate {family} sample {parameters} -n 3 --seed 1
    """
    features = feature_names(emit)
    if triangle and all(FEATURES[name].axes < 2 for name in features):
        raise InputError(f"--triangle needs matrices, not --emit {emit}; leave one of them out")
    if sampling.plot and len(features) > 1:
        raise InputError(f"--plot draws one feature, not --emit {emit}")
    grid = LawGrid(family, parameters, reading)
    if summarising.is_wanted:
        return _summary(grid, features, sampling, summarising)
    return _sample(grid, features, sampling, triangle)


def vectors(
    family: str,
    parameters: GridParameters,
    sampling: SampleOptions,
    summarising: SummaryOptions,
    reading: ReadOptions,
) -> Sample | Report:
    """Draw a data table of {law} rows, with a column for each variable.

    The columns take the labels of the matrix, or else are named V1, V2 and so on. The table can be
    piped into any command that reads data, such as cov or test.

    Example: variate {family} sample {parameters} --mean 10,20 -n 5 --seed 1
    """
    grid = LawGrid(family, parameters, reading)
    if summarising.is_wanted:
        return _summary(grid, None, sampling, summarising)
    return _sample(grid, None, sampling, triangle=False)


def _sample(grid: LawGrid, features: Features, options: SampleOptions, triangle: bool) -> Sample:
    from variate_cli.output.draws_view import view

    law = grid.only_law("add --summary to compare the laws, or draw from one at a time")
    emitted = _emitted(law, features, options, 1 if options.n is None else options.n)
    draws, fields = emitted.draws, _fields(grid, law, features, emitted.draws.seed, options.start)
    _note_underflow(law, features)
    note_seed(options.seed, draws.seed)
    table = Sample(draws, options.threads, "", fields, partial(view, emitted))
    if features is None:
        return table._replace(labels=emitted.variables)
    if len(features) > 1:
        return _side_by_side(table, emitted, triangle)
    feature = FEATURES[features[0]]
    return table._replace(
        name=feature.prefix,
        labels=law.labels if feature.is_labelled else None,
        symmetric=feature.axes == 2 and feature.is_symmetric and not law.complex,
        triangle=triangle,
    )


def _emitted(law: Any, features: Features, options: SampleOptions, count: int) -> "Emitted":
    """The stream. Its figure is saved, if one is wanted."""
    from variate_cli.output.draws_view import Emitted

    draws = law.draws(count, seed=options.seed, start=options.start, emit=features)
    emitted = Emitted(law, features, draws, options.threads)
    if options.plot:
        from variate_cli.output.figures.draws import save_plot

        save_plot(options.plot, emitted)
    return emitted


def _side_by_side(table: Sample, emitted: "Emitted", triangle: bool) -> Sample:
    """Several features make a data table."""
    from variate._random.streams import Draws

    every = list(emitted.columns.every())
    kept = [column for column in every if not (triangle and column.is_above_diagonal)]
    names, draws = [column.name for column in kept], emitted.draws
    if len(kept) < len(every):
        fill = partial(_fill_columns, draws.sampler, [column.place for column in kept])
        sampler = draws.sampler._replace(fill=fill, shape=(len(kept),), shared_fill=None)
        draws = Draws(sampler, draws.count, draws.seed, draws.start)
    return table._replace(draws=draws, labels=names, fields={**table.fields, "columns": names})


def _fill_columns(sampler: "Sampler", places: list[int], rng: "Generator", out: Array) -> None:
    import numpy as np

    whole = np.empty((len(out), *sampler.shape))
    sampler.fill(rng, whole)
    whole.take(places, axis=1, out=out)


def _summary(
    grid: LawGrid, features: Features, options: SampleOptions, summarising: SummaryOptions
) -> Report:
    """Every law of a grid takes the same seed, so its rows are those that it would have alone."""
    from variate._random.streams import resolve_seed
    from variate_cli.output.draws_summary import summary_report
    from variate_cli.output.draws_view import described, moments_notes

    count, seed = summarising.draw_count(options.n), resolve_seed(options.seed)
    if options.plot:
        _emitted(
            grid.only_law("--plot draws one law"), features, options._replace(seed=seed), count
        )
    found = grid.answer(
        lambda law: law.summary(
            count,
            quantiles=summarising.quantiles,
            emit=features,
            seed=seed,
            start=options.start,
            threads=options.threads,
        )
    )
    note_seed(options.seed, seed)
    law = found.first_law
    fields = _fields(grid, law, features, seed, options.start) | {"n": count}
    title = f"{count:,} draws: {described(law, grid.varying)}"
    notes = {text for each in filter(None, found.laws) for text in moments_notes(each, features)}
    return summary_report(fields, found.rows(["variable"]), title, list(notes), found.ok)


def _fields(grid: LawGrid, law: Any, features: Features, seed: int, start: int) -> dict[str, Any]:
    fields = {"distribution": law.name, **grid.fields(law), "labels": law.labels, "seed": seed}
    if start:
        fields["start"] = start
    if features not in (None, ("matrix",)):
        fields["emit"] = ",".join(features or ())
    return fields


def _note_underflow(law: Any, features: Features) -> None:
    if features and features != ("logdet",) and law.least_pivot_df < UNDERFLOW_DF:
        note(
            "note: with parameters so near their lower limit, many draws are singular once "
            "rounded to doubles; --emit logdet stays exact"
        )
