"""The options that the tests share."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from typer import Argument, BadParameter, Option

from variate._support.factors import as_factor, present
from variate._support.wording import counted
from variate_cli.commands.data_sets import column_names, load, load_returns
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import Dataset
from variate_cli.output.console import note


def level(text: str) -> float:
    """A significance level."""
    if not 0 < float(text) < 1:
        raise BadParameter(f"{text} is not strictly between 0 and 1")
    return float(text)


Data = Annotated[
    str,
    Argument(
        metavar="[DATA]", help="A table with a header. Default: standard input.", show_default=False
    ),
]
By = Annotated[str | None, Option(metavar="GROUP", help="The column that names each row's group.")]
FailBelow = Annotated[
    float | None,
    Option(parser=level, metavar="ALPHA", help="Exit with 1 if the p-value is below this."),
]


class Variables(NamedTuple):
    """Which columns are tested, and how the file is read."""

    reading: ReadOptions
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The columns to test. Default: every measurement.")
    ] = None
    prices: Annotated[
        bool, Option("--prices", help="The columns are prices: test their log returns.")
    ] = False

    def load(self, source: str, by: str | None = None, columns: Sequence[str] = ()) -> Dataset:
        columns = columns or column_names("--columns", self.columns)
        if self.prices:
            return _within_groups(load_returns(source, self.reading, columns, prices=True, by=by))
        return load(source, self.reading, columns, by=by)


def _within_groups(returns: Dataset) -> Dataset:
    """Groups that follow one another may be different series, so no return joins two of them.

    Groups that alternate, such as weekdays, are days of one series.
    """
    if returns.groups is None:
        return returns
    grouped = np.flatnonzero(present(factor := as_factor(returns.groups)))
    starts = grouped[1:][np.diff(factor.codes[grouped]) != 0]
    if not 0 < len(starts) < len(factor.levels):
        return returns
    note(f"note: left out {counted(len(starts), 'return')} from one group's price to the next's")
    return returns.rows(np.delete(np.arange(len(returns.values)), starts))


class ResamplingOptions(NamedTuple):
    resamples: Annotated[
        int | None,
        count_option(
            "--resamples",
            least=1,
            help="The most resamples. Default: 1,999, fewer for a very large table, or more if "
            "--fail-below needs them.",
        ),
    ] = None
    seed: Annotated[int, count_option("--seed", most=2**128, help="Fixes the resamples.")] = 1
    threads: Threads = None

    def for_gate(self, fail_below: float | None, *tables: Dataset) -> dict[str, Any]:
        """The library's arguments. A gate needs resamples enough for a p-value below it."""
        from variate.inference._hypotheses.heavy_tails import MOST_RESAMPLES, default_resamples

        if self.resamples or not fail_below:
            return self._asdict()
        usual = default_resamples(sum(table.values.size for table in tables))
        enough = math.ceil(min(10 / fail_below, MOST_RESAMPLES))
        return self._asdict() | {"resamples": max(usual, enough)}
