"""`variate risk`."""

import json
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from command import run, run_json

ROOT = Path(__file__).parents[2]
PRICES = ROOT / "examples" / "data" / "eustock_prices.csv"
EUSTOCK = json.loads((ROOT / "tests" / "reference" / "posteriors.json").read_text())["d_all"]


def test_reference_risk():
    report = run_json("risk", PRICES, "--prices")
    for row, name in zip(report["summary"], ("volatility", "VaR99"), strict=False):
        for field in ("mean", "sd", "q2.5", "q50", "q97.5"):
            assert row[field] == pytest.approx(EUSTOCK["portfolio"][name][field], rel=1e-8)
    backtest = report["backtest"]
    assert backtest["historical_var"] == pytest.approx(EUSTOCK["historical_VaR99"], rel=1e-10)
    assert (backtest["breaches"], backtest["expected_breaches"]) == (39, pytest.approx(18.59))
    assert backtest["p_value"] == pytest.approx(stats.binom.sf(38, 1859, 0.01))


def test_prices_listed_newest_first_give_the_same_risk():
    prices = pd.read_csv(PRICES)[:60]
    prices.insert(0, "Date", pd.date_range("2020-01-01", periods=60))
    forwards, backwards = (
        run_json("risk", "-", "--prices", "--seed", 1, stdin=table.to_csv(index=False))
        for table in (prices, prices[::-1])
    )
    assert forwards == backwards


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([PRICES], "", "add --prices"),
        (["-", "--prices"], "a\n2\n-1\n5\n", "the price of a is -1"),
        ([PRICES, "--prices", "--level", 99], "", "such as 0.99"),
    ],
)
def test_refusals(arguments, stdin, message):
    assert message in run("risk", *arguments, stdin=stdin, status=2).stderr
