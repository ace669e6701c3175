"""`power repeated`, `power manova` and `power hotelling`: each subject has several measures."""

from functools import partial
from typing import Annotated, Literal

from typer import Option

from variate import power
from variate_cli.commands.power.grid import answer_grid
from variate_cli.commands.power.options import (
    EQUAL_GROUPS,
    CohensF,
    Goal,
    Groups,
    PerGroup,
    SecondSize,
    SizeRatio,
    covariance,
    grid_option,
    mean_table,
    one_of,
    refuse_one_per_mean,
)
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import Sweep
from variate_cli.output.results import Report

MEANS = Option(metavar="M", help="The means: a row for each group, a column for each measure.")
COV = Option(metavar="M", help="The covariance of one subject's measures.")


def repeated(
    *,
    term: Annotated[
        Literal["within", "between", "interaction"],
        Option(help="The effect of time, of the groups, or of their interaction."),
    ],
    groups: Groups = None,
    measures: Annotated[
        Sweep | None, grid_option("--measures", help="How often each subject is measured.")
    ] = None,
    f: CohensF = None,
    rho: Annotated[
        Sweep | None, grid_option("--rho", help="The correlation between a subject's measures.")
    ] = None,
    epsilon: Annotated[
        Sweep | None, grid_option("--epsilon", help="The sphericity. Default: 1, which is exact.")
    ] = None,
    means: Annotated[str | None, MEANS] = None,
    sd: Annotated[Sweep | None, grid_option("--sd", help="With --means: one measure's SD.")] = None,
    cov: Annotated[str | None, COV] = None,
    n: PerGroup = None,
    goal: Goal,
    reading: ReadOptions,
) -> Report:
    """Repeated measures and mixed designs.

    f is the root mean square of the term's effects over the G x M cells, divided by the standard
    deviation of one measure. Do not take it from SPSS's partial eta^2, which holds M and rho
    already. --means replaces --groups, --measures and --f; --cov replaces --sd, --rho and
    --epsilon.

      between:              ncp = f^2 N M / (1 + (M - 1) rho)
      within, interaction:  ncp = f^2 N M epsilon / (1 - rho)

    Example: variate power repeated --term within --measures 3 --f 0.25 --rho 0.5 --power 0.9
    """
    one_of(f=f, means=means)
    matrices = {"means": mean_table(means, reading), "cov": covariance(cov, reading)}
    remedy = "give one SD, or the measures' own in `cov`"
    refuse_one_per_mean(matrices["means"], sd=(sd, remedy), n=(n, EQUAL_GROUPS))
    options = {"groups": groups, "measures": measures, "rho": rho, "epsilon": epsilon, "sd": sd}
    return answer_grid(partial(power.repeated, term, **matrices), f, n, goal, **options)


def manova(
    *,
    means: Annotated[str, MEANS],
    cov: Annotated[str, COV],
    term: Annotated[
        Literal["between", "within", "interaction", "all"],
        Option(help="What is tested. One-way MANOVA is 'all': the groups differ in any way."),
    ],
    test: Annotated[
        Literal["wilks", "pillai", "hotelling-lawley"], Option(help="The statistic.")
    ] = "wilks",
    n: PerGroup = None,
    goal: Goal,
    reading: ReadOptions,
) -> Report:
    """Multivariate analysis of variance, in equal groups.

    The means fix the effect, which is shown as f2, the ncp for each subject. The power is exact if
    the term has one degree of freedom among the groups or among the measures. Otherwise it is
    O'Brien and Shieh's approximation, and --simulate gives the real test's.

    Example: variate power manova --means '0,0;1,0;0,1' --cov '4,1;1,4' --term all --power 0.8
    """
    table = mean_table(means, reading)
    refuse_one_per_mean(table, n=(n, EQUAL_GROUPS))
    design = partial(power.manova, table, covariance(cov, reading), term, test)
    return answer_grid(design, None, n, goal)


def hotelling(
    *,
    kind: Annotated[Literal["one", "two"], Option(help="The number of samples.")],
    dim: Annotated[Sweep, grid_option("--dim", help="How many variables, P.")],
    distance: Annotated[Sweep | None, grid_option("--distance", help="The effect size, D.")] = None,
    n: PerGroup = None,
    n2: SecondSize = None,
    ratio: SizeRatio = None,
    goal: Goal,
) -> Report:
    """Hotelling's T^2, for one sample or two.

    D is the Mahalanobis distance between the means. The critical value is that of F.

      one:  ncp = D^2 n                  df1 = P    df2 = n - P
      two:  ncp = D^2 n n2 / (n + n2)    df1 = P    df2 = n + n2 - P - 1

    Example: variate power hotelling --kind two --dim 4 --distance 0.8 --power 0.8
    """
    design = partial(power.hotelling, kind)
    return answer_grid(design, distance, n, goal, dim=dim, n2=n2, ratio=ratio)
