"""The options that the tests share."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from typer import Argument, BadParameter, Option

from variate_cli.commands.data_sets import column_names, load, load_returns
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import Dataset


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
            return load_returns(source, self.reading, columns, prices=True, by=by)
        return load(source, self.reading, columns, by=by)


class ResamplingOptions(NamedTuple):
    resamples: Annotated[
        int | None,
        count_option(
            "--resamples",
            least=1,
            help="The most resamples. Default: 1,999, or more if --fail-below needs them.",
        ),
    ] = None
    seed: Annotated[int, count_option("--seed", most=2**128, help="Fixes the resamples.")] = 1
    threads: Threads = None

    def for_gate(self, fail_below: float | None) -> dict[str, Any]:
        """The library's arguments. A gate needs resamples enough for a p-value below it."""
        from variate.inference._hypotheses.heavy_tails import MOST_RESAMPLES, RESAMPLES

        enough = min(math.ceil(10 / (fail_below or 1)), MOST_RESAMPLES)
        return self._asdict() | {"resamples": self.resamples or max(RESAMPLES, enough)}
