"""`variate.risk`: its inputs, the normal model, and the minimum-variance weights."""

import math
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from markets import simulate
from variate import InputError, gibbs, risk
from variate.diagnostics import summarize
from variate.gibbs import Prior

PRICES = pd.read_csv(Path(__file__).parents[2] / "examples" / "data" / "eustock_prices.csv")
RETURNS = np.log(PRICES).diff()[1:]
SHORT = RETURNS[:24]
NAN = np.nan
normal = partial(risk.portfolio, model="normal")


def measures(result):
    return np.array([row[1:6] for row in result.full_summary[:3]])


@pytest.mark.parametrize("horizon", [1, 10])
def test_a_given_portfolio_has_the_exact_law_of_its_own_series(horizon):
    weights = np.array([2, -1, 0, 1])
    result = normal(SHORT, weights, level=0.95, horizon=horizon)
    series, n = SHORT @ weights, len(SHORT)
    spread = math.sqrt(horizon * n * series.var())
    assert result.figure("volatility").q97_5 == pytest.approx(spread / stats.chi.ppf(0.025, n))
    root, z = math.sqrt(horizon / n), stats.norm.ppf(0.95)
    for name, multiple in (("VaR", z), ("ES", stats.norm.expect(lb=z, conditional=True))):
        standard = stats.nct.ppf(0.025, n, multiple / root)
        expected = spread * root / math.sqrt(n) * standard - horizon * series.mean()
        assert result.figure(name).q2_5 == pytest.approx(expected)


def test_more_assets_than_rows_change_nothing_for_a_given_portfolio():
    returns = simulate(1, 40, 15).returns
    np.testing.assert_allclose(
        measures(risk.portfolio(returns)), measures(risk.portfolio(returns.mean(axis=1)))
    )


@pytest.mark.parametrize("gaps", [0, 0.05])
def test_draws_follow_the_summary(gaps):
    returns = simulate(2, 4, 40, gaps=gaps).returns
    result = normal(returns, [2, -1, 0.5, 1], horizon=3, n=10_000, seed=1)
    for exact, drawn in zip(result.summary, summarize(result.draws), strict=True):
        assert abs(exact.mean - drawn.mean) < 4 * drawn.mcse_mean, exact.variable
        assert drawn[2:6] == pytest.approx(exact[2:6], abs=0.07 * exact.sd), exact.variable
    np.testing.assert_allclose(result.run["weight"].sum(axis=2), 1)
    np.testing.assert_allclose(result.run["contribution"].sum(axis=2), result["volatility"])


def test_contributions_follow_the_posterior_of_the_covariance():
    weights, n = np.array([2, -1, 0.5, 1]), len(SHORT)
    sigmas = stats.invwishart.rvs(n + 3, n * SHORT.cov(), 20_000, random_state=1)
    drawn = weights * (sigmas @ weights) / np.sqrt(sigmas @ weights @ weights)[:, None]
    for row, draws in zip(normal(SHORT, weights).summary[-4:], drawn.T, strict=True):
        expected = [draws.mean(), draws.std(), *np.quantile(draws, [0.025, 0.5, 0.975])]
        assert row[1:6] == pytest.approx(expected, abs=0.07 * row.sd)


def test_history_averages_the_worst_losses():
    returns = -np.random.default_rng(1).permutation(np.arange(-50, 51.0))
    test = risk.portfolio(returns, level=0.9).backtest
    assert (test.historical_periods, test.historical_var, test.historical_es) == (101, 40, 45)


def test_history_over_a_horizon_ends_at_the_last_row_and_skips_gaps():
    returns = [[9, 1], [1, 2], [2, NAN], [NAN, 1], [4, 3], [5, 2], [7, 0]]
    assert risk.portfolio(returns, [1, 1], horizon=2).losses.tolist() == [-14]
    assert risk.portfolio(returns, [1, 0], horizon=2).losses.tolist() == [-10, -6, -12]


def test_the_heavy_tail_interval_counts_fewer_rows():
    series = RETURNS.mean(axis=1)
    df = 2 * len(series) / (stats.kurtosis(series, fisher=False, bias=False) - 1)
    expected = series.std() * np.sqrt(df / stats.chi2.ppf([0.975, 0.025], df))
    assert normal(RETURNS).heavy_tail_interval == pytest.approx(expected)


