"""The options that ask any law's `sample` for a summary in place of the draws."""

from typing import Annotated, Any, NamedTuple

from typer import Option

from variate_cli.framework.options import count_option, parser
from variate_cli.input.sweep import Sweep, read_sweep


def quantiles_option(help: str) -> Any:
    return Option("--quantiles", parser=parser(read_sweep), metavar="P,Q", help=help)


DrawCount = Annotated[
    int | None, count_option("-n", help="How many draws. Default: 1, or 10,000 for --summary.")
]


class SummaryOptions(NamedTuple):
    summary: Annotated[
        bool, Option("--summary", help="Write means, sds and quantiles in place of the draws.")
    ] = False
    quantiles: Annotated[
        Sweep | None, quantiles_option("The levels for --summary, such as 0.5,0.999.")
    ] = None

    @property
    def is_wanted(self) -> bool:
        return self.summary or self.quantiles is not None

    def draw_count(self, given: int | None) -> int:
        if given is not None or not self.is_wanted:
            return 1 if given is None else given
        from variate._random.summary import SUMMARY_DRAWS

        return SUMMARY_DRAWS
