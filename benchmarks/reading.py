"""Tables and values from files and standard input, whole process: speed and peak memory."""

import os
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

from harness import Comparison, Measurement, peak_megabytes, python, rscript, scratch, variate

MILLION = 10**6
SCIPY_CDF = """
import polars as pl
from scipy.special import ncfdtr
def cdf(x, a, b, ncp):
    return pl.Series("cdf", ncfdtr(2 * a, 2 * b, ncp, x / (1 - x) * b / a))
def extended(rows):
    return rows.with_columns(cdf(*(rows[name].to_numpy() for name in ("x", "a", "b", "ncp"))))
"""


@cache
def typical_rows() -> pl.DataFrame:
    """Shapes from 0.5 to 50, ncp up to 50, and x drawn from each row's own law."""
    rng = np.random.default_rng(1)
    a, b = 0.5 * 100 ** rng.random((2, MILLION))
    ncp = rng.uniform(0, 50, MILLION)
    numerator = rng.noncentral_chisquare(2 * a, ncp)
    x = np.minimum(numerator / (numerator + rng.chisquare(2 * b)), 1 - 1e-9)
    return pl.DataFrame({"x": x, "a": a, "b": b, "ncp": ncp})


def table_job(work: str, rows: pl.DataFrame, dialect: dict[str, object]) -> Comparison:
    source, result = scratch("rows.csv"), scratch("result.csv")
    rows.write_csv(source, **dialect)
    polars = f"extended(pl.read_csv({str(source)!r}, **{dialect})).write_csv({str(result)!r})"
    table = (
        f"d <- data.table::fread('{source}'); d$cdf <- pbeta(d$x, d$a, d$b, d$ncp);"
        f"data.table::fwrite(d, '{result}')"
    )
    peers = {"SciPy with polars": python(SCIPY_CDF + polars)}
    if rows is typical_rows() and not dialect:
        peers["R with data.table"] = rscript(table, "data.table")
    ours = variate("ncbeta", "cdf", "--input", source, "-o", result)
    return Comparison(work, ours, peers, target=3 if "R with data.table" in peers else 2)


def input_rows() -> Iterator[Comparison]:
    yield table_job("1e6 `--input` rows, CSV to CSV", typical_rows(), {})


def input_dialects() -> Iterator[Comparison]:
    rows = typical_rows()
    european = {"separator": ";", "decimal_comma": True}
    yield table_job("1e6 `--input` rows with decimal commas", rows, european)
    named = rows.with_columns(name=pl.format("case {}, run-1", pl.int_range(MILLION)))
    yield table_job("1e6 `--input` rows with quoted text", named, {})
    wide = rows.head(50_000).with_columns(pl.col("x").alias(f"unused{k}") for k in range(100))
    yield table_job("50,000 `--input` rows of 104 columns", wide, {})


def input_json_lines() -> Iterator[Comparison]:
    source, result = scratch("rows.jsonl"), scratch("result.jsonl")
    typical_rows().write_ndjson(source)
    polars = f"extended(pl.read_ndjson({str(source)!r})).write_ndjson({str(result)!r})"
    ours = variate("ncbeta", "cdf", "--input", source, "-o", result)
    peers = {"SciPy with polars": python(SCIPY_CDF + polars)}
    yield Comparison("1e6 `--input` rows, JSONL to JSONL", ours, peers)


def input_parquet() -> Iterator[Comparison]:
    source, result = scratch("rows.parquet"), scratch("result.parquet")
    typical_rows().write_parquet(source)
    polars = f"extended(pl.read_parquet({str(source)!r})).write_parquet({str(result)!r})"
    ours = variate("ncbeta", "cdf", "--input", source, "-o", result)
    peers = {"SciPy with polars": python(SCIPY_CDF + polars)}
    yield Comparison("1e6 `--input` rows, Parquet to Parquet", ours, peers)


def standard_input() -> Iterator[Comparison]:
    source = scratch("values.txt")
    typical_rows().select("x").write_csv(source, include_header=False)
    polars = (
        "import sys\nx = pl.read_csv(sys.stdin.buffer, has_header=False).to_series().to_numpy()\n"
        "cdf(x, 5.0, 3.0, 20.0).to_frame().write_csv(sys.stdout.buffer, include_header=False)"
    )
    ours = variate("ncbeta", "cdf", "--a", 5, "--b", 3, "--ncp", 20, stdin=source)
    peers = {"SciPy with polars": python(SCIPY_CDF + polars, stdin=source)}
    yield Comparison("1e6 values on standard input", ours, peers)


def dated_prices() -> Iterator[Comparison]:
    source = scratch("prices.csv")
    steps = np.random.default_rng(2).normal(0, 0.01, (2500, 20))
    days = np.busday_offset("2010-01-04", np.arange(len(steps)))
    prices = pl.DataFrame((100 * np.exp(steps.cumsum(axis=0))).round(3)).with_columns(Date=days)
    for name, spelling in (("ISO", "%Y-%m-%d"), ("American", "%m/%d/%Y")):
        prices.reverse().write_csv(source, date_format=spelling)
        polars = (
            f"import numpy as np, polars as pl; rows = pl.read_csv({str(source)!r});"
            f"rows = rows.sort(pl.col('Date').str.to_date({spelling!r})).drop('Date');"
            "print(np.cov(np.diff(np.log(rows.to_numpy()), axis=0).T))"
        )
        ours, peers = variate("cov", source, "--prices"), {"NumPy with polars": python(polars)}
        yield Comparison(
            f"`cov` of 2,500 × 20 prices, newest first, {name} dates", ours, peers, 1.2
        )


def input_memory() -> Iterator[Measurement]:
    source, peaks = scratch("rows.csv"), []
    for millions in (1, 10):
        pl.concat([typical_rows()] * millions).write_csv(source)
        peaks.append(peak_megabytes("ncbeta", "cdf", "--input", source, "-o", os.devnull))
    small, large = peaks
    work = "Peak memory, 1e7 `--input` rows over 1e6"
    yield Measurement(work, f"{large / small:.2f}x", large < 1.2 * small, f"{large:.0f} MB")


JOBS = [
    input_rows,
    input_dialects,
    input_json_lines,
    input_parquet,
    standard_input,
    dated_prices,
    input_memory,
]
