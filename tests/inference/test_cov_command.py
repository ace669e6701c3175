"""`variate cov`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from command import run, run_json

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "tests" / "reference" / "covariance"
PRICES = ROOT / "examples" / "data" / "eustock_prices.csv"


def test_gaps_give_the_ml_estimate_by_default():
    case = json.loads((REFERENCE / "covariances.json").read_text())[1]
    report = run_json("cov", REFERENCE / "airquality.csv")
    assert (report["method"], report["rows"], report["labels"][0]) == ("ml", 153, "Ozone")
    np.testing.assert_allclose(report["matrix"], case["matrix"], rtol=1e-11)
    np.testing.assert_allclose(report["mean"], case["mean"], rtol=1e-11)


def test_a_pipe_gets_a_labelled_scale(tmp_path):
    figure = tmp_path / "correlations.svg"
    matrix = run("cov", PRICES, "--prices", "--columns", "SMI,DAX", "--plot", figure).stdout
    report = run_json("risk", "--cov", "-", "--weights", "DAX=1", stdin=matrix)
    expected = np.log(pd.read_csv(PRICES)["DAX"]).diff().std()
    np.testing.assert_allclose(report["summary"][0]["mean"], expected, rtol=1e-13)
    assert "SMI" in figure.read_text()


def test_a_singular_result_says_so_and_names_the_remedy():
    note = run("cov", REFERENCE / "wide.csv").stderr
    assert "singular, with rank 8 of 14" in note and "--method shrink" in note
    assert not run("cov", REFERENCE / "wide.csv", "--method", "shrink").stderr
