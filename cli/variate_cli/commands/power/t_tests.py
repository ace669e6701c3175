"""`power ttest` and `power tost`."""

from functools import partial
from typing import Annotated, Literal

from typer import Option

from variate import power
from variate.errors import InputError
from variate_cli.commands.power.grid import answer_grid
from variate_cli.commands.power.options import (
    Goal,
    PerGroup,
    SecondSize,
    SizeRatio,
    Tail,
    grid_option,
    one_of,
    read_bounds,
)
from variate_cli.framework.options import parser
from variate_cli.input.sweep import Sweep
from variate_cli.output.results import Report

Delta = Annotated[
    Sweep | None, grid_option("--delta", help="The true difference, in the units of --sd.")
]


def ttest(
    *,
    kind: Annotated[
        Literal["one", "paired", "two", "welch"],
        Option(help="One sample, pairs, two groups, or two groups with unequal SDs."),
    ],
    d: Annotated[Sweep | None, grid_option("--d", help="The effect size, Cohen's d.")] = None,
    delta: Delta = None,
    sd: Annotated[
        Sweep | None, grid_option("--sd", help="The SD; for pairs, that of the differences.")
    ] = None,
    sd2: Annotated[Sweep | None, grid_option("--sd2", help="For welch: the second SD.")] = None,
    n: PerGroup = None,
    n2: SecondSize = None,
    ratio: SizeRatio = None,
    alternative: Tail = "two-sided",
    margin: Annotated[
        Sweep | None, grid_option("--margin", help="Test non-inferiority, with this margin.")
    ] = None,
    cluster_size: Annotated[
        Sweep | None, grid_option("--cluster-size", help="People in a cluster; n counts clusters.")
    ] = None,
    icc: Annotated[Sweep | None, grid_option("--icc", help="The intraclass correlation.")] = None,
    goal: Goal,
) -> Report:
    """t tests, Welch's test, non-inferiority and cluster trials.

    Give the effect as --d, the difference in means over the standard deviation, or as --delta with
    --sd. Both tails of a two-sided test count. With --margin M, the alternative "greater" is that
    the effect is above -M, and "less" that it is below M.

      one, paired:  ncp = d sqrt(n)                 df = n - 1
      two:          ncp = d sqrt(n n2 / (n + n2))   df = n + n2 - 2

    Example: variate power ttest --kind two --d 0.5 --power 0.8
    """
    units_disagree = (d and sd) or (delta and not sd)
    if units_disagree or (kind == "welch" and not (sd and sd2)):
        needed = "`sd` and `sd2`" if kind == "welch" else "`sd`, or as `d` without it"
        raise InputError(f"give the effect as `delta` with {needed}")
    one_of(d=d, delta=delta)
    design = partial(power.ttest, kind, alternative)
    options = {"sd": sd, "sd2": sd2, "margin": margin, "cluster_size": cluster_size, "icc": icc}
    return answer_grid(design, d or delta, n, goal, n2=n2, ratio=ratio, **options)


def tost(
    *,
    kind: Annotated[
        Literal["one", "paired", "two", "crossover"],
        Option(help="One sample, pairs, parallel groups, or a 2 x 2 crossover."),
    ],
    delta: Delta = None,
    sd: Annotated[
        Sweep | None,
        grid_option("--sd", help="The SD: of differences for pairs, within subjects if crossover."),
    ] = None,
    gmr: Annotated[
        Sweep | None, grid_option("--gmr", help="The true ratio of geometric means, with --cv.")
    ] = None,
    cv: Annotated[
        Sweep | None, grid_option("--cv", help="The coefficient of variation: 0.25 for 25%.")
    ] = None,
    bounds: Annotated[
        Sweep | None,
        Option(
            parser=parser(read_bounds),
            metavar="L,U",
            help="The limits of equivalence. Default with --cv: 0.8,1.25.",
        ),
    ] = None,
    n: PerGroup = None,
    n2: SecondSize = None,
    ratio: SizeRatio = None,
    goal: Goal,
) -> Report:
    """Equivalence and bioequivalence, by two one-sided t tests.

    Give --delta, --sd and --bounds for a difference, or --gmr and --cv for a ratio. Alpha is the
    level of each test, so 0.05 goes with a 90% interval. In a crossover, n is the size of one
    sequence, and the total is what PowerTOST calls n.

    Example: variate power tost --kind crossover --cv 0.25 --gmr 0.95 --power 0.8
    """
    if (delta and not sd) or (gmr and not cv):
        raise InputError("give `delta` with `sd` for a difference, or `gmr` with `cv` for a ratio")
    design = partial(power.tost, kind, bounds=bounds)
    return answer_grid(design, delta or gmr, n, goal, n2=n2, ratio=ratio, sd=sd, cv=cv)
