"""Covariance and regression in the library."""

import math
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from variate import InputError, gibbs
from variate.diagnostics import summarize
from variate.gibbs import Prior

DATA = Path(__file__).parents[2] / "examples" / "data"
AIR, IRIS, LONGLEY = (
    pd.read_csv(DATA / f"{name}.csv") for name in ("airquality", "iris_setosa", "longley")
)
KINDS = st.sampled_from(["flat", "conjugate", "independent"])
SHORT = {"n": 20, "chains": 2, "burn_in": 10, "seed": 1}


def assert_draws_match_exact_figures(run):
    for exact, drawn in zip(run.summary, summarize(run.draws), strict=True):
        assert abs(exact.mean - drawn.mean) < 4 * drawn.mcse_mean, exact.variable
        assert drawn[2:6] == pytest.approx(exact[2:6], abs=0.07 * exact.sd), exact.variable


def test_direct_draws_follow_the_closed_form():
    prior = Prior(mean=[[1, 0], [0, 1]], kappa=5)
    run = gibbs.regression(IRIS.iloc[:, :2], IRIS.iloc[:, 2], prior=prior, n=20_000, seed=1)
    assert run.direct and run.schedule.burn_in == 0
    assert_draws_match_exact_figures(run)


@pytest.mark.parametrize("offset", [0, 2.0**40])
def test_longley_against_exact_arithmetic(offset):
    x, y = LONGLEY.drop(columns="Employed").to_numpy(copy=True), LONGLEY["Employed"].to_numpy()
    x[:, 5] += offset
    with mpmath.workdps(80):
        design = mpmath.matrix([[1, *row] for row in x.tolist()])
        inverse = (design.T * design) ** -1
        b = inverse * design.T * mpmath.matrix(y)
        variance = mpmath.norm(design * b - mpmath.matrix(y)) ** 2 * (10 / 9) / 8
        expected = [float(v) for i in range(7) for v in (b[i], (variance * inverse[i, i]) ** 0.5)]
    rows = gibbs.regression(y, x, **SHORT).summary[:7]
    assert [value for row in rows for value in row[1:3]] == pytest.approx(expected, rel=1e-11)


@settings(max_examples=30)
@given(KINDS, st.booleans(), st.sampled_from([1e6, 1e-6, 1e40]), st.integers(0, 3))
def test_rescaling_a_column_rescales_every_draw(kind, gaps, factor, column):
    data = (AIR if gaps else AIR.dropna()).astype(float)
    name = data.columns[column]
    plain, scaled = (
        gibbs.regression(table.iloc[:, :3], table.iloc[:, 3:], prior=Prior(kind=kind), **SHORT)
        for table in (data, data.assign(**{name: data[name] * factor}))
    )
    for variable in plain.variables:
        power = 0 if variable.startswith("Cor") else variable.count(name)
        power = -power if name == "Temp" else power
        error = scaled[variable] / factor**power - plain[variable]
        assert abs(error).max() < 1e-9 * plain[variable].std(), variable


@pytest.mark.parametrize("kind", ["flat", "conjugate", "independent"])
def test_a_huge_offset_moves_only_the_mean(kind):
    plain, moved = (
        gibbs.covariance(AIR + np.array([offset, 0, 0, offset]), prior=Prior(kind=kind), **SHORT)
        for offset in (0, 1e10)
    )
    assert moved.draws[:, :, 4:] == pytest.approx(plain.draws[:, :, 4:], rel=1e-5)
    assert moved["mu[Ozone]"] - 1e10 == pytest.approx(plain["mu[Ozone]"], abs=1e-4)


def test_threads_and_length_do_not_change_the_draws():
    one = gibbs.covariance(AIR, n=4000, seed=5, threads=1)
    assert np.array_equal(
        gibbs.covariance(AIR, n=5000, seed=5, threads=3).draws[:, :4000], one.draws
    )
    assert np.array_equal(one["Cor[Wind,Ozone]"], one["Cor[Ozone,Wind]"])


def test_rows_without_information_are_left_out_and_counted():
    y, x = AIR[["Ozone", "Solar.R"]].to_numpy(), AIR["Wind"].to_numpy()
    run = gibbs.regression(np.vstack([y, [[1, 2]]]), np.append(x, np.nan), **SHORT)
    used = ~np.isnan(y).all(axis=1)
    assert run.rows == (111, 40, 2, 1)
    assert run.draws == pytest.approx(gibbs.regression(y[used], x[used], **SHORT).draws)


