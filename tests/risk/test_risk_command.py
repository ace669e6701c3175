"""`variate risk`."""

import json
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from command import run, run_json
from markets import simulate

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
        ([PRICES, "--prices", "--prior-df", 1000], "", "--prior-scale"),
        ([PRICES, "--cov", 1], "", "either"),
    ],
)
def test_refusals(arguments, stdin, message):
    assert message in run("risk", *arguments, stdin=stdin, status=2).stderr


def test_holdings_are_priced_and_weights_say_what_they_are():
    report = run_json("risk", PRICES, "--holdings", '{"FTSE": 100, "SMI": 200}', "--horizon", 5)
    last = pd.read_csv(PRICES).iloc[-1]
    assert report["weights"] == {"DAX": 0, "SMI": 200 * last.SMI, "CAC": 0, "FTSE": 100 * last.FTSE}
    assert report["backtest"]["periods"] == 1859 // 5
    assert "Fractions or amounts of money" in run("risk", "--help").stdout


def test_many_assets_fit_a_screen_and_a_figure(tmp_path):
    simulate(1, 60, 50, gaps=0.02, late=2, listed=30).write(tmp_path / "prices.csv")
    saving = "--plot", "risk.svg", "--draws", "draws.csv", "-n", 3
    lines = run("risk", "prices.csv", "--prices", *saving, cwd=tmp_path).stdout.splitlines()
    assert len(lines) < 36 and lines[2].startswith("volatility")
    assert "the largest 15 of 60" in (tmp_path / "risk.svg").read_text()
    assert pd.read_csv(tmp_path / "draws.csv").shape == (12, 2 + 3 + 2 * 60)
