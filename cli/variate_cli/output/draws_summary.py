"""Rows of means, sds and quantiles, from draws or from theory, as a report."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from variate_cli.output.results import Record, Report, Section, Table

MOMENTS = {
    "mean": "mean",
    "mcse_mean": "its error",
    "expected_mean": "expected mean",
    "sd": "sd",
    "expected_sd": "expected sd",
}
QUANTILE_DIGITS, ERROR_DIGITS = 4, 2


def summary_report(
    fields: Record, rows: Sequence[Record], title: str, notes: Sequence[str] = (), ok: bool = True
) -> Report:
    """JSON has the `fields`, and the rows as its `summary`."""
    return Report(
        {**fields, "summary": list(rows)},
        records=lambda: rows,
        view=lambda: [*summary_sections(rows, title), *notes],
        ok=ok,
    )


def summary_sections(rows: Sequence[Record], title: str) -> Iterator[Section]:
    """What stands before `variable` in a row, such as a df, is shown in every table."""
    quantiles = {key: f"{key[1:]}%" for key in rows[0] if key.startswith("q")}
    if "mcse_mean" not in rows[0]:  # They are exact.
        yield _table(rows, {"mean": "mean", "sd": "sd", **quantiles}, title)
        return
    known = {
        key: heading
        for key, heading in MOMENTS.items()
        if any(row[key] is not None for row in rows)
    }
    yield _table(rows, known, title, rough=["mcse_mean"])
    yield _table(rows, quantiles, "Quantiles")._replace(digits=QUANTILE_DIGITS)
    errors = {f"mcse_{key}": heading for key, heading in quantiles.items()}
    yield _table(rows, errors, "Their Monte Carlo errors", rough=list(errors))


def _table(
    rows: Sequence[Record], headings: Mapping[str, str], title: str, rough: Sequence[str] = ()
) -> Table:
    """The `rough` columns are errors, which merit few digits."""
    grid = list(takewhile(lambda key: key != "variable", rows[0]))

    def cell(row: Record, key: str) -> object:
        is_rounded = key in rough and row[key] is not None
        return float(f"{row[key]:.{ERROR_DIGITS}g}") if is_rounded else row[key]

    cells = [[cell(row, key) for key in ("variable", *grid, *headings)] for row in rows]
    return Table(["", *grid, *headings.values()], cells, title)