@pytest.mark.parametrize(
    "weights",
    [
        pd.Series({"FTSE": 0.9, "DAX": 0.1, "CAC": 0, "SMI": 0}),
        {"ftse": 0.9, "DAX": 0.1},
        pd.DataFrame({"weight": {"FTSE": 0.9, "DAX": 0.1}}),
        pd.Series([0.1, 0, 0, 0.9]),
    ],
)
def test_weights_are_matched_by_name(weights):
    result = risk.portfolio(risk.log_returns(PRICES[:25]), weights)
    assert result.weights.tolist() == [0.1, 0, 0, 0.9] and result.columns == tuple(PRICES)


def test_masks_and_pandas_na_are_gaps():
    returns = simulate(3, 3, 40, gaps=0.05).returns
    masked = np.ma.array(np.nan_to_num(returns, nan=9.0), mask=np.isnan(returns))
    for data in (masked, pd.DataFrame(returns).astype("Float64")):
        np.testing.assert_array_equal(
            measures(risk.portfolio(data)), measures(risk.portfolio(returns))
        )


def test_log_returns_keep_labels_and_follow_dates():
    dated = PRICES[:9].set_index(pd.date_range("2020-01-01", periods=9))
    expected = np.log(dated).diff()[1:]
    pd.testing.assert_frame_equal(risk.log_returns(dated[::-1]), expected, check_freq=False)
    assert risk.portfolio(risk.log_returns(dated["SMI"])).columns == ("SMI",)
    assert risk.portfolio(risk.log_returns({"a": [1, 2, 3, 5], "b": [3, 1, 2, 2]})).columns == (
        "a",
        "b",
    )
    with pytest.raises(InputError, match="on row 9 too"):
        risk.log_returns(pd.concat([dated, dated[-1:] + 1]))


def test_a_holiday_is_passed_over_but_a_single_gap_is_not():
    prices = np.exp([[0, 0], [NAN, NAN], [1, 2], [3, NAN], [6, 5]])
    np.testing.assert_allclose(risk.log_returns(prices), [[1, 2], [2, NAN], [3, NAN]])


def test_holdings_are_valued_at_the_latest_known_prices():
    prices = pd.DataFrame({"a": [1, 2, 3], "b": [7, 5, NAN]})
    assert risk.positions(prices, {"b": -2, "a": 10}) == {"a": 30, "b": -10}


def test_one_asset_has_all_the_weight_and_all_the_risk():
    volatility, _, _, weight, contribution = risk.portfolio(RETURNS["DAX"]).summary
    assert weight[1:6] == pytest.approx((1, 0, 1, 1, 1), abs=1e-9)
    assert contribution[1:6] == pytest.approx(volatility[1:6])


@pytest.mark.parametrize("gap", [0.001, NAN])
def test_cash_and_a_new_listing_are_left_out_of_the_minimum_variance_portfolio(gap):
    table = SHORT.assign(cash=0.001, new=NAN)
    table.loc[22:, "new"], table.loc[5, "cash"] = [0.001, 0.002, 0.001], gap
    result, alone = risk.portfolio(table, {"DAX": 1, "cash": 2}), risk.portfolio(SHORT, {"DAX": 1})
    assert result.left_out == ("cash", "new")
    assert result.minimum_variance == pytest.approx([*alone.minimum_variance, 0, 0])
    assert result.estimates == pytest.approx(alone.estimates - np.array([0, 0.002, 0.002]))


def test_a_late_asset_beside_a_complete_one_has_the_regression_estimate():
    """Anderson's (1957) estimate. Its own rows are calmer than the others, and say 0.6 of it."""
    rng = np.random.default_rng(5)
    first = rng.normal(size=1000) * np.repeat([2, 1], [800, 200])
    second = first + rng.normal(0, 0.5, 1000)
    line = stats.linregress(first[800:], second[800:])
    residual = (1 - line.rvalue**2) * second[800:].var(ddof=1)
    second[:800] = NAN
    table, weights = np.column_stack([first, second]), [1e-9, 1]  # Only a held asset is consulted.
    result = normal(table, weights)
    expected = math.sqrt(line.slope**2 * first.var(ddof=1) + residual)
    assert result.estimates[0] == pytest.approx(expected, rel=0.02)
    assert 200 < result.effective_rows < 1000
    # At the level 0.5, VaR is the mean loss, whose error has a part from each stretch of rows.
    mean_loss = normal(table, weights, level=0.5).figure("VaR")
    error = math.sqrt(line.slope**2 * first.var() / 1000 + residual / 200)
    assert mean_loss.sd == pytest.approx(error, rel=0.03)


