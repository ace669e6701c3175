"""`variate risk`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from command import run, run_json
from markets import simulate
from variate import risk

ROOT = Path(__file__).parents[2]
PRICES = ROOT / "examples" / "data" / "eustock_prices.csv"
EUSTOCK = json.loads((ROOT / "tests" / "reference" / "posteriors.json").read_text())["d_all"]


def test_the_normal_model_gives_the_exact_posterior():
    returns = np.log(pd.read_csv(PRICES)).diff()[1:].to_csv(index=False)
    report = run_json("risk", "--model", "normal", stdin=returns)
    for row, name in zip(report["summary"], ("volatility", "VaR99"), strict=False):
        assert "rhat" not in row
        for field in ("mean", "sd", "q2.5", "q50", "q97.5"):
            assert row[field] == pytest.approx(EUSTOCK["portfolio"][name][field], rel=1e-8)
    backtest = report["backtest"]
    assert backtest["historical_var"] == pytest.approx(EUSTOCK["historical_VaR99"], rel=1e-10)
    at_least = stats.binom.sf(backtest["breaches"] - 1, backtest["periods"], 0.01)
    assert backtest["p_value"] == pytest.approx(at_least) and at_least < 0.001


def test_the_command_and_the_library_agree():
    report = run_json("risk", PRICES, "--prices", "--horizon", 3)
    result = risk.portfolio(pd.read_csv(PRICES), prices=True, horizon=3)
    assert report["model"] == "filtered"
    assert [row["mean"] for row in report["summary"][:3]] == pytest.approx(result.estimates, 1e-12)
    assert report["backtest"] == pytest.approx(result.backtest._asdict())


def test_one_asset_gets_no_minimum_variance_table():
    def shown(*options):
        return run("risk", PRICES, "--prices", *options).stdout.lower()

    assert "minimum" in shown() and "minimum" not in shown("--columns", "DAX")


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
    assert report["backtest"]["historical_periods"] == 1859 // 5
    assert "Fractions or amounts of money" in run("risk", "--help").stdout


def test_many_assets_fit_a_screen_and_a_figure(tmp_path):
    simulate(1, 60, 50, gaps=0.02, late=2, listed=30).write(tmp_path / "prices.csv")
    saving = "--plot", "risk.svg", "--draws", "draws.csv", "-n", 3
    lines = run("risk", "prices.csv", "--prices", *saving, cwd=tmp_path).stdout.splitlines()
    assert len(lines) < 36 and lines[2].startswith("volatility")
    assert "the largest 15 of 60" in (tmp_path / "risk.svg").read_text()
    assert pd.read_csv(tmp_path / "draws.csv").shape == (12, 2 + 3 + 2 * 60)
