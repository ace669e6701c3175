"""`variate test equal-cov`, `sphericity`, `independence` and `cov`."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from typer import Argument, Option

from variate import inference
from variate._support.wording import counted
from variate.errors import InputError
from variate.inference import CovarianceTest
from variate_cli.commands.data_sets import blamed_on, column_names
from variate_cli.commands.hypothesis.options import (
    By,
    Data,
    FailBelow,
    ResamplingOptions,
    Variables,
)
from variate_cli.commands.hypothesis.reports import (
    data_used,
    gated_report,
    hypothesis_line,
    shown_p,
)
from variate_cli.output.results import Report, Section, Table

# Each test's title, and the name of its statistic.
TITLES = {
    "equal-cov": ("Box's test of equal covariance matrices", "M"),
    "sphericity": ("Mauchly's test of sphericity", "W"),
    "independence": ("Likelihood-ratio test of independence", "determinant ratio"),
    "cov": ("Likelihood-ratio test of a covariance matrix", "statistic"),
}


def equal_cov(
    *,
    data: Annotated[
        list[str] | None,
        Argument(metavar="[DATA]...", help="One table with --by, or one for each group."),
    ] = None,
    variables: Variables,
    resampling: ResamplingOptions,
    by: By = None,
    fail_below: FailBelow = None,
) -> Report:
    """Do groups, or periods, share one covariance matrix?

    This is Box's M test, with its exact p-value. If the rows' kurtosis is not normal, the report
    leads with a permutation p-value.

    Example: variate test equal-cov examples/data/iris.csv --by Species
    """
    data = data or ["-"]
    if (len(data) == 1) == (by is None):
        raise InputError("give one file and --by, or a file for each group")
    if len(set(data)) < len(data):
        raise InputError("a file is given twice; each group needs its own")
    tables = [variables.load(source, by) for source in data]
    options, first = resampling.for_gate(fail_below, *tables), tables[0]
    if by is None:
        test = inference.equal_cov_test({table.name: table.labelled for table in tables}, **options)
    else:
        with blamed_on(first):
            test = inference.equal_cov_test(first.labelled, by=first.groups, **options)
    return _report("equal-cov", test, first.columns, fail_below)


def sphericity(
    *,
    data: Data = "-",
    variables: Variables,
    resampling: ResamplingOptions,
    contrasts: Annotated[
        bool,
        Option("--contrasts", help="Test the columns' differences, as for repeated measures."),
    ] = False,
    by: By = None,
    fail_below: FailBelow = None,
) -> Report:
    """Are the columns uncorrelated, and equally variable?

    This is Mauchly's test, with its exact p-value. With --by, each group has its own mean. If the
    rows' kurtosis is not normal, the report leads with a bootstrap p-value.

    Example: variate test sphericity examples/data/iris_setosa.csv
    """
    table = variables.load(data, by)
    with blamed_on(table):
        test = inference.sphericity_test(
            table.labelled,
            contrasts=contrasts,
            by=table.groups,
            **resampling.for_gate(fail_below, table),
        )
    return _report("sphericity", test, table.columns, fail_below)


def independence(
    *,
    data: Data = "-",
    variables: Variables,
    resampling: ResamplingOptions,
    blocks: Annotated[
        str | None,
        Option(metavar="A,B:C,D", help="Blocks of columns. Default: each column on its own."),
    ] = None,
    fail_below: FailBelow = None,
) -> Report:
    """Are the columns, or blocks of them, uncorrelated?

    The p-value is exact. If the rows' kurtosis is not normal, the report leads with a permutation
    p-value.

    Example: variate test independence examples/data/mtcars.csv --blocks mpg,qsec:wt,hp
    """
    if blocks is not None and variables.columns is not None:
        raise InputError("--blocks already names the columns; leave out --columns")
    names = [] if blocks is None else [column_names("--blocks", part) for part in blocks.split(":")]
    table = variables.load(data, columns=[name for block in names for name in block])
    with blamed_on(table):
        test = inference.independence_test(
            table.labelled, blocks=names or None, **resampling.for_gate(fail_below, table)
        )
    return _report("independence", test, table.columns, fail_below)


def cov(
    *,
    data: Data = "-",
    scale: Annotated[str, Option(metavar="M", help="The covariance under the hypothesis.")],
    variables: Variables,
    resampling: ResamplingOptions,
    fail_below: FailBelow = None,
) -> Report:
    """Is the covariance matrix a given one?

    The p-value is exact. If the rows' kurtosis is not normal, the report leads with a bootstrap
    p-value.

    Example: variate test cov examples/data/iris_setosa.csv --columns Sepal.Length --scale 0.1
    """
    from variate_cli.input.shapes.matrix import read_matrix

    table, given = variables.load(data), read_matrix(scale, variables.reading).as_scale()
    with blamed_on(table):
        test = inference.cov_test(table.labelled, given, **resampling.for_gate(fail_below, table))
    return _report("cov", test, table.columns, fail_below)


def _report(
    name: str, test: CovarianceTest, columns: Sequence[str], fail_below: float | None
) -> Report:
    if fail_below and _is_least(test) and fail_below <= test.leading_p_value:
        raise InputError(
            f"the {test.leading} p-value is {test.leading_p_value:.3g}, the least that "
            f"{counted(test.resamples, 'resample')} can give, so it cannot be compared with "
            f"--fail-below {fail_below:g}; raise that, or --resamples"
        )
    fields = {key: value for key, value in test._asdict().items() if value is not None}
    return gated_report(
        {"test": name, **fields, "columns": columns},
        lambda: _view(*TITLES[name], test, columns),
        [test.leading_p_value],
        fail_below,
        [fields],
    )


def _is_least(test: CovarianceTest) -> bool:
    """Whether no resample reached the data, so that more might give a smaller p-value."""
    return test.resamples > 0 and test.leading_p_value == 1 / (test.resamples + 1)


def _view(
    title: str, symbol: str, test: CovarianceTest, columns: Sequence[str]
) -> Iterator[Section]:
    yield f"{title}\n{hypothesis_line(test.hypothesis)}"
    figures: list[tuple[str, float | str]] = []
    if test.resamples:
        figures.append((f"{test.leading} p-value", test.leading_p_value))
    figures += [
        ("p-value if normal" if test.resamples else "exact p-value", shown_p(test.log_p_value)),
        (symbol, test.statistic),
        ("df", test.df),
    ]
    if test.greenhouse_geisser is not None and test.huynh_feldt is not None:
        figures.append(("Greenhouse-Geisser epsilon", test.greenhouse_geisser))
        figures.append(("Huynh-Feldt epsilon", test.huynh_feldt))
    yield Table([], figures)
    chance = f"p = {test.kurtosis_p_value:.2g}" if test.kurtosis_p_value > 1e-9 else "p < 1e-9"
    kurtosis = (
        f"Mardia's kurtosis is {test.kurtosis:.4g}, against {test.normal_kurtosis:.4g} for normal "
        f"rows ({chance})."
    )
    if test.resamples:
        tails = "heavier" if test.kurtosis > test.normal_kurtosis else "lighter"
        kurtosis += (
            f" With these {tails} tails the exact p-value would mislead, so the {test.leading} "
            f"p-value leads. It rests on {counted(test.resamples, 'resample')}, with seed "
            f"{test.seed}{', and is the least that they can give' * _is_least(test)}."
        )
    yield f"{data_used(columns, test.rows, test.rows_left_out)} {kurtosis}"
