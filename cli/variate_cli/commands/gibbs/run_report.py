"""What every sampler's command does with its finished run."""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial

from variate._support.parallel import ordered_map
from variate._support.wording import counted
from variate.gibbs import INTERCEPT, Posterior, Prior, Run
from variate_cli.commands.gibbs.options import RunOptions
from variate_cli.framework.options import Output
from variate_cli.output.console import note, note_seed
from variate_cli.output.delivery import deliver
from variate_cli.output.results import (
    ArrayRows,
    Converted,
    Record,
    Report,
    RowBlock,
    Section,
    Table,
    View,
    matrix_table,
)
from variate_cli.output.summary import summary_records, summary_table

VALUES_PER_BLOCK = 2**15
MOST_COEFFICIENTS_SHOWN = 30


def run_report(
    run: Run, subject: str, options: RunOptions, output: Output, fields: Record, more: View
) -> Report:
    """Save the draws and the figure, and give the summary with `fields` and `more` sections."""
    note_seed(options.seed, run.seed)
    schedule = run.schedule
    kind = "independent draw" if run.direct else "draw"
    title = f"{subject}: {counted(schedule.chains, 'chain')} of {counted(schedule.n, kind)}"
    if options.draws:
        save_draws(run, options.draws)
    if options.plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.run import draw_run

        save_figure(options.plot, partial(draw_run, run, title))
    note_advice(run)
    aside = options.draws == "-"

    def view() -> Iterator[Section]:
        stream = sys.stderr if aside else sys.stdout
        yield summary_table(
            run.summary,
            run.draws if run.chosen is None else run.draws[:, :, run.chosen],
            title,
            output,
            stream,
        )
        yield from more()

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


def posterior_report(
    run: Posterior,
    name: str,
    options: RunOptions,
    output: Output,
    fields: Record | None = None,
    more: View = tuple,
) -> Report:
    """The report of a run on the data set called `name`, which adds the prior."""
    _note_rows(run)
    prior = {field: getattr(run.prior, field) for field in Prior._fields}
    fields = {"prior": prior, "columns": run.responses, "rows": run.rows, **(fields or {})}

    def sections() -> Iterator[Section]:
        if run.direct:
            drawn = any("q50" not in row.exact for row in run.summary)
            but = ", except for Cor and for the quantiles off Sigma's diagonal" if drawn else ""
            yield f"Means, sds and quantiles are exact, from the closed form{but}."
        yield from more()
        yield from _prior_sections(run)

    subject = f"Posterior from {counted(run.rows.complete + run.rows.incomplete, 'row')} of {name}"
    return run_report(run, subject, options, output, fields, sections)


def _prior_sections(run: Posterior) -> Iterator[Section]:
    prior = run.prior
    subject = "mu" if run.predictors == (INTERCEPT,) else "B"
    on_mean = {
        "flat": f"{subject} flat",
        "conjugate": f"{subject} normal given Sigma (conjugate)",
        "independent": f"{subject} normal, independent of Sigma",
    }[prior.kind]
    yield f"Prior: Sigma ~ IW({prior.df:g}, scale); {on_mean}."
    if len(run.responses) * len(run.predictors) > MOST_COEFFICIENTS_SHOWN:
        yield "Its matrices are too large to show; --format json has them."
        return
    yield matrix_table("Prior scale", prior.scale, run.responses)
    if prior.mean is not None:
        rows = [[name, *row] for name, row in zip(run.predictors, prior.mean.tolist(), strict=True)]
        yield Table(["", *run.responses], rows, "Prior mean")
    if prior.kappa is not None:
        yield matrix_table("Prior kappa", prior.kappa, run.predictors)
    if prior.cov is not None:
        stacked = [f"{x},{y}" for y in run.responses for x in run.predictors]
        yield matrix_table("Prior cov", prior.cov, stacked)


def _note_rows(run: Posterior) -> None:
    rows = run.rows
    if rows.incomplete:
        note(f"note: missing values in {counted(rows.incomplete, 'row')} are drawn in each sweep")
    if rows.empty:
        note(f"note: left out {counted(rows.empty, 'row')} with no value to model")
    if rows.lacking_predictors:
        note(f"note: left out {counted(rows.lacking_predictors, 'row')} with a missing predictor")


def note_advice(run: Run) -> None:
    if advice := run.advice:
        note(advice if run.unconverged else f"note: {advice}")


def save_draws(run: Run, path: str) -> None:
    deliver(_draw_rows(run), Output(format="csv" if path == "-" else None, path=path))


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
