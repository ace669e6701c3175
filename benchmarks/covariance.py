"""Covariance estimates and portfolio risk, in the library and from file to file."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from arch import arch_model
from arch.data import sp500
from sklearn.covariance import LedoitWolf

from harness import (
    DATA,
    ROOT,
    Comparison,
    Measurement,
    call,
    peak_megabytes,
    python,
    rscript,
    scratch,
    variate,
)
from variate.inference import covariance
from variate.risk import portfolio

sys.path.insert(0, str(ROOT / "tests"))
from markets import simulate

POLARS_COV = """
import numpy as np, polars as pl
table = pl.read_csv({source!r})
pl.DataFrame(np.cov(table.to_numpy().T), table.columns).write_csv({result!r})
"""
PANDAS_RISK = """
import numpy as np, pandas as pd
from sklearn.covariance import LedoitWolf
returns = np.log(pd.read_csv({source!r}).select_dtypes("number")).diff().dropna()
series = returns.mean(axis=1)
print(series.std(), series.quantile(0.01), LedoitWolf().fit(returns).precision_.sum(axis=1))
"""


def estimates() -> Iterator[Comparison]:
    for columns, rows, repeats in ((5, 100, 100), (50, 750, 20), (500, 2500, 1)):
        returns = simulate(1, columns, rows).returns
        size = f"{columns} columns x {rows:,} rows"
        peers = {"scikit-learn": call(partial(LedoitWolf().fit, returns), repeats)}
        for method in ("ledoit-wolf", "shrink"):
            ours = call(partial(covariance, returns, method), repeats)
            yield Comparison(f"`covariance`, {method}, {size}", ours, peers, rounds=3)
    tall = np.random.default_rng(1).normal(size=(10**6, 10))
    peers = {"NumPy": call(partial(np.cov, tall.T)), "pandas": call(pd.DataFrame(tall).cov)}
    ours = call(partial(covariance, tall))
    yield Comparison("`covariance`, sample, 10 columns x 1,000,000 rows", ours, peers, rounds=3)


def files() -> Iterator[Comparison | Measurement]:
    source, result = scratch("data.csv"), scratch("cov.csv")
    for columns, rows in ((500, 2500), (10, 10**6)):
        values = np.random.default_rng(1).normal(size=(rows, columns)).round(6)
        pl.DataFrame(values, [f"x{j}" for j in range(columns)]).write_csv(source)
        in_r = f"data.table::fwrite(cov(data.table::fread('{source}')), '{result}')"
        peers = {
            "NumPy with polars": python(POLARS_COV.format(source=str(source), result=str(result))),
            "R with data.table": rscript(in_r, "data.table"),
        }
        work = f"`cov`, {columns} columns x {rows:,} rows"
        ours = variate("cov", source, "-o", result)
        yield Comparison(f"{work}, file to file", ours, peers, 1.2, rounds=3)
        yield Measurement(f"{work}, peak memory", f"{peak_megabytes('cov', source):.0f} MB")


def risk() -> Iterator[Comparison | Measurement]:
    """The peer does less: it gives no intervals, and does not cross-validate its weights."""
    source = scratch("prices.csv")
    simulate(1, 500, 2500).write(source)
    for name, path in (("EuStock", DATA / "eustock_prices.csv"), ("500 x 2,500", source)):
        peers = {"pandas with scikit-learn": python(PANDAS_RISK.format(source=str(path)))}
        ours = variate("risk", path, "--prices")
        yield Comparison(f"`risk` on {name} prices, whole process", ours, peers, rounds=3)
    gappy = {"gaps": 0.03, "late": 25}
    for name, options, limit in (("complete", {}, 1), ("gaps and 25 late listings", gappy, 10)):
        simulate(1, 500, 2500, **options).write(source)
        seconds = variate("risk", source, "--prices")()
        megabytes = peak_megabytes("risk", source, "--prices")
        is_met = seconds < limit and megabytes < 500
        figures = f"{seconds:.2f} s, {megabytes:.0f} MB"
        yield Measurement(f"`risk`, 500 x 2,500, {name}", figures, is_met)


def rolled_risk() -> Iterator[Comparison]:
    returns = np.diff(np.log(sp500.load()["Adj Close"].to_numpy()))
    one_call = call(lambda: portfolio(returns[:500], log=True).estimates, 50)
    yield Comparison("`portfolio` on 500 rows", one_call, {"10 ms": lambda: 0.01}, 1)

    def refitted() -> None:
        model = arch_model(100 * returns, dist="t")
        for stop in range(60, len(returns), 20):
            model.fit(last_obs=stop, disp="off", show_warning=False).forecast(start=stop - 1)

    yield Comparison(
        "The backtest of 5,030 days of the S&P 500",
        call(lambda: portfolio(returns, log=True).backtest),
        {"arch, refitted every 20 days": call(refitted)},
        10,
        rounds=3,
    )


JOBS = [estimates, files, risk, rolled_risk]
