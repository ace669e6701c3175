"""The tree of commands. A command's module is imported only when the command is asked for."""

from typing import Annotated

import typer

import variate
from variate._kernels import LEVEL
from variate_cli.framework.dispatch import lazy_root

# The packages of `variate_cli.commands`, under the headings that the help gives them.
SECTIONS = {
    "Matrix and vector distributions": ("multivariate",),
    "Scalar distributions": ("univariate",),
    "Analyse data": ("cov", "hypothesis", "risk", "gibbs"),
    "Plan a study": ("power",),
    "Check": ("validate",),
}

app = typer.Typer(
    cls=lazy_root(SECTIONS),
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: variate wishart sample --df 5 --scale '2,0.5;0.5,1' -n 3",
)


def _show_version(asked: bool) -> None:
    if asked:
        kernels = f"compiled kernels, {LEVEL}" if LEVEL else "uncompiled kernels"
        typer.echo(f"variate {variate.__version__} ({kernels})")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Wishart sampling, the noncentral distributions, Gibbs sampling, and checks of all three."""
