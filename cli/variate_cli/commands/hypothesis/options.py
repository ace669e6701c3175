"""The options that the tests share."""

from typing import Annotated, Any, NamedTuple

from typer import Argument, BadParameter, Option

from variate import inference
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.options import ReadOptions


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
By = Annotated[str | None, Option(metavar="A,B", help="The columns that name each row's group.")]
Sd = Annotated[
    str | None, Option(metavar="V", help="With --total and correlations: the standard deviations.")
]
FailBelow = Annotated[
    float | None,
    Option(parser=level, metavar="ALPHA", help="Exit with 1 if the leading p-value is below this."),
]


def vector(text: str | None, reading: ReadOptions) -> Any:
    """The value of an option that takes a vector, if it was given."""
    if text is None:
        return None
    from variate_cli.input.shapes.matrix import read_vector

    return read_vector(text, reading)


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

    def for_gate(self, fail_below: float | None) -> dict[str, Any]:
        """The library's arguments. A gate needs resamples enough for a p-value below it."""
        if self.resamples or not fail_below:
            return self._asdict()
        return self._asdict() | {"resamples": inference.resamples_to_reach(fail_below)}
