"""`validate draws`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from variate_cli.commands.multivariate.matrix_stream import (
    MatricesArgument,
    read_beside,
    with_progress,
)
from variate_cli.commands.multivariate.options import LawOptions
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import Validation


def draws(
    parameters: LawOptions,
    reading: ReadOptions,
    source: MatricesArgument = "-",
    inverse: Annotated[
        bool, Option("--inverse", help="Test against the inverse Wishart law.")
    ] = False,
    alpha: Annotated[
        float, Option(metavar="P", help="The most that correct draws may fail by chance.")
    ] = 1e-3,
) -> Validation:
    """Test whether matrices are independent draws of a Wishart law.

    Each matrix is whitened and taken apart into the normals and chi-squares of Bartlett's method,
    whose laws and independence are then tested. Rounded draws are allowed for. The report names
    the likely cause of a failure, and the smallest fault that this many draws could reveal.

    Example: variate wishart sample --df 6 --dim 3 -n 500 --seed 1 |
      variate validate draws --df 6 --dim 3
    """
    from variate.validate.draws import validate_draws

    law = parameters.law("invwishart" if inverse else "wishart", reading)
    matrices = read_beside(law, source, reading)
    df, law_scale = law.df, law.scale.with_labels(law.labels or matrices.labels)
    with with_progress(matrices) as blocks:
        verdict = validate_draws(blocks, df, law_scale, inverse=inverse, alpha=alpha)

    def conclusions() -> Iterator[str]:
        if verdict.cause:
            yield f"Likely cause: {verdict.cause}."
        if verdict.ok and not verdict.detectable:
            yield "These draws show too little to say how small a fault they could reveal."
        if verdict.detectable:
            yield (
                f"With n = {verdict.draws:,}, these tests would reveal, 99 times in 100, a scale "
                f"off by {_rounded(100 * verdict.detectable.scale)}% or a df off by "
                f"{_rounded(verdict.detectable.df)}."
            )

    fields = {name: value for name, value in verdict._asdict().items() if name != "checks"}
    return Validation(matrices.name, verdict.checks, fields, conclusions)


def _rounded(value: float) -> str:
    """Two significant digits, and no exponent for hundreds."""
    return f"{float(f'{value:.2g}'):g}"
