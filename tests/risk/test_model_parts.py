"""Each part of the risk models, against its definition worked out the plain way."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

from variate import risk
from variate.gibbs import Prior
from variate.risk import _shocks
from variate.risk._filter import Filter, _figure
from variate.risk._garch import Garch, Laws, imbalance_of
from variate.risk._market import CompleteMarket
from variate.risk._paths import summed_losses
from variate.risk._revaluation import Revaluation, tail_excesses
from variate.risk._shocks import SCORES, SkewedT

BODY = np.abs(SCORES) <= 3


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def hansen_density(z, df, skew):
    """Hansen (1994), equations 10 to 13."""
    c = math.exp(special.gammaln((df + 1) / 2) - special.gammaln(df / 2))
    c /= math.sqrt(math.pi * (df - 2))
    a = 4 * skew * c * (df - 2) / (df - 1)
    b = math.sqrt(1 + 3 * skew**2 - a**2)
    stretch = np.where(z < -a / b, 1 - skew, 1 + skew)
    return b * c * (1 + ((b * z + a) / stretch) ** 2 / (df - 2)) ** (-(df + 1) / 2)


def law(usual=1.0, memory=0.9, share=0.7, leverage=0.0, df=1e6, skew=0.0):
    columns = (np.array([value]) for value in (usual, memory, share, leverage))
    return Laws(*columns, SkewedT(np.array([1 / df]), np.array([skew])))


def simulated_sums(rng, laws, today, horizon, count=400_000):
    """Sums of GARCH returns with normal shocks."""
    floor, memory, after_fall, after_rise = laws.recursions(0.0)[:, 0]
    variances, totals = np.full(count, today), np.zeros(count)
    for _ in range(horizon):
        returns = np.sqrt(variances) * rng.standard_normal(count)
        totals += returns
        reaction = np.where(returns < 0, after_fall, after_rise)
        variances = floor + memory * variances + reaction * returns**2
    return totals


@pytest.mark.parametrize(("df", "skew"), [(5, -0.4), (12, 0.6)])
def test_the_quantiles_of_the_shocks_are_hansens(df, skew):
    losses = SkewedT(np.array([1 / df]), np.array([skew])).losses()[0]
    for score, loss in zip(SCORES[BODY][::6], losses[BODY][::6], strict=True):
        beyond = integrate.quad(hansen_density, -np.inf, -loss, (df, skew))[0]
        assert beyond == pytest.approx(stats.norm.sf(score), rel=1e-4)
    assert _shocks.moments(losses) == pytest.approx((0, 1), abs=1e-3)


def test_the_variances_and_the_likelihood_are_those_of_a_garch_law(rng):
    garch = Garch(rng.standard_t(6, 80))
    laws, rows = law(1.3, 0.8, 0.6, 0.5, 7, -0.3), garch.deviations
    falls_less_rises = (np.sum(rows[rows < 0] ** 2) - np.sum(rows[rows > 0] ** 2)) / (rows @ rows)
    assert imbalance_of(rows) == pytest.approx(falls_less_rises)
    variances = [0.4 * 1.3 + 0.6]
    for row in rows[:-1]:
        square = row**2 * (1 - 0.5 * np.sign(row)) / (1 + 0.5 * falls_less_rises)
        variances.append(0.8 * variances[-1] + 0.2 * (0.4 * 1.3 + 0.6 * square))
    found = garch.variances(laws, rows, np.arange(80))[:, 0]
    np.testing.assert_allclose(found, variances, rtol=1e-3)
    sds = np.sqrt(found)
    log_likelihood = np.log(hansen_density(rows / sds, 7, -0.3) / sds).sum()
    in_lanes = Laws(*np.repeat(laws[:4], 32, axis=1), SkewedT(*np.repeat(laws.shocks, 32, axis=1)))
    assert garch._log_likelihood(in_lanes)[0] == pytest.approx(log_likelihood, abs=1e-3)


def test_the_rows_weights_give_the_forecast(rng):
    garch = Garch(rng.standard_normal(600) * np.repeat([1, 3, 1, 4], 150))
    today = garch.variances(garch.central, garch.deviations, np.array([600]))[0]
    for horizon in (1, 20):
        forecast = garch.central.mean_variances(today, horizon)[0]
        assert garch.row_weights(horizon) @ garch.deviations**2 == pytest.approx(forecast, rel=0.01)


def test_a_sum_of_returns_has_the_variance_and_kurtosis_of_simulated_ones(rng):
    laws = law(memory=0.85, share=0.5)
    assert simulated_sums(rng, laws, 3.0, 10).var() / 10 == pytest.approx(
        laws.mean_variances(np.array([3.0]), 10)[0], rel=0.01
    )
    df = 1 / laws.summed_shocks(10).heaviness[0]
    assert 6 / (df - 4) == pytest.approx(stats.kurtosis(simulated_sums(rng, laws, 1, 10)), rel=0.2)


@pytest.mark.parametrize("leverage", [0, 0.8])
def test_the_paths_give_the_quantiles_of_simulated_sums(leverage, rng):
    laws, today = law(leverage=leverage), np.array([2.0])
    found = summed_losses(1 + 2 * SCORES, laws, np.ones(1), today, 15)
    losses = -simulated_sums(rng, laws, 2.0, 15)
    expected = np.quantile(losses / losses.std(), stats.norm.cdf(SCORES[BODY]))
    np.testing.assert_allclose(found[BODY], expected, rtol=0.04, atol=0.03)


def test_the_measures_of_a_normal_law():
    z = stats.norm.ppf(0.99)
    assert _shocks.measures(SCORES, 0.99) == pytest.approx([z, stats.norm.pdf(z) / 0.01], rel=1e-3)
    tail = stats.norm.isf(0.01 * (np.arange(32) + 0.5) / 32) - z
    np.testing.assert_allclose(tail_excesses(SCORES, 0.99), tail / tail.mean(), atol=5e-3)


def test_an_uncertain_volatility_and_idle_days_change_the_law(rng):
    chances = stats.norm.cdf(SCORES[BODY])
    mixed = rng.standard_normal(10**6) * rng.lognormal(0, 0.3, 10**6)
    found = _shocks.widened(SCORES, 0.3)[BODY]
    np.testing.assert_allclose(found, np.quantile(mixed, chances), rtol=0.02, atol=0.01)
    seldom = rng.standard_normal(10**6) * (rng.random(10**6) < 0.4)
    found = _shocks.sometimes(SCORES, 0.4)[BODY]
    np.testing.assert_allclose(found, np.quantile(seldom, chances), atol=0.03)


def test_the_shocks_outweigh_a_fit_that_they_contradict(rng):
    wide = 2 * stats.norm.ppf(np.arange(1, 2000) / 2000)
    found, shares = _shocks.blended(wide, SCORES)
    beyond_one_sd = (np.abs(SCORES) >= 1) & BODY
    np.testing.assert_allclose(found[beyond_one_sd], 2 * SCORES[beyond_one_sd], rtol=0.01)
    found, shares = _shocks.blended(wide / 2, SCORES)
    assert shares[SCORES == 0] == pytest.approx(2 / 3) and shares[-1] < 1e-6


def test_an_interval_joins_two_independent_errors():
    values = 10 + 2 * stats.norm.ppf((np.arange(4000) + 0.5) / 4000)
    figure = _figure(10.1, values[::-1], np.full(4000, 1 / 4000), 1.5, 4.0)
    assert figure == pytest.approx((10.1, 5, 10 - 1.96 * 5, 10, 10 + 1.96 * 5), abs=0.01)


def test_the_intervals_of_many_normal_rows_are_not_needlessly_wide(rng):
    result = risk.portfolio(0.01 * rng.standard_normal(2500))
    # The 99% quantile of 2,500 normal values has a relative standard error of 3.2%.
    for name in ("volatility", "VaR", "ES"):
        figure = result.figure(name)
        assert 0.014 < figure.sd / figure.mean < 0.065


@pytest.mark.parametrize("rows", [70, 3000])
@pytest.mark.parametrize("horizon", [1, 5])
def test_a_rolled_forecast_is_the_figure_of_that_day(rows, horizon, rng):
    series = 0.002 + 0.01 * rng.standard_t(6, rows)
    model = Filter(series, horizon)
    volatility, var, _ = model.figures(0.99)
    found = np.ravel(model.forecasts(series, np.array([rows]), 0.99))
    assert found[0] == pytest.approx(volatility.mean, rel=0.01)
    assert found[1] == pytest.approx(var.mean, rel=1e-2 if rows < 100 else 4e-3)


@pytest.mark.parametrize("horizon", [1, 3])
def test_the_normal_models_backtest_has_the_var_of_the_rows_before(horizon, rng):
    returns = 0.004 + 0.01 * rng.standard_normal(150)
    options = {"model": "normal", "horizon": horizon}
    record = risk.portfolio(returns, **options).record
    for period in (-1, -7):
        earlier = risk.portfolio(returns[: record.ends[period] - horizon], **options)
        assert record.var[period] == pytest.approx(earlier.figure("VaR").mean)


def test_a_real_loss_of_several_assets_is_that_of_simulated_prices(rng):
    weights, means = np.array([1.0, 1.0, -0.5]), np.array([0.02, 0.05, 0.0])
    cov = np.array([[0.09, 0.02, 0.01], [0.02, 0.04, 0.0], [0.01, 0.0, 0.02]])
    returns = rng.multivariate_normal(means, cov, 10**6)
    linear, volatility = np.quantile(-returns @ weights, [0.99]), (returns @ weights).std()
    found = Revaluation(weights, means, 7 * cov).value_at_risk(linear, volatility)
    assert found == pytest.approx(np.quantile(-np.expm1(returns) @ weights, [0.99]), rel=0.01)


def test_a_markets_covariance_is_the_samples(rng):
    returns = rng.standard_normal((12, 3))
    np.testing.assert_allclose(CompleteMarket(returns).covariance, np.cov(returns.T))


def test_an_asset_that_moves_only_in_the_rows_set_aside_gets_no_weight(rng):
    returns = rng.standard_normal((40, 2))
    returns[1:, 1] = 0
    found, _ = CompleteMarket(returns).held_out(slice(0, 4))
    np.testing.assert_allclose(found, returns[:4, 0])


def test_rows_without_a_held_asset_are_counted_and_lose_their_dates(rng):
    days = pd.date_range("2024-01-01", periods=30)
    returns = pd.DataFrame(0.01 * rng.standard_normal((30, 3)), days, [*"abc"])
    returns.iloc[[4, 29], :2] = returns.iloc[7, 0] = np.nan
    result = risk.portfolio(returns, {"a": 1, "b": 1})
    assert tuple(result.rows) == (27, 1, 2, 0)
    assert result.record.dates == [str(day.date()) for day in days.delete([4, 7, 29])]


def test_a_late_listing_counts_for_its_own_rows_under_a_prior(rng):
    returns = 0.01 * rng.standard_normal((400, 2))
    returns[:360, 1] = np.nan
    result = risk.portfolio(returns, [0.01, 1], prior=Prior(df=2), seed=1)
    assert result.effective_rows == pytest.approx(40, rel=0.15)


def test_a_contribution_under_a_prior_has_the_spread_of_inverse_wishart_draws(rng):
    returns, weights = rng.standard_normal((4, 2)), np.array([0.7, 0.3])
    result = risk.portfolio(returns, weights, prior=Prior(df=3, scale=np.eye(2)))
    draws = stats.invwishart.rvs(3 + 3, np.eye(2) + 3 * np.cov(returns.T), 200_000, rng)
    parts = weights[0] * (draws @ weights)[:, 0] / np.sqrt(weights @ draws @ weights)
    found = result.summary[-2]
    assert found.sd == pytest.approx(parts.std(), rel=0.015)


def test_the_filtered_interval_for_heavy_tails_is_the_volatilitys_own(rng):
    result = risk.portfolio(0.01 * rng.standard_normal(200))
    volatility = result.figure("volatility")
    assert result.heavy_tail_interval == (volatility.q2_5, volatility.q97_5)


def test_a_perfect_hedge_loses_only_its_drift():
    hedge = Revaluation(np.array([1.0, -1.0]), np.array([0.0, 0.1]), np.ones((2, 2)))
    assert hedge.value_at_risk(np.array([0.1]), 1e-9) == pytest.approx(math.expm1(0.1))
