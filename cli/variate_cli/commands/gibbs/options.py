"""The options that the Gibbs samplers and `risk` share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

from variate_cli.framework.options import Output, Plot, Seed, Threads, count_option, file_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import progress
from variate_cli.output.delivery import check_format, chosen_format
from variate_cli.output.results import Rows

if TYPE_CHECKING:
    from variate._support.arrays import Array
    from variate.gibbs import Prior, Sampling
    from variate.scale import ScaleLike

PROGRESS_STEPS = 100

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
    draws: Annotated[
        str | None,
        file_option("--draws", help="Save the draws too. With -, the summary goes to stderr."),
    ] = None
    plot: Plot = None

    @contextmanager
    def sampling(self) -> Iterator["Sampling"]:
        """The library's keywords, with a progress bar for as long as they are in use."""
        draws = Output(path=self.draws)
        if chosen_format(draws) != "npy":
            check_format(draws, [Rows])
        with progress("percent", PROGRESS_STEPS) as advance:
            yield {
                "n": self.n,
                "chains": self.chains,
                "burn_in": self.burn_in,
                "thin": self.thin,
                "seed": self.seed,
                "threads": self.threads,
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
        float | None, Option(metavar="N", help="The inverse Wishart's df. Default: p.")
    ] = None
    prior_scale: Annotated[
        str | None, Option(metavar="M", help="Its scale. Default: the residual covariance.")
    ] = None
    prior_mean: Annotated[
        str | None,
        Option(metavar="M", help="Of mu, or of B (k x p, or stacked). Default: least squares."),
    ] = None
    prior_kappa: Annotated[
        str | None,
        Option(metavar="M", help="Conjugate: the rows that the mean is worth, or a k x k matrix."),
    ] = None
    prior_cov: Annotated[
        str | None,
        Option(metavar="M", help="Independent: the covariance of mu, or of B's stacked columns."),
    ] = None

    def read(
        self, reading: ReadOptions, responses: Sequence[str], predictors: Sequence[str]
    ) -> "Prior":
        """Labelled inputs are matched to the model's columns by name."""
        from variate.gibbs import Prior
        from variate.gibbs.linear import coefficient_names

        stacked = responses if len(predictors) == 1 else coefficient_names(responses, predictors)
        return Prior(
            self.prior_df,
            _square(self.prior_scale, reading, responses),
            _mean(self.prior_mean, reading, responses, predictors, stacked),
            _square(self.prior_kappa, reading, predictors),
            _square(self.prior_cov, reading, stacked),
            self.prior and self.prior.lower(),
        )


def _square(source: str | None, reading: ReadOptions, labels: Sequence[str]) -> "ScaleLike | None":
    if source is None:
        return None
    from variate_cli.input.shapes.matrix import read_matrix

    matrix = read_matrix(source, reading)
    if matrix.values.size == 1:
        return matrix.values
    return matrix.aligned(labels, "the model").as_scale()


def _mean(
    source: str | None,
    reading: ReadOptions,
    responses: Sequence[str],
    predictors: Sequence[str],
    stacked: Sequence[str],
) -> "Array | None":
    if source is None:
        return None
    from variate._support.labels import align
    from variate_cli.input.shapes.matrix import read_rectangle

    mean = read_rectangle(source, reading)
    values = mean.values
    if 1 in values.shape:
        labels = mean.row_labels if len(values) > 1 else mean.column_labels
        wanted = predictors if len(responses) == 1 < len(predictors) else stacked
        return values.ravel()[align(labels, mean.name, wanted, "the model") or slice(None)]
    rows = align(mean.row_labels, mean.name, predictors, "the predictors") or slice(None)
    columns = align(mean.column_labels, mean.name, responses, "the responses") or slice(None)
    return values[rows][:, columns]
