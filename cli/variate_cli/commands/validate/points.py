"""`validate points`."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from typer import Option

from variate.errors import InputError
from variate_cli.commands.univariate.options import Settings, distribution
from variate_cli.commands.validate.laws import ScalarLawName, ScalarParameters, scalar_parameters
from variate_cli.framework.options import count_option
from variate_cli.output.results import Cells, Converted, RowBlock, Rows


def points(
    law: ScalarLawName,
    n: Annotated[int, count_option("-n", least=1, help="How many rows.")] = 1000,
    quantiles: Annotated[
        bool, Option("--quantiles", help="Give probabilities p, for a ppf or isf, in place of x.")
    ] = False,
    seed: Annotated[int, count_option("--seed", most=2**128, help="Fixes the rows.")] = 1,
    *,
    parameters: ScalarParameters,
) -> Rows:
    """Write arguments on which to try another library, chosen where implementations fail.

    They cover both tails, large and small parameters, and the edges. A parameter that is given as
    an option is the same in every row. Add a column of the library's answers, and give the table
    to validate values.

    Example: variate validate points --law ncx2 -n 20
    """
    from variate.validate.values import hard_points

    given = scalar_parameters(law, parameters)
    settings = Settings.of(distribution(law), given)
    if settings.varying:
        raise InputError(f"--{settings.varying[0]} takes one value here, not a list or a range")
    fixed = {name: choices[0] for name, choices in settings.given.items() if choices}
    table = hard_points(distribution(law), n, quantiles=quantiles, seed=seed, **fixed)
    whole = {parameter.name for parameter in settings.parameters if parameter.whole}
    # A switch is no column: it is given again as an option.
    columns = {
        name: _cells(column, name in whole)
        for name, column in table.items()
        if not isinstance(column, bool)
    }

    def blocks(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        yield convert(Cells(list(zip(*columns.values(), strict=True))))

    return Rows(list(columns), blocks, total=n)


def _cells(column: Any, is_whole: bool) -> list[Any]:
    if isinstance(column, list):
        return [" ".join(map(repr, vector)) for vector in column]
    return list((column.astype(int) if is_whole else column).tolist())
