"""`power anova`, `power contrast` and `power factorial`: each subject is measured once."""

from functools import partial
from typing import Annotated

from typer import Option

from variate import power
from variate.errors import InputError
from variate_cli.commands.power.grid import answer_grid
from variate_cli.commands.power.options import (
    EQUAL_GROUPS,
    CohensF,
    Goal,
    Groups,
    PerGroup,
    Tail,
    Total,
    grid_option,
    one_of,
    refuse_one_per_mean,
    vector,
)
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import Sweep
from variate_cli.output.results import Report

Means = Annotated[str | None, Option(metavar="V", help="The groups' means, which fix the effect.")]
Eta2 = Annotated[Sweep | None, grid_option("--eta2", help="The effect as a (partial) eta^2.")]
ONE_SD = "give one pooled SD"


def anova(
    *,
    groups: Groups = None,
    f: CohensF = None,
    eta2: Eta2 = None,
    means: Means = None,
    sd: Annotated[Sweep | None, grid_option("--sd", help="With --means: the common SD.")] = None,
    n: PerGroup = None,
    ratio: Annotated[
        str | None, Option(metavar="V", help="The groups' relative sizes, such as 1:1:2.")
    ] = None,
    sizes: Annotated[
        str | None, Option(metavar="V", help="With --means: the actual sizes, in place of --n.")
    ] = None,
    goal: Goal,
    reading: ReadOptions,
) -> Report:
    """One-way analysis of variance.

    Give --groups with --f or --eta2, or else --means with --sd. f is the standard deviation of the
    K group means, weighted by size, divided by that within groups. N is the total size.

      ncp = f^2 N    df1 = K - 1    df2 = N - K

    Example: variate power anova --groups 4 --f 0.25 --n 10:50:10
    """
    one_of(f=f, eta2=eta2, means=means)
    if sizes and n:
        raise InputError("`sizes` replaces `n`; for relative sizes, give `ratio`")
    if ratio and not ratio.strip("0123456789.:"):  # An allocation, such as 1:1:2, and no file.
        ratio = ratio.replace(":", ",")
    centres = vector(means, reading)
    refuse_one_per_mean(centres, sd=(sd, ONE_SD), n=(n, "give unequal groups with `sizes`"))
    design = partial(
        power.anova,
        means=centres,
        ratio=vector(ratio, reading),
        sizes=vector(sizes, reading),
        effect_name="eta2" if eta2 else "f",
    )
    return answer_grid(design, f or eta2, n, goal, groups=groups, sd=sd)


def contrast(
    *,
    weights: Annotated[str, Option(metavar="V", help="A weight for each group, such as 2,-1,-1.")],
    means: Means = None,
    delta: Annotated[
        Sweep | None, grid_option("--delta", help="The contrast's value, in place of --means.")
    ] = None,
    sd: Annotated[Sweep, grid_option("--sd", help="The SD within groups.")],
    n: PerGroup = None,
    alternative: Tail = "two-sided",
    goal: Goal,
    reading: ReadOptions,
) -> Report:
    """One planned comparison among K equal groups.

    The effect, delta, is the sum of weight x mean.

      ncp = delta sqrt(n) / (sd sqrt(sum of weight^2))    df = N - K

    Example: variate power contrast --means 14,10,11 --weights 2,-1,-1 --sd 5 --power 0.8
    """
    one_of(means=means, delta=delta)
    centres = vector(means, reading)
    refuse_one_per_mean(centres, sd=(sd, ONE_SD), n=(n, EQUAL_GROUPS))
    design = partial(
        power.contrast, vector(weights, reading), means=centres, alternative=alternative
    )
    return answer_grid(design, delta, n, goal, sd=sd)


def factorial(
    *,
    df1: Annotated[Sweep, grid_option("--df1", help="The tested term's degrees of freedom.")],
    groups: Annotated[Sweep, grid_option("--groups", help="How many cells the design has.")],
    covariates: Annotated[Sweep | None, grid_option("--covariates", help="Default: 0.")] = None,
    covariate_r2: Annotated[
        Sweep | None,
        grid_option("--covariate-r2", help="The share of variance that they explain."),
    ] = None,
    f: CohensF = None,
    eta2: Eta2 = None,
    total: Total = None,
    goal: Goal,
) -> Report:
    """A main effect or interaction between subjects; ANCOVA.

    Each subject must be in one cell. If subjects are measured more than once, use `power repeated`.
    f is the standard deviation of the term's effects divided by that within cells, so that
    f^2 = eta^2 / (1 - eta^2) for the partial eta^2. R^2 is the covariates', by default 0.

      ncp = f^2 N / (1 - R^2)    df2 = N - groups - covariates

    Example: variate power factorial --df1 2 --groups 6 --f 0.25 --power 0.9
    """
    one_of(f=f, eta2=eta2)
    design = partial(power.factorial, effect_name="eta2" if eta2 else "f")
    options = {"covariates": covariates, "covariate_r2": covariate_r2}
    return answer_grid(design, f or eta2, total, goal, df1=df1, groups=groups, **options)