def test_a_late_asset_alone_keeps_the_variance_that_the_others_cannot_explain():
    """Its earlier returns are inferred as nearly 0, so their variance is all hidden."""
    rng = np.random.default_rng(5)
    returns = rng.normal(size=(1000, 2)) * [1, 3]
    returns[:800, 1] = NAN
    both = normal(returns, [1, 1])
    expected = math.hypot(returns[:, 0].std(), returns[800:, 1].std())
    assert both.estimates[0] == pytest.approx(expected, rel=0.05)
    # With r for the hidden share, 1 / rows = (1 - r)² / 1000 + (1 - (1 - r)²) / 200.
    hidden = returns[800:, 1].var() / expected**2
    rows = 1 / ((1 - hidden) ** 2 / 1000 + hidden * (2 - hidden) / 200)
    assert both.effective_rows == pytest.approx(rows, rel=0.03)


def test_one_gap_changes_little():
    returns = simulate(7, 30, 40).returns
    whole = risk.portfolio(returns)
    returns[3, 5] = NAN
    gappy = risk.portfolio(returns, horizon=4)
    changes = np.delete(gappy.contributions / 2 / whole.contributions - 1, 5)
    assert np.abs(changes).mean() < 0.015
    ratio = gappy.out_of_sample_volatility / whole.out_of_sample_volatility
    assert ratio == pytest.approx(2, rel=0.05)


def test_with_many_rows_the_weights_are_the_slopes_of_their_regression():
    """Of the last asset on its differences from the others (Kempf and Memmel 2006)."""
    returns = RETURNS.to_numpy()
    x = np.column_stack([np.ones(len(returns)), returns[:, 3:] - returns[:, :3]])
    slopes, (squares,), *_ = np.linalg.lstsq(x, returns[:, 3])
    errors = np.sqrt(squares / (len(x) - 4) * np.linalg.inv(x.T @ x).diagonal())
    rows = risk.portfolio(returns).summary[3:6]
    assert [row.mean for row in rows] == pytest.approx(slopes[1:], abs=0.001)
    assert [row.sd for row in rows] == pytest.approx(errors[1:], rel=0.01)


def test_a_hedge_that_one_factor_cannot_see_keeps_its_low_risk():
    market = simulate(6, 20, 400, late=1, twins=10)
    hedge = np.eye(20)[0] - np.eye(20)[1]
    row = risk.portfolio(market.returns, hedge).summary[0]
    assert row.q2_5 < market.volatility(hedge) < row.q97_5 < 1.6 * row.q2_5


def test_intervals_cover_for_a_late_listing():
    """In place of the effective rows, the whole 200 would cover under two thirds of the time."""
    alone, covered, naive = np.eye(8)[0], [], []
    for seed in range(300):
        market = simulate(seed, 8, 200, late=1, listed=25)
        row = risk.portfolio(market.returns, alone).summary[0]
        covered.append(row.q2_5 < market.volatility(alone) < row.q97_5)
        naive.append(abs(market.volatility(alone) / row.q50 - 1) < 1.96 / math.sqrt(400))
    assert np.mean(naive) < 0.67 and np.mean(covered) > 0.88


@pytest.mark.parametrize(
    ("assets", "rows", "options", "most"),
    [(50, 750, {"late": 1, "gaps": 0.03}, 1.04), (50, 100, {}, 1.15), (200, 100, {}, 1.32)],
)
def test_the_weights_are_nearly_the_best_and_know_their_volatility(assets, rows, options, most):
    excess, claimed = [], []
    for seed in range(3):
        market = simulate(seed, assets, rows, **options)
        result = risk.portfolio(market.returns)
        truth = market.volatility(result.minimum_variance)
        excess.append(truth / market.least_volatility())
        claimed.append(result.out_of_sample_volatility / truth)
    assert np.mean(excess) < most and 0.9 < np.mean(claimed) < 1.12


def test_half_a_prior_is_refused():
    with pytest.raises(InputError, match="scale"):
        risk.portfolio(RETURNS, prior=Prior(df=1000))


