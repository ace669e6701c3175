"""`variate validate chains`."""

import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from variate_cli.commands.data_sets import ChainOptions
from variate_cli.framework.options import Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.delivery import Output
from variate_cli.output.results import Section, Validation


def chains(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", show_default=False, help="Draws. Default: standard input."),
    ] = None,
    *,
    table_options: ChainOptions,
    reading: ReadOptions,
    output: Output,
    max_rhat: Annotated[float, Option(metavar="R", help="The largest R-hat allowed.")] = 1.01,
    min_ess: Annotated[float, Option(metavar="N", help="The least bulk and tail ESS.")] = 400,
    threads: Threads = None,
) -> Validation:
    """Check anyone's Markov chains by R-hat and effective sample size, and for copies.

    A file has a column for each variable, beside .chain and .iteration or chain and draw. Without
    those, as from CmdStan, each file is one chain.

    Example: variate gibbs normal --cov 1 --seed 1 --draws - | variate validate chains
    """
    from variate.validate.chains import validate_chains
    from variate_cli.input.shapes.chains import read_chains
    from variate_cli.output.summary import screenful, summary_records, summary_table, terminal_size

    read = read_chains(files or ["-"], reading, **table_options.choices)
    for remark in read.notes:
        note(f"note: {remark}")
    verdict = validate_chains(read, max_rhat=max_rhat, min_ess=min_ess, threads=threads)
    summary = verdict.summary

    def table() -> Iterator[Section]:
        size = terminal_size(output, sys.stdout)
        if size is None:
            yield summary_table(summary, "", output)
            return
        doubtful = sorted((row for row in summary if row.rhat > max_rhat), key=lambda r: -r.rhat)
        shown = screenful(summary, size, [row.variable for row in doubtful])
        draws = [read.draws[:, :, place] for place in shown]
        yield summary_table([summary[place] for place in shown], "", output, draws)
        if len(shown) < len(summary):
            yield f"These are {len(shown)} of {len(summary):,} variables; a pipe or -o gets all."

    return Validation(read.name, verdict.checks, {"summary": summary_records(summary)}, table)
