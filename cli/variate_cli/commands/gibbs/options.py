"""The options that the Gibbs samplers and `risk` share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from variate_cli.framework.options import Output, Plot, Seed, Threads, count_option, file_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import progress
from variate_cli.output.delivery import check_format
from variate_cli.output.results import ArrayRows

if TYPE_CHECKING:
    from variate.gibbs import Prior, Sampling
    from variate.scale import ScaleLike

PROGRESS_STEPS = 100

Data = Annotated[str, Argument(metavar="DATA", help="A table with a header, or - for stdin.")]
NoIntercept = Annotated[bool, Option("--no-intercept", help="Fit through zero.")]
Predict = Annotated[
    str | None,
    Option(metavar="NEW", help="A table of predictors. Adds y[row,response] for each of its rows."),
]
Columns = Annotated[
    str | None, Option(metavar="A,B", help="Default: every column of measurements.")
]


class RunOptions(NamedTuple):
    n: Annotated[int, count_option("-n", least=1, help="Kept draws per chain.")] = 2000
    chains: Annotated[int, count_option("--chains", least=1, help="How many chains.")] = 4
    burn_in: Annotated[
        int | None,
        count_option("--burn-in", help="Sweeps to drop. Default: 500, or 0 for direct draws."),
    ] = None
    thin: Annotated[int, count_option("--thin", least=1, help="Keep one sweep in N.")] = 1
    seed: Seed = None
    threads: Threads = None
    variables: Annotated[
        str | None,
        Option(metavar="A,B", help="Show only these, by name or pattern: 'Sigma,B[*]'."),
    ] = None
    draws: Annotated[
        str | None,
        file_option("--draws", help="Save the draws too. With -, the summary goes to stderr."),
    ] = None
    plot: Plot = None

    @contextmanager
    def sampling(self) -> Iterator["Sampling"]:
        """The library's keywords, with a progress bar for as long as they are in use."""
        check_format(Output(path=self.draws), [ArrayRows])
        with progress("percent", PROGRESS_STEPS) as advance:
            yield {
                "n": self.n,
                "chains": self.chains,
                "burn_in": self.burn_in,
                "thin": self.thin,
                "seed": self.seed,
                "threads": self.threads,
                "variables": None if self.variables is None else _patterns(self.variables),
                "progress": lambda share: advance(share * PROGRESS_STEPS),
            }


class PriorOptions(NamedTuple):
    prior: Annotated[
        str | None,
        Option(
            "--prior",
            metavar="KIND",
            help="On the mean: flat, conjugate or independent. Default: as the options imply.",
        ),
    ] = None
    prior_df: Annotated[
        float | None,
        Option(
            metavar="N",
            help="The inverse Wishart's df. Default: p. Above p + 2 it needs --prior-scale.",
        ),
    ] = None
    prior_scale: Annotated[
        str | None, Option(metavar="M", help="Its scale. Default: the residual covariance.")
    ] = None
    prior_mean: Annotated[
        str | None,
        Option(metavar="M", help="The centre of mu, or of B: k x p, stacked, or one number."),
    ] = None
    prior_kappa: Annotated[
        str | None,
        Option(
            metavar="M", help="Conjugate: the rows that --prior-mean is worth, or a k x k matrix."
        ),
    ] = None
    prior_cov: Annotated[
        str | None,
        Option(
            metavar="M", help="Independent: the covariance about --prior-mean, of mu or stacked B."
        ),
    ] = None

    def read(self, reading: ReadOptions) -> "Prior":
        from variate.gibbs import Prior
        from variate_cli.input.shapes.matrix import read_rectangle

        return Prior(
            self.prior_df,
            _square(self.prior_scale, reading),
            None if self.prior_mean is None else read_rectangle(self.prior_mean, reading).labelled,
            _square(self.prior_kappa, reading),
            _square(self.prior_cov, reading),
            self.prior and self.prior.lower(),
        )


def _square(source: str | None, reading: ReadOptions) -> "ScaleLike | None":
    """A single number is left as it is, since it may stand for a matrix of any size."""
    from variate_cli.input.shapes.matrix import read_matrix

    if source is None:
        return None
    matrix = read_matrix(source, reading)
    return matrix.values if matrix.values.size == 1 else matrix.as_scale()


def _patterns(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    return [name.strip() for name in re.findall(r"(?:\[[^\]]*\]|[^,])+", text)]
