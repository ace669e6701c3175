"""`power`: one command for each design."""

from contextlib import suppress
from typing import Annotated, Literal

from typer import Option

from variate import power
from variate.errors import InputError
from variate.power.designs import Alternative
from variate_cli.commands.power.grid import Goal, Study, answer_grid, grid_option
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import Sweep
from variate_cli.output.results import Report

PerGroup = Annotated[Sweep | None, grid_option("--n", "-n", help="The size of each group.")]
Total = Annotated[Sweep | None, grid_option("--total", help="The total size, N.")]
CohensF = Annotated[Sweep | None, grid_option("--f", help="The effect size, Cohen's f.")]


def ttest(
    *,
    kind: Annotated[Literal["one", "paired", "two"], Option(help="The number of samples.")],
    d: Annotated[Sweep | None, grid_option("--d", help="The effect size, Cohen's d.")] = None,
    n: PerGroup = None,
    n2: Annotated[Sweep | None, grid_option("--n2", help="The second group's size.")] = None,
    alternative: Annotated[Alternative, Option(help="Where the test rejects.")] = "two-sided",
    goal: Goal,
) -> Report:
    """t tests: one sample, paired, or two samples.

    d is the difference in means divided by the standard deviation; for paired data, by that of
    the differences. Both tails of a two-sided test count.

      one, paired:  ncp = d sqrt(n)                 df = n - 1
      two:          ncp = d sqrt(n n2 / (n + n2))   df = n + n2 - 2

    Example: variate power ttest --kind two --d 0.5 --power 0.8
    """

    def study(n2: int | None, d: float | None) -> Study:
        return Study(power.ttest(kind, alternative, n2), d)

    return answer_grid(f"t test ({kind}, {alternative})", study, {"n2": n2, "d": d}, n, goal)


def anova(
    *,
    groups: Annotated[Sweep | None, grid_option("--groups", help="How many groups.")] = None,
    f: CohensF = None,
    n: PerGroup = None,
    means: Annotated[
        str | None, Option(metavar="V", help="The groups' means, in place of --groups and --f.")
    ] = None,
    sd: Annotated[Sweep | None, grid_option("--sd", help="With --means: the common SD.")] = None,
    sizes: Annotated[
        str | None, Option(metavar="V", help="With --means: the groups' sizes, in place of --n.")
    ] = None,
    goal: Goal,
    reading: ReadOptions,
) -> Report:
    """One-way analysis of variance.

    f is the standard deviation of the K group means, weighted by size, divided by the standard
    deviation within groups. N is the total size.

      ncp = f^2 N    df1 = K - 1    df2 = N - K

    Example: variate power anova --groups 4 --f 0.25 --n 10:50:10
    """
    title = "One-way ANOVA"
    if means is None:
        if groups is None or sd or sizes:
            raise InputError("give --groups, or else --means with --sd and perhaps --sizes")

        def study(groups: int, f: float | None) -> Study:
            return Study(power.anova(groups), f)

        return answer_grid(title, study, {"groups": groups, "f": f}, n, goal)
    if f or not sd or (sizes and n):
        raise InputError("--means needs --sd and replaces --f; --sizes replaces --n")
    centres, counts = _read_groups(means, sizes, reading)
    k = len(centres)
    if groups and groups != (k,):
        raise InputError(f"--groups is {groups[0]:g}, but --means has {k}; leave --groups out")

    def study_of_means(sd: float) -> Study:
        effect = power.f_from_means(centres, sd, counts)
        return Study(power.factorial(k - 1, k) if counts else power.anova(k), effect, counts)

    return answer_grid(title, study_of_means, {"sd": sd}, [sum(counts)] if counts else n, goal)


def _read_groups(
    means: str, sizes: str | None, reading: ReadOptions
) -> tuple[list[float], list[float] | None]:
    if reading == ReadOptions():
        with suppress(ValueError):  # Plain lists need no NumPy, which would double the time.
            return [*map(float, means.split(","))], [
                *map(float, sizes.split(","))
            ] if sizes else None
    from variate_cli.input.shapes.matrix import read_vector

    centres = read_vector(means, reading)
    counts = read_vector(sizes, reading).aligned(centres.labels, centres.name) if sizes else None
    return centres.values.tolist(), counts.values.tolist() if counts else None