@pytest.mark.parametrize("prior", [None, Prior(mean=2, cov=1.0)])
def test_moments_that_do_not_exist_are_not_estimated(prior):
    _, variance = gibbs.covariance([1.0, 2.0, 4.0], prior=prior, **SHORT).summary
    assert math.isfinite(variance.mean) and variance.sd == math.inf
    mean, variance = gibbs.covariance([1.0, 2.0], **SHORT).summary
    assert (mean.mean, mean.sd, variance.mean) == (pytest.approx(1.5), math.inf, math.inf)
    assert variance.q50 == pytest.approx(1 / stats.chi2.median(2))


def test_a_given_scale_needs_no_complete_rows():
    data = IRIS.to_numpy(copy=True)
    data[np.arange(50), np.arange(50) % 4] = np.nan
    run = gibbs.covariance(data, prior=Prior(scale=0.1), seed=1)
    assert [row.mean for row in run.summary[:4]] == pytest.approx(np.nanmean(data, 0), abs=0.05)
    with pytest.raises(InputError, match="needs 5 complete rows, and there are 0"):
        gibbs.covariance(data)


@pytest.mark.parametrize(
    ("data", "prior", "message"),
    [
        (IRIS.assign(a=0.1, b=0.0), {}, "a and b are constant"),
        (
            IRIS.assign(total=IRIS["Sepal.Length"] + IRIS["Petal.Width"] + 1e12),
            {},
            "total is a linear function of Sepal.Length and Petal.Width;",
        ),
        (IRIS[:4], {}, "too few rows: .*Petal.Width needs 5 complete rows"),
        (IRIS * 1e100, {}, "Sepal.Length reaches .*change its units"),
        (IRIS.replace(4.7, np.inf), {}, "row 3: column Sepal.Length holds inf"),
        (IRIS, {"df": 3}, "exceed p - 1 = 3"),
        (IRIS, {"mean": 1e200}, "past the limit"),
        (IRIS, {"cov": 1e-320}, "on its diagonal"),
        (IRIS, {"kappa": 0}, "must be positive"),
        (IRIS, {"kappa": 1, "cov": 1}, "not both"),
        (IRIS, {"kind": "flat", "mean": 0}, "no `Prior.mean`"),
        (IRIS, {"mean": [1, 2]}, "2 values for 4"),
        (IRIS, {"scale": np.eye(2)}, "must be 4 x 4"),
    ],
)
def test_unusable_input(data, prior, message):
    with pytest.raises(InputError, match=message):
        gibbs.covariance(data, prior=Prior(**prior))


def test_text_and_empty_columns_are_left_out_with_a_note():
    result = gibbs.covariance(IRIS.assign(Species="setosa", gone=np.nan), n=5)
    assert result.responses == tuple(IRIS)
    assert "Species (text) and gone (empty)" in result.notes[0]


def test_collinear_predictors_are_named():
    x = AIR[["Wind", "Temp"]].assign(Celsius=(AIR["Temp"] - 32) / 1.8)
    with pytest.raises(InputError, match="Celsius is a linear function of Temp;"):
        gibbs.regression(AIR["Ozone"], x)


@pytest.mark.parametrize("cov", [[1e4, 1, 1e4, 1], [1e4, 1, 10, 0.01]])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_independent_prior_when_sigma_is_all_but_known(cov, offset):
    """B is then normal. The first prior separates by columns, and the second does not."""
    x, y = IRIS["Petal.Length"].to_numpy() + offset, IRIS.iloc[:, :2].to_numpy()
    sigma, mean = np.array([[0.2, 0.1], [0.1, 0.3]]), [3, 1, 2, 0]
    prior = Prior(df=1e9, scale=1e9 * sigma, mean=mean, cov=cov)
    rows = gibbs.regression(y, x, prior=prior, seed=1).summary[:4]
    with mpmath.workdps(60):
        design = mpmath.matrix(np.kron(np.eye(2), np.column_stack([np.ones(50), x])))
        weighted = design.T * mpmath.matrix(np.kron(np.linalg.inv(sigma), np.eye(50)))
        precision = mpmath.diag(cov) ** -1
        spread = (precision + weighted * design) ** -1
        centre = spread * (precision * mpmath.matrix(mean) + weighted * mpmath.matrix(y.T.ravel()))
    for i, row in enumerate(rows):
        assert abs(row.mean - centre[i]) < 4 * row.mcse_mean
        assert row.sd == pytest.approx(float(spread[i, i]) ** 0.5, rel=0.04)
