"""What every sampler's command does with its finished run."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from variate._support.parallel import ordered_map
from variate._support.wording import counted
from variate.gibbs import Run
from variate.gibbs.parts import RowCounts
from variate_cli.commands.gibbs.options import RunOptions
from variate_cli.output.console import note, note_seed
from variate_cli.output.delivery import Output, deliver
from variate_cli.output.results import (
    ArrayRows,
    Converted,
    Record,
    Report,
    RowBlock,
    Section,
)
from variate_cli.output.summary import screenful, summary_records, summary_table, terminal_size

VALUES_PER_BLOCK = 2**15
MOST_TRACES = 8  # With more variables than this, the figure is a forest plot.

# The sections below the summary, given whether that shows every variable. If not, they are brief.
Details = Callable[[bool], Iterable[Section]]


def run_report(
    run: Run, subject: str, options: RunOptions, output: Output, fields: Record, more: Details
) -> Report:
    """Save the draws and the figure, and give the summary with `fields` and `more` sections."""
    note_seed(options.seed, run.seed)
    schedule = run.schedule
    kind = "independent draw" if run.direct else "draw"
    title = f"{subject}: {counted(schedule.chains, 'chain')} of {counted(schedule.n, kind)}"
    if options.draws:
        save_draws(run, options.draws)
    if options.plot:
        _save_figure(run, title, options.plot)
    note_advice(run)
    aside = options.draws == "-"

    def view() -> Iterator[Section]:
        size = terminal_size(output, sys.stderr if aside else sys.stdout)
        rows, draws = run.summary, None
        if size:
            places = run.chosen or screenful(rows, size, [row.variable for row in run.unconverged])
            rows = rows if run.chosen else [rows[place] for place in places]
            draws = [run.draws[:, :, place] for place in places]
        yield summary_table(rows, title, output, draws)
        if len(rows) < len(run.summary):
            largest = max(run.quantities, key=lambda quantity: quantity.size).name
            yield (
                f"These are {len(rows)} of {len(run.summary):,} variables. Choose others as in "
                f"--variables '{largest}[*]', or see them all with --variables '*'."
            )
        yield from more(len(rows) == len(run.variables))

    records = summary_records(run.summary)
    sizes = {name: getattr(schedule, name) for name in ("seed", "chains", "n", "burn_in", "thin")}
    verdict = {"direct": run.direct, "converged": not run.unconverged}
    return Report(
        {**fields, **sizes, **verdict, "summary": records},
        records=lambda: records,
        view=view,
        ok=not run.unconverged,
        aside=aside,
    )


def subject_of(rows: RowCounts, name: str, lacking: str = "predictor") -> str:
    """The start of the title of a run on the data set `name`. Rows left out get a note."""
    if rows.incomplete:
        note(f"note: missing values in {counted(rows.incomplete, 'row')} are drawn in each sweep")
    if rows.empty:
        note(f"note: left out {counted(rows.empty, 'row')} with no value to model")
    if rows.lacking_predictors:
        note(f"note: left out {counted(rows.lacking_predictors, 'row')} with a missing {lacking}")
    return f"Posterior from {counted(rows.complete + rows.incomplete, 'row')} of {name}"


def note_advice(run: Run) -> None:
    if advice := run.advice:
        note(advice if run.unconverged else f"note: {advice}")


def save_draws(run: Run, path: str) -> None:
    deliver(_draw_rows(run), Output(format="csv" if path == "-" else None, path=path))


def _save_figure(run: Run, title: str, path: str) -> None:
    from variate_cli.output.figures import save_figure
    from variate_cli.output.figures.forest import draw_forest
    from variate_cli.output.figures.traces import draw_traces

    draw = draw_traces if len(run.summary) <= MOST_TRACES else draw_forest
    save_figure(path, partial(draw, run, title))


def _draw_rows(run: Run) -> ArrayRows:
    from variate_cli.output.numbers import Numbers

    columns, total = run.table_columns, run.schedule.chains * run.schedule.n
    step = math.ceil(VALUES_PER_BLOCK / len(columns))

    def block(first: int) -> Numbers:
        return Numbers(*run.table_rows(first, min(first + step, total)))

    def each(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        firsts = range(0, total, step)
        return ordered_map(lambda first: convert(block(first)), firsts, run.schedule.threads)

    return ArrayRows(columns, each, array=run.draws, total=total)
