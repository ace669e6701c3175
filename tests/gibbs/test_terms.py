"""Factors, interactions and predictions."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from command import run, run_json
from variate import InputError, gibbs
from variate.tables import model_columns

CARS = pd.read_csv(Path(__file__).parents[2] / "examples" / "data" / "mtcars.csv")
CARS["box"] = np.array(["three", "four", "five"])[CARS["gear"] - 3]
TABLE = {"g": ["b", "a", "c", None], "w": [2.0, 3.0, 5.0, 7.0], "t": [True, False, True, False]}
SHORT = {"n": 10, "chains": 1, "seed": 1}


@pytest.mark.parametrize(
    "frame", [dict, pd.DataFrame, pl.DataFrame, lambda t: pd.DataFrame(t).convert_dtypes()]
)
def test_every_kind_of_table_is_coded_alike(frame):
    columns = model_columns(frame(TABLE), ["g", "w", "t", "g:w"])
    assert columns.labels == ("g=b", "g=c", "w", "t=True", "g=b:w", "g=c:w")
    expected = [[1, 0, 2, 1, 2, 0], [0, 0, 3, 0, 0, 0], [0, 1, 5, 1, 0, 5]]
    assert columns.values[:3].tolist() == expected
    assert np.isnan(columns.values[3, [0, 1, 4, 5]]).all()
    assert columns.terms["g:w"] == slice(4, 6)


@pytest.mark.parametrize(
    ("terms", "options", "labels"),
    [
        (["g:w"], {}, "g=a:w g=b:w g=c:w"),
        (["g", "t"], {"intercept": False}, "g=a g=b g=c t=True"),
        (["g"], {"used": np.array([True, False, True, True])}, "g=c"),
        (["W : w"], {}, "w:w"),
    ],
)
def test_columns_are_those_of_rs_model_matrix(terms, options, labels):
    assert model_columns(TABLE, terms, **options).labels == tuple(labels.split())


def test_categories_keep_their_order_and_a_colon_may_be_part_of_a_name():
    dose = pd.Categorical([2, 1, 3], [3, 2, 1, 0])
    table = pd.DataFrame({"dose": dose, "a:b": [1, 2, 4]})
    assert model_columns(table, ["dose", "a:b"]).labels == ("dose=2", "dose=1", "a:b")


@pytest.mark.parametrize(
    ("table", "terms", "message"),
    [
        (TABLE, ["w:z"], "no column z for the term w:z"),
        (TABLE, ["g:w", "w:g"], "given twice"),
        ({"g": ["a", "a"]}, None, "g has 1 level"),
        ({"w": [1, "high", 3]}, None, "also 'high'"),
        ({"w": [1, 2], "v": [1]}, None, "same number of rows"),
        ({"day": pd.date_range("2020", periods=3)}, None, "holds dates"),
        ({"id": [f"r{i}" for i in range(3000)]}, None, "2,999 of them for id"),
        ({"w": [1e200, 1]}, ["w:w"], "w:w holds inf"),
    ],
)
def test_unusable_terms(table, terms, message):
    with pytest.raises(InputError, match=message):
        model_columns(table, terms)


def by_hand(table):
    four, three = (table["box"] == level for level in ("four", "three"))
    wt, hp = table["wt"], table["hp"]
    return np.column_stack([np.ones(len(table)), wt, hp, wt * hp, four, three])


def test_the_command_fits_and_predicts_as_least_squares_does(tmp_path):
    new = pd.DataFrame({"box": ["five", "three"], "note": "x", "hp": [90, 300], "wt": [2, 6]})
    new.to_csv(tmp_path / "new.csv", index=False)
    model = "gibbs", "regression", "-", "--y", "mpg", "--x", "wt,hp,wt:hp,box", "-n", 10
    report = run_json(*model, "--predict", tmp_path / "new.csv", stdin=CARS.to_csv(index=False))
    rows = {row["variable"]: row for row in report["summary"]}
    x, ahead = by_hand(CARS), by_hand(new)
    b, (squares,), *_ = np.linalg.lstsq(x, CARS["mpg"])
    names = ["Intercept", "wt", "hp", "wt:hp", "box=four", "box=three"]
    assert [rows[f"B[{name},mpg]"]["mean"] for name in names] == pytest.approx(b, rel=1e-9)
    # The default prior adds one row with the residual variance, and one degree of freedom.
    leverage = (ahead @ np.linalg.inv(x.T @ x) @ ahead.T).diagonal()
    upper = stats.t.ppf(0.975, 27, ahead @ b, np.sqrt(squares / 26 * (1 + leverage)))
    assert [rows[f"y[{i},mpg]"]["q97.5"] for i in (1, 2)] == pytest.approx(upper, rel=1e-9)


def test_a_fault_in_the_new_rows_is_reported_under_their_name(tmp_path):
    (tmp_path / "new.csv").write_text("box\nfour\nsix\n")
    model = "gibbs", "regression", "-", "--y", "mpg", "--x", "box", "--predict", "new.csv"
    done = run(*model, stdin=CARS.to_csv(index=False), status=2, cwd=tmp_path)
    assert "new.csv, data row 2: box is six" in done.stderr


@pytest.mark.parametrize("kind", ["flat", "independent"])
def test_predictions_add_noise_of_covariance_sigma_and_leave_the_rest(kind):
    options = {"prior": gibbs.Prior(kind=kind), "n": 4000, "chains": 1, "seed": 1}
    y, x = CARS[["mpg", "qsec"]], CARS[["wt", "hp"]]
    result = gibbs.regression(y, x, predict=x[["hp", "wt"]][:5], **options)
    assert np.array_equal(result["B"], gibbs.regression(y, x, **options)["B"])
    noise = result["y"] - np.column_stack([np.ones(5), x[:5]]) @ result["B"]
    white = np.linalg.solve(np.linalg.cholesky(result["Sigma"]), noise.mT).reshape(-1, 10)
    assert white.T @ white / len(white) == pytest.approx(np.eye(10), abs=0.08)


def test_a_prediction_from_too_few_rows_has_no_sd():
    y, x = [[1, 2], [3, 1], [2, 5], [4, None]], [1, 2, 4, 3]
    gaps = gibbs.regression(y, x, predict=[5], prior=gibbs.Prior(scale=1), **SHORT)
    assert [row.sd == np.inf for row in gaps.summary[-2:]] == [False, True]


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"wt": [3], "HP ": [None]}, "row 1: hp is missing"),
        ({"wt": [3], "power": [1]}, "hp is not in the new rows"),
        ([[1, 2, 3]], "a column for each of wt and hp"),
        ({"wt": ["heavy"], "hp": [1]}, "have numbers there"),
    ],
)
def test_unusable_new_rows(new, message):
    with pytest.raises(InputError, match=message):
        gibbs.regression(CARS["mpg"], CARS[["wt", "hp"]], predict=new, **SHORT)