@pytest.mark.parametrize("strength", [{"kappa": 9}, {"cov": 1e-5}])
def test_a_prior_gives_the_posterior_of_the_gibbs_model(strength):
    prior, weights = Prior(30, 1e-2, mean=0.01, **strength), np.array([2, -1, 0.5, 1])
    result = risk.portfolio(SHORT, weights, prior=prior, horizon=4, seed=1)
    run = gibbs.covariance(SHORT, prior=prior, seed=2)
    volatility = np.sqrt(4 * run["Sigma"] @ weights @ weights)
    var = stats.norm.ppf(0.99) * volatility - 4 * run["mu"].reshape(4, -1, 4) @ weights
    first = 4 * weights[0] * (run["Sigma"] @ weights)[..., 0] / volatility
    for name, draws in {"volatility": volatility, "VaR": var, "contribution[DAX]": first}.items():
        expected = (draws.mean(), draws.std())
        assert result.figure(name)[1:3] == pytest.approx(expected, abs=0.07 * draws.std())
    assert result.direct == ("kappa" in strength)
    assert pickle.loads(pickle.dumps(result)).summary[0][:6] == result.summary[0][:6]


def test_a_result_can_be_pickled_before_it_has_drawn():
    result = normal(SHORT, n=5, progress=lambda share: None)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).draws, result.draws)


@pytest.mark.parametrize("gaps", [0, 0.05])
def test_progress_adds_up_to_the_whole(gaps):
    shares = []
    risk.portfolio(simulate(1, 4, 40, gaps=gaps).returns, progress=shares.append)
    assert sum(shares) == pytest.approx(1) and min(shares) >= 0


def test_a_known_covariance():
    cov = pd.DataFrame([[4.0, 1], [1, 2]], index=["a", "b"], columns=["a", "b"])
    result = risk.from_covariance(cov, {"b": 2, "a": 1}, mean={"b": 3, "a": 0}, horizon=0.25)
    assert result.estimates[:2] == pytest.approx([2, 2 * stats.norm.ppf(0.99) - 1.5])
    assert result.contributions == pytest.approx([0.75, 1.25])
    assert result.minimum_variance == pytest.approx([0.25, 0.75])
    assert result.out_of_sample_volatility == pytest.approx(math.sqrt(1.75) / 2)


@pytest.mark.parametrize(
    ("weights", "options", "message"),
    [
        ({"DAX": 1, "gold": 1}, {}, "names gold, but the assets are DAX"),
        (pd.Series([1, 2], index=["DAX", "DAX"]), {}, "an asset twice"),
        ([1, 2], {}, "2 values for 4 assets"),
        (np.ma.array([1, 2, 3, 4], mask=[0, 1, 0, 0]), {}, "nan for SMI"),
        ([0, 0, 0, 0], {}, "nothing is held"),
        (None, {"horizon": 0.5}, "whole number"),
        (None, {"level": 99}, "such as 0.99"),
    ],
)
def test_refusals(weights, options, message):
    with pytest.raises(InputError, match=message):
        risk.portfolio(SHORT, weights, **options)


@pytest.mark.parametrize("spelled", [pd.Timestamp, pd.Timestamp.date, pd.Timestamp.isoformat])
def test_prices_are_sorted_by_dates_of_any_type(spelled):
    dates = [*map(spelled, pd.date_range("2020-01-01", periods=25))]
    shuffled = PRICES[:25].set_axis(dates).sample(frac=1, random_state=1)
    returns = risk.log_returns(shuffled)
    assert list(returns.index) == dates[1:]
    np.testing.assert_allclose(returns, SHORT)
    assert risk.positions(shuffled, {"SMI": 2})["SMI"] == 2 * PRICES.SMI[24]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, dict])
def test_a_column_of_dates_is_no_asset(table):
    days = np.arange("2020-01-01", "2020-01-25", dtype="datetime64[D]")
    result = risk.portfolio(table({"day": days, "DAX": SHORT.DAX.to_numpy()}))
    assert (result.columns, result.last_date) == (("DAX",), "2020-01-24")


def test_a_covariance_is_not_taken_for_returns():
    with pytest.raises(InputError, match="give it as `cov`"):
        risk.portfolio(SHORT.cov())


def test_a_level_that_is_no_number_is_an_input_error():
    with pytest.raises(InputError, match="`level`"):
        risk.portfolio(SHORT, level=None)