def factorial(
    *,
    df1: Annotated[Sweep, grid_option("--df1", help="The tested term's degrees of freedom.")],
    groups: Annotated[Sweep, grid_option("--groups", help="How many cells the design has.")],
    covariates: Annotated[Sweep | None, grid_option("--covariates", help="Default: 0.")] = None,
    f: CohensF = None,
    total: Total = None,
    goal: Goal,
) -> Report:
    """A main effect or interaction in a factorial design; ANCOVA.

    f is the standard deviation of the term's effects divided by that of the error, so that
    f^2 = eta^2 / (1 - eta^2) for the partial eta^2. n is N over the cells, rounded up.

      ncp = f^2 N    df2 = N - groups - covariates

    Example: variate power factorial --df1 2 --groups 6 --f 0.25 --power 0.9
    """

    def study(df1: int, groups: int, covariates: int | None, f: float | None) -> Study:
        return Study(power.factorial(df1, groups, covariates or 0), f)

    options = {"df1": df1, "groups": groups, "covariates": covariates, "f": f}
    return answer_grid("Factorial ANOVA or ANCOVA", study, options, total, goal)


def regression(
    *,
    predictors: Annotated[Sweep, grid_option("--predictors", help="In the full model.")],
    tested: Annotated[Sweep | None, grid_option("--tested", help="Default: all of them.")] = None,
    f2: Annotated[Sweep | None, grid_option("--f2", help="The effect size, Cohen's f^2.")] = None,
    r2: Annotated[Sweep | None, grid_option("--r2", help="The full model's R^2.")] = None,
    r2_change: Annotated[
        Sweep | None, grid_option("--r2-change", help="What the tested predictors add to R^2.")
    ] = None,
    total: Total = None,
    goal: Goal,
) -> Report:
    """Linear regression on fixed predictors: R^2, or an increment in it.

    f2 = (the R^2 that the tested predictors add) / (1 - the full model's R^2).

      ncp = f2 N    df1 = tested    df2 = N - predictors - 1

    Example: variate power regression --predictors 5 --r2 0.1 --power 0.8
    """
    if (f2 and r2) or (r2_change and not (r2 and tested)):
        raise InputError("give either --f2 or --r2; --r2-change needs --r2 and --tested")

    def study(
        predictors: int,
        tested: int | None,
        f2: float | None,
        r2: float | None,
        r2_change: float | None,
    ) -> Study:
        design = power.regression(predictors, tested)
        if r2 is not None and r2_change is None and design.df1 < predictors:
            raise InputError("to test only some predictors, give what they add with --r2-change")
        return Study(design, f2 if r2 is None else power.f2_from_r2(r2, r2_change))

    options = {"predictors": predictors, "tested": tested, "f2": f2, "r2": r2}
    return answer_grid("Linear regression", study, options | {"r2_change": r2_change}, total, goal)


def chisq(
    *,
    df: Annotated[Sweep, grid_option("--df", help="The test's degrees of freedom.")],
    w: Annotated[Sweep | None, grid_option("--w", help="The effect size, Cohen's w.")] = None,
    total: Total = None,
    goal: Goal,
) -> Report:
    """Chi-square tests of fit or of independence.

    w^2 is the sum over the cells of (p1 - p0)^2 / p0, where p0 is a cell's probability under the
    null hypothesis and p1 its true one.

      ncp = w^2 N

    Example: variate power chisq --df 2 --w 0.3 --power 0.8,0.9
    """

    def study(df: int, w: float | None) -> Study:
        return Study(power.chisq(df), w)

    return answer_grid("Chi-square test", study, {"df": df, "w": w}, total, goal)


def hotelling(
    *,
    kind: Annotated[Literal["one", "two"], Option(help="The number of samples.")],
    dim: Annotated[Sweep, grid_option("--dim", help="How many variables, P.")],
    distance: Annotated[Sweep | None, grid_option("--distance", help="The effect size, D.")] = None,
    n: PerGroup = None,
    goal: Goal,
) -> Report:
    """Hotelling's T^2, for one sample or two.

    D is the Mahalanobis distance between the means. The critical value is that of F.

      one:  ncp = D^2 n       df1 = P    df2 = n - P
      two:  ncp = D^2 n / 2   df1 = P    df2 = 2 n - P - 1

    Example: variate power hotelling --kind two --dim 4 --distance 0.8 --power 0.8
    """

    def study(dim: int, distance: float | None) -> Study:
        return Study(power.hotelling(kind, dim), distance)

    options = {"dim": dim, "distance": distance}
    return answer_grid(f"Hotelling's T² ({kind})", study, options, n, goal)
