"""`power correlation`, `power regression` and `power chisq`."""

from functools import partial
from typing import Annotated

from typer import Option

from variate import power
from variate.errors import InputError
from variate_cli.commands.power.grid import answer_grid
from variate_cli.commands.power.options import Goal, Tail, Total, grid_option, one_of
from variate_cli.input.sweep import Sweep
from variate_cli.output.results import Report


def correlation(
    *,
    r: Annotated[Sweep | None, grid_option("--r", help="The true correlation.")] = None,
    r0: Annotated[Sweep | None, grid_option("--r0", help="The null value. Default: 0.")] = None,
    total: Total = None,
    alternative: Tail = "two-sided",
    goal: Goal,
) -> Report:
    """Pearson's correlation of N normal pairs.

    The power comes from the exact law of the sample correlation, and not from Fisher's z. The
    critical value is a sample correlation.

    Example: variate power correlation --r 0.3 --power 0.8
    """
    return answer_grid(partial(power.correlation, alternative=alternative), r, total, goal, r0=r0)


def regression(
    *,
    predictors: Annotated[Sweep, grid_option("--predictors", help="In the full model.")],
    tested: Annotated[Sweep | None, grid_option("--tested", help="Default: all of them.")] = None,
    f2: Annotated[Sweep | None, grid_option("--f2", help="The effect size, Cohen's f^2.")] = None,
    r2: Annotated[Sweep | None, grid_option("--r2", help="The full model's R^2.")] = None,
    r2_change: Annotated[
        Sweep | None, grid_option("--r2-change", help="What the tested predictors add to R^2.")
    ] = None,
    random: Annotated[
        bool, Option("--random", help="The predictors are sampled, not set. The effect is --r2.")
    ] = False,
    total: Total = None,
    goal: Goal,
) -> Report:
    """Linear regression: R^2, or an increment in it.

    f2 = (the R^2 that the tested predictors add) / (1 - the full model's R^2). With --random the
    power comes from the exact law of R^2; without it:

      ncp = f2 N    df1 = tested    df2 = N - predictors - 1

    Example: variate power regression --predictors 5 --r2 0.1 --power 0.8
    """
    one_of(f2=f2, r2=r2)
    options = {"predictors": predictors, "tested": tested, "r2": r2, "r2_change": r2_change}
    if random and f2:
        raise InputError("with `random`, give the effect as `r2`, which is f2 / (1 + f2)")
    return answer_grid(partial(power.regression, random=random), f2, total, goal, **options)


def chisq(
    *,
    df: Annotated[Sweep, grid_option("--df", help="The test's degrees of freedom.")],
    w: Annotated[Sweep | None, grid_option("--w", help="The effect size, Cohen's w.")] = None,
    total: Total = None,
    goal: Goal,
) -> Report:
    """Chi-square tests of fit or of independence.

    w^2 is the sum over the cells of (p1 - p0)^2 / p0, where p0 is a cell's probability under the
    null hypothesis and p1 its true one. --simulate tests the fit of counts in df + 1 cells that are
    equally likely under the null hypothesis.

      ncp = w^2 N

    Example: variate power chisq --df 2 --w 0.3 --power 0.8,0.9
    """
    return answer_grid(power.chisq, w, total, goal, df=df)
