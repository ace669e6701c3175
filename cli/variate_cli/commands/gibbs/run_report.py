"""What every sampler's command does with its finished run."""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from variate._support.parallel import ordered_map
from variate._support.wording import counted, listed
from variate.gibbs import INTERCEPT, Posterior, Prior, Run
from variate.gibbs.linear import coefficient_names
from variate.validate.chains import MAX_RHAT, MIN_ESS
from variate_cli.commands.gibbs.options import RunOptions
from variate_cli.framework.options import Output
from variate_cli.output.console import note, note_seed
from variate_cli.output.delivery import chosen_format, deliver
from variate_cli.output.destination import open_destination
from variate_cli.output.results import (
    Converted,
    Record,
    Report,
    RowBlock,
    Rows,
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
        _save_draws(run, options.draws)
    if options.plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.run import draw_run

        save_figure(options.plot, partial(draw_run, run, title))
    for message in _convergence_notes(run):
        note(message)
    aside = options.draws == "-"

    def view() -> Iterator[Section]:
        stream = sys.stderr if aside else sys.stdout
        yield summary_table(run.summary, run.draws, title, output, stream)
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
        stacked = coefficient_names(run.responses, run.predictors)
        yield matrix_table("Prior cov", prior.cov, stacked)


def _note_rows(run: Posterior) -> None:
    rows = run.rows
    if rows.incomplete:
        note(f"note: missing values in {counted(rows.incomplete, 'row')} are drawn in each sweep")
    if rows.empty:
        note(f"note: left out {counted(rows.empty, 'row')} with no value to model")
    if rows.lacking_predictors:
        note(f"note: left out {counted(rows.lacking_predictors, 'row')} with a missing predictor")


def _convergence_notes(run: Run) -> Iterator[str]:
    if failed := run.unconverged:
        yield (
            f"not converged: R-hat is {failed[0].rhat:.3g}, above the {run.rhat_limit:.3g} that "
            f"chance allows, and the chains disagree on {listed([row.variable for row in failed])}."
            " Do not rely on these figures; raise --burn-in, and -n or --thin"
        )
        return
    # What is exact or constant does not depend on the draws.
    rows = [row for row in run.summary if "q50" not in row.exact and row.sd != 0]
    sizes = {row.variable: np.fmin(row.ess_bulk, row.ess_tail) for row in rows}
    if few := [name for name, size in sizes.items() if not size >= MIN_ESS]:
        yield f"note: the ESS of {listed(few, 4)} is below {MIN_ESS:g}; raise -n for firmer figures"
    elif not run.direct and (high := [row.variable for row in rows if row.rhat > MAX_RHAT]):
        yield f"note: the R-hat of {listed(high, 4)} is above {MAX_RHAT:g}; raise -n to be sure"


def _save_draws(run: Run, path: str) -> None:
    output = Output(format="csv" if path == "-" else None, path=path)
    if chosen_format(output) == "npy":
        with open_destination(path) as file:
            np.save(file, run.draws)
    else:
        deliver(_draw_rows(run), output)


def _draw_rows(run: Run) -> Rows:
    """Whole matrices, under the names that R's posterior expects."""
    from variate_cli.output.numbers import Numbers

    chains, n, _ = run.draws.shape
    places = {name: place for place, name in enumerate(run.variables)}
    sources = np.array([places.get(variable or "", -1) for variable in run.entries.values()])
    step = math.ceil(VALUES_PER_BLOCK / len(sources))

    def block(first: int) -> Numbers:
        chain, iteration = np.divmod(np.arange(first, min(first + step, chains * n)), n)
        values = run.draws[chain, iteration][:, sources]
        values[:, sources < 0] = 1.0
        return Numbers(np.column_stack([chain, iteration]) + 1, values)

    def each(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        firsts = range(0, chains * n, step)
        return ordered_map(lambda first: convert(block(first)), firsts, run.schedule.threads)

    return Rows([".chain", ".iteration", *run.entries], each, total=chains * n)
