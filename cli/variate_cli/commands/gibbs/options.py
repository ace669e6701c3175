"""The options that the Gibbs samplers and `risk` share."""

import re
from copy import copy
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from variate.errors import InputError
from variate_cli.framework.options import Plot, Seed, Threads, count_option, file_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.delivery import Output, check_format
from variate_cli.output.results import ArrayRows

if TYPE_CHECKING:
    from variate._support.labels import NamedArrayLike
    from variate.gibbs import Prior, Sampling
    from variate.scale import ScaleLike

Data = Annotated[str, Argument(metavar="[DATA]", help="A table with a header. Default: stdin.")]
NoIntercept = Annotated[bool, Option("--no-intercept", help="Fit through zero.")]
Predict = Annotated[
    str | None,
    Option(metavar="NEW", help="A table of predictors. Adds y[row,response] for each of its rows."),
]


def _for_sampling(option: Any) -> Any:
    option.rich_help_panel = "Sampling options"
    return option


def _count(name: str, least: int, help: str) -> Any:
    return _for_sampling(count_option(name, least=least, help=help))


def _for_prior(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="Prior options")


class RunOptions(NamedTuple):
    n: Annotated[int, _count("-n", 1, "Kept draws per chain.")] = 2000
    chains: Annotated[int, _count("--chains", 1, "How many chains.")] = 4
    burn_in: Annotated[
        int | None, _count("--burn-in", 0, "Sweeps to drop. Default: 500, or 0 for direct draws.")
    ] = None
    thin: Annotated[int, _count("--thin", 1, "Keep one sweep in N.")] = 1
    seed: Seed = None
    threads: Threads = None
    variables: Annotated[
        str | None,
        Option(metavar="A,B", help="Show only these, by name or pattern: 'Sigma,B[*]'."),
    ] = None
    draws: Annotated[
        str | None,
        _for_sampling(
            file_option("--draws", help="Save the draws too. With -, the summary goes to stderr.")
        ),
    ] = None
    plot: Plot = None

    def keywords(self) -> "Sampling":
        """For the library. A file for the draws that could not be written is refused now."""
        check_format(Output(path=self.draws), [ArrayRows])
        return {
            "n": self.n,
            "chains": self.chains,
            "burn_in": self.burn_in,
            "thin": self.thin,
            "seed": self.seed,
            "threads": self.threads,
            "variables": None if self.variables is None else _patterns(self.variables),
        }


class PriorOptions(NamedTuple):
    prior: Annotated[
        str | None,
        _for_prior(
            "--prior", "KIND", "On the mean: flat, conjugate or independent. Default: as implied."
        ),
    ] = None
    prior_df: Annotated[
        float | None,
        _for_prior(
            "--prior-df", "N", "The inverse Wishart's df. Default: p. Above p + 2, add its scale."
        ),
    ] = None
    prior_scale: Annotated[
        str | None, _for_prior("--prior-scale", "M", "Its scale. Default: the residual covariance.")
    ] = None
    prior_mean: Annotated[
        str | None,
        _for_prior(
            "--prior-mean", "M", "The centre of mu, or of B: k x p, stacked, or one number."
        ),
    ] = None
    prior_kappa: Annotated[
        str | None,
        _for_prior(
            "--prior-kappa",
            "M",
            "Conjugate: the rows that this centre is worth, or a k x k matrix.",
        ),
    ] = None
    prior_cov: Annotated[
        str | None,
        _for_prior(
            "--prior-cov", "M", "Independent: the covariance about this centre, with B stacked."
        ),
    ] = None
    prior_from: Annotated[
        str | None,
        _for_prior("--prior-from", "FILE", "The posterior in the JSON of an earlier run."),
    ] = None

    def read(self, reading: ReadOptions) -> "Prior":
        from variate.gibbs import Prior

        if self.prior_from is not None:
            from variate_cli.commands.gibbs.earlier_posterior import read_posterior

            if any(part is not None for part in self._replace(prior_from=None)):
                raise InputError("--prior-from gives the whole prior; leave out its other options")
            return read_posterior(self.prior_from, reading)
        return Prior(
            self.prior_df,
            _square(self.prior_scale, reading),
            _rectangle(self.prior_mean, reading),
            _square(self.prior_kappa, reading),
            _square(self.prior_cov, reading),
            self.prior and self.prior.lower(),
        )


def under_heading(options: type, heading: str) -> type:
    """The same options, with those of priors and draws under another heading of the help."""

    def moved(name: str, annotation: Any) -> Any:
        option = copy(annotation.__metadata__[0])
        if option.rich_help_panel or name == "seed":
            option.rich_help_panel = heading
        return Annotated[annotation.__origin__, option]

    annotations = {name: moved(name, own) for name, own in options.__annotations__.items()}
    return type(options.__name__, (options,), {"__annotations__": annotations})


def _rectangle(source: str | None, reading: ReadOptions) -> "NamedArrayLike | None":
    if source is None:
        return None
    from variate_cli.input.shapes.matrix import read_rectangle

    return read_rectangle(source, reading)


def _square(source: str | None, reading: ReadOptions) -> "ScaleLike | None":
    """A single number is left as it is, since it may stand for a matrix of any size."""
    if source is None:
        return None
    from variate_cli.input.shapes.matrix import read_matrix

    matrix = read_matrix(source, reading)
    return matrix.values if matrix.values.size == 1 else matrix.as_scale()


def _patterns(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    return [name.strip() for name in re.findall(r"(?:\[[^\]]*\]|[^,])+", text)]
