"""`variate test equal-cov`, `sphericity`, `independence` and `cov`."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from variate import inference
from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.commands.data_sets import DataOptions, Total, column_names
from variate_cli.commands.hypothesis.options import (
    By,
    Data,
    FailBelow,
    ResamplingOptions,
    Sd,
    vector,
)
from variate_cli.commands.hypothesis.reports import (
    data_used,
    gated_report,
    hypothesis_line,
    record_of,
    shown_p,
)
from variate_cli.output.results import Report, Section, Table

if TYPE_CHECKING:
    from variate.inference import CovarianceTest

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
    by: By = None,
    total: Annotated[
        str | None,
        Option(metavar="N,M", help="The files are covariance matrices, of so many rows each."),
    ] = None,
    fail_below: FailBelow = None,
    resampling: ResamplingOptions,
    table: DataOptions,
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
    if by is not None and total is not None:
        raise InputError("with --total, give a matrix for each group in place of --by")
    options = resampling.for_gate(fail_below)
    if by is not None:
        with table.opened(data[0]) as source:
            test = inference.equal_cov_test(source, by=by, **options, **table.choices)
    elif total is None:
        tables = dict(_observations(path, table) for path in data)
        test = inference.equal_cov_test(tables, **options)
    else:
        totals = _totals(total)
        with ExitStack() as files:
            matrices = [files.enter_context(table.opened(path, totals[0])) for path in data]
        test = inference.equal_cov_test(
            {matrix.name: matrix for matrix in matrices},
            total=totals if len(totals) > 1 else totals[0],
            **options,
            **table.choices,
        )
    return _report("equal-cov", test, fail_below)


def _observations(path: str, table: DataOptions) -> tuple[str, object]:
    """A file's name and rows. They are read here so that a fault is reported at its own line."""
    from variate.tables import observations

    with table.opened(path) as source:
        rows = observations(source, independent=True, takes_total=True, **table.choices)
    return source.name, rows


def _totals(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"--total needs whole numbers between commas, not {text!r}") from None


def sphericity(
    *,
    data: Data = "-",
    contrasts: Annotated[
        bool,
        Option("--contrasts", help="Test the columns' differences, as for repeated measures."),
    ] = False,
    by: By = None,
    total: Total = None,
    sd: Sd = None,
    fail_below: FailBelow = None,
    resampling: ResamplingOptions,
    table: DataOptions,
) -> Report:
    """Are the columns uncorrelated, and equally variable?

    This is Mauchly's test, with its exact p-value. It is not the test for repeated measures:
    --contrasts gives that, and so does `test repeated`. With --by, each group has its own mean. If
    the rows' kurtosis is not normal, the report leads with a permutation p-value.

    Example: variate test sphericity examples/data/iris_setosa.csv
    """
    with table.opened(data, total) as source:
        test = inference.sphericity_test(
            source,
            contrasts=contrasts,
            by=by,
            total=total,
            sd=vector(sd, table.reading),
            **resampling.for_gate(fail_below),
            **table.choices,
        )
    return _report("sphericity", test, fail_below)


def independence(
    *,
    data: Data = "-",
    blocks: Annotated[
        str | None,
        Option(metavar="A,B:C,D", help="Blocks of columns. Default: each column on its own."),
    ] = None,
    total: Total = None,
    fail_below: FailBelow = None,
    resampling: ResamplingOptions,
    table: DataOptions,
) -> Report:
    """Are the columns, or blocks of them, uncorrelated?

    The p-value is exact. If the rows' kurtosis is not normal, the report leads with a permutation
    p-value.

    Example: variate test independence examples/data/mtcars.csv --blocks mpg,qsec:wt,hp
    """
    names = None if blocks is None else [column_names("--blocks", b) for b in blocks.split(":")]
    with table.opened(data, total) as source:
        test = inference.independence_test(
            source, blocks=names, total=total, **resampling.for_gate(fail_below), **table.choices
        )
    return _report("independence", test, fail_below)


def cov(
    *,
    data: Data = "-",
    scale: Annotated[str, Option(metavar="M", help="The covariance under the hypothesis.")],
    total: Total = None,
    sd: Sd = None,
    fail_below: FailBelow = None,
    resampling: ResamplingOptions,
    table: DataOptions,
) -> Report:
    """Is the covariance matrix a given one?

    The p-value is exact. If the rows' kurtosis is not normal, the report leads with a bootstrap
    p-value.

    Example: variate test cov examples/data/iris_setosa.csv --columns Sepal.Length --scale 0.1
    """
    from variate_cli.input.shapes.matrix import read_matrix

    given, sds = read_matrix(scale, table.reading).as_scale(), vector(sd, table.reading)
    with table.opened(data, total) as source:
        test = inference.cov_test(
            source, given, total=total, sd=sds, **resampling.for_gate(fail_below), **table.choices
        )
    return _report("cov", test, fail_below)


def _report(name: str, test: "CovarianceTest", fail_below: float | None) -> Report:
    if fail_below and _is_least(test) and fail_below <= test.leading_p_value:
        raise InputError(
            f"the {test.leading} p-value is {test.leading_p_value:.3g}, the least that "
            f"{counted(test.resamples, 'resample')} can give, so it cannot be compared with "
            f"--fail-below {fail_below:g}; raise that, or --resamples"
        )
    fields = {key: value for key, value in test._asdict().items() if value is not None}
    document, p_values = {"test": name, **fields}, [test.leading_p_value]
    return gated_report(
        document, lambda: _view(name, test), p_values, fail_below, [record_of(test)]
    )


def _is_least(test: "CovarianceTest") -> bool:
    """Whether no resample reached the data, so that more might give a smaller p-value."""
    return test.resamples > 0 and test.leading_p_value == 1 / (test.resamples + 1)


def _view(name: str, test: "CovarianceTest") -> Iterator[Section]:
    title, symbol = TITLES[name]
    yield f"{title}\n{hypothesis_line(test.hypothesis)}"
    figures: list[tuple[str, float | str | None]] = []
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
    if name == "sphericity" and test.greenhouse_geisser is None:
        yield (
            "This is not the test for repeated measures, which allows correlations. For that, add "
            "--contrasts, or use variate test repeated."
        )
    yield f"{data_used(test)} {_about_tails(test)}"


def _about_tails(test: "CovarianceTest") -> str:
    if math.isnan(test.kurtosis):
        return (
            f"The p-value assumes {test.assumes}, which a matrix cannot confirm. Heavy tails would "
            "make it too small."
        )
    chance = f"p = {test.kurtosis_p_value:.2g}" if test.kurtosis_p_value > 1e-9 else "p < 1e-9"
    kurtosis = (
        f"Mardia's kurtosis is {test.kurtosis:.4g}, against {test.normal_kurtosis:.4g} for normal "
        f"rows ({chance})."
    )
    if not test.resamples:
        return f"{kurtosis} The p-value assumes {test.assumes}."
    tails = "heavier" if test.kurtosis > test.normal_kurtosis else "lighter"
    least = ", and is the least that they can give" if _is_least(test) else ""
    return (
        f"{kurtosis} With these {tails} tails the exact p-value would mislead, so the "
        f"{test.leading} p-value leads, which assumes only {test.assumes}. It rests on "
        f"{counted(test.resamples, 'resample')}, with seed {test.seed}{least}."
    )
