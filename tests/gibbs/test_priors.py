"""Half a prior, labelled and masked inputs, and the independent prior's seeds."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from command import run
from variate import InputError, gibbs
from variate.gibbs import Prior

DATA = Path(__file__).parents[2] / "examples" / "data"
AIR, CARS = (pd.read_csv(DATA / f"{name}.csv") for name in ("airquality", "mtcars"))
Y, X = CARS[["mpg", "qsec"]], CARS[["wt"]]
DESIGN = np.column_stack([np.ones(32), X])
SHORT = {"n": 10, "chains": 2, "burn_in": 5, "seed": 1}


def draws(y=Y, x=X, **prior):
    return gibbs.regression(y, x, prior=Prior(**prior), **SHORT).draws


@pytest.mark.parametrize(
    ("weak", "strong", "centre"),
    [
        ({"df": 4}, {"df": 4.1}, "scale"),
        ({"kappa": 1}, {"kappa": 1.1}, "mean"),
        ({"kappa": DESIGN.T @ DESIGN / 32}, {"kappa": np.eye(2) / 10}, "mean"),
        ({"kind": "independent"}, {"cov": 1e6}, "mean"),
    ],
)
def test_a_strength_without_its_centre_is_refused(weak, strong, centre):
    with pytest.raises(InputError, match=f"add `Prior.{centre}`"):
        draws(**strong)
    assert draws(**weak).shape == draws(**strong, **{centre: 1}).shape


def test_the_command_names_the_option_to_add():
    done = run("gibbs", "covariance", DATA / "iris_setosa.csv", "--prior-df", 50, status=2)
    assert "add --prior-scale" in done.stderr


def test_one_row_with_almost_no_df_is_refused():
    with pytest.raises(InputError, match=r"add rows, or raise `Prior.df`"):
        gibbs.covariance([3.0], prior=Prior(df=0.001, scale=1))
    assert math.isfinite(gibbs.covariance([3.0], prior=Prior(0.25, 1), seed=1).summary[1].q97_5)


STACKED = ["B[Intercept,mpg]", "B[wt,mpg]", "B[Intercept,qsec]", "B[wt,qsec]"]


def backwards(values, rows, columns=None):
    """The same labelled values, with every axis reversed."""
    if columns is None:
        return pd.Series(values, rows)[::-1]
    return pd.DataFrame(values, rows, columns).iloc[::-1, ::-1]


@pytest.mark.parametrize(
    ("name", "values", "axes"),
    [
        ("scale", [[9, 1], [1, 2]], [Y.columns, Y.columns]),
        ("scale", [9, 2], [Y.columns]),
        ("mean", [[30, 20], [-5, 0]], [["Intercept", "wt"], Y.columns]),
        ("mean", [30, -5, 20, 0], [STACKED]),
        ("kappa", [[2, 1], [1, 7]], [["Intercept", "wt"]] * 2),
        ("cov", np.diag([1, 2, 3, 4]), [STACKED] * 2),
    ],
)
def test_labelled_priors_are_matched_by_name(name, values, axes):
    found = draws(**{"mean": 0, name: backwards(values, *axes)})
    assert found == pytest.approx(draws(**{"mean": 0, name: values}))


def test_a_vector_prior_takes_the_labels_of_its_one_axis():
    assert np.array_equal(draws(x=None, mean={"qsec": 2, "mpg": 1}), draws(x=None, mean=[1, 2]))
    by_name = draws(y=Y["mpg"], mean={"wt": 2, "Intercept": 1})
    assert np.array_equal(by_name, draws(y=Y["mpg"], mean=[1, 2]))
    with pytest.raises(InputError, match=r"qsec is not in `Prior.scale`"):
        draws(scale=pd.DataFrame(np.eye(2), columns=["mpg", "hp"]))


def test_the_normals_vectors_are_matched_by_name():
    cov = pd.DataFrame([[1, 0.5], [0.5, 2]], columns=["a", "b"])
    vectors = {"mean": [1, 5], "lower": [0, 4], "upper": [2, 9], "init": [1, 8]}
    labelled = {name: backwards(values, ["a", "b"]) for name, values in vectors.items()}
    found, expected = (gibbs.normal(cov, **given, **SHORT).draws for given in (labelled, vectors))
    assert np.array_equal(found, expected)


def test_frames_whose_rows_are_in_different_orders_are_refused():
    with pytest.raises(InputError, match="same row labels in different orders"):
        draws(x=X.sort_values("wt"))
    assert np.array_equal(draws(Y[1:], X[:-1]), draws(Y[1:], X.to_numpy()[:-1]))


def test_masked_values_and_pandas_na_are_missing():
    expected = gibbs.regression(AIR[["Solar.R"]], AIR[["Ozone"]], **SHORT).draws
    masked = np.ma.masked_equal(AIR.fillna(-99).to_numpy(), -99)
    nullable = AIR.convert_dtypes()
    for y, x in [(masked[:, 1], masked[:, :1]), (nullable["Solar.R"], nullable[["Ozone"]])]:
        assert np.array_equal(gibbs.regression(y, x, **SHORT).draws, expected)


@pytest.mark.parametrize("cov", [100, np.arange(1.0, 9)])
def test_the_independent_prior_does_not_depend_on_lapacks_choice_of_basis(cov, monkeypatch):
    """A factorial design has equal singular values, whose vectors may be turned at will."""
    x = (np.arange(32)[:, None] >> np.arange(3) & 1) * 2.0 - [1, 1, 0]
    expected, svd = draws(x=x, mean=0, cov=cov), np.linalg.svd

    def another_svd(matrix, **options):
        left, values, right = found = svd(matrix, **options)
        right[0] *= -1
        for i in np.flatnonzero(np.isclose(values[1:], values[:-1], rtol=1e-12)):
            right[i : i + 2] = [[0.6, 0.8], [-0.8, 0.6]] @ right[i : i + 2]
        return type(found)(left, values, right)

    monkeypatch.setattr(np.linalg, "svd", another_svd)
    assert draws(x=x, mean=0, cov=cov) == pytest.approx(expected, rel=1e-9)


def test_a_prior_that_ties_every_coefficient_to_every_other():
    """Sigma is all but known, so the coefficients' posterior is normal."""
    rng = np.random.default_rng(2)
    x, y, sigma = rng.normal(size=(12, 2)), rng.normal(size=(12, 2)), np.array([[1, 0.5], [0.5, 2]])
    root, design = rng.normal(size=(6, 6)), np.column_stack([np.ones(12), x])
    cov, mean = 0.02 * root @ root.T + 0.01 * np.eye(6), rng.normal(size=6)
    prior = gibbs.Prior(df=1e6, scale=1e6 * sigma, mean=mean, cov=cov)
    draws = gibbs.regression(y, x, prior=prior, n=5000, seed=1)["B"].mT.reshape(-1, 6)

    precision = np.linalg.inv(cov) + np.kron(np.linalg.inv(sigma), design.T @ design)
    pull = np.linalg.solve(cov, mean) + (design.T @ y @ np.linalg.inv(sigma)).T.ravel()
    np.testing.assert_allclose(draws.mean(axis=0), np.linalg.solve(precision, pull), atol=0.006)
    np.testing.assert_allclose(np.cov(draws.T), np.linalg.inv(precision), atol=0.002)
