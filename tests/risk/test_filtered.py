"""The filtered model, real losses, and the backtest."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from garch_markets import PROCESSES, calibration
from variate import InputError, risk
from variate.gibbs import Prior
from variate.risk._backtest import Record, verdict

PRICES = pd.read_csv(Path(__file__).parents[2] / "examples" / "data" / "eustock_prices.csv")
RETURNS = np.log(PRICES).diff()[1:]
CLUSTERED = PROCESSES["GARCH, t₆ shocks"]


@pytest.mark.parametrize(("rows", "horizon"), [(60, 1), (250, 5), (1000, 1)])
@pytest.mark.parametrize("name", ["Independent normal", "GARCH, t₆ shocks"])
def test_the_true_chance_of_a_breach_is_the_level_and_the_intervals_cover(name, rows, horizon):
    chance, *covered = calibration(risk.portfolio, PROCESSES[name], rows, horizon, 0.99, 100, 8000)
    assert 0.0075 < chance < 0.0125 and min(covered) >= 0.85


def test_the_same_check_catches_the_normal_model():
    normal = partial(risk.portfolio, model="normal")
    chance, *covered = calibration(normal, CLUSTERED, 1000, 1, 0.99, 100, 8000)
    assert chance > 0.0125 and max(covered) < 0.5


@pytest.mark.parametrize("position", [1, -1])
def test_real_prices_pass_the_backtest(position):
    tests = [risk.portfolio(PRICES[name], [position], prices=True).backtest for name in PRICES]
    assert 0.007 < sum(t.breaches for t in tests) / sum(t.periods for t in tests) < 0.0135


def test_a_storm_raises_the_risk_now_and_fades_over_a_long_horizon():
    (returns,), _ = CLUSTERED.histories(np.random.default_rng(1), 1, 2000)
    returns[-10:] = 0.04 * (-1) ** np.arange(10)
    day, year = (risk.portfolio(returns, horizon=horizon) for horizon in (1, 250))
    now, later = (result.estimates[0] / result.average_volatility for result in (day, year))
    assert now > 2.5 and later < 0.7 * now


def test_contributions_use_the_recent_covariance_and_add_up():
    returns = np.random.default_rng(1).normal(0, 0.01, (600, 2))
    returns[-40:, 1] *= 4
    result = risk.portfolio(returns)
    assert result.contributions.sum() == pytest.approx(result.estimates[0])
    assert result.contributions[1] > 4 * result.contributions[0]


@pytest.mark.parametrize("model", ["filtered", "normal"])
@pytest.mark.parametrize("position", [1e4, -1e4])
def test_losses_are_those_of_the_value(model, position):
    ask = partial(risk.portfolio, weights=[position], horizon=250, model=model)
    real, in_logs = ask(PRICES.DAX, prices=True), ask(RETURNS.DAX)
    assert real.estimates[1] == pytest.approx(
        -position * np.expm1(-in_logs.estimates[1] / position)
    )
    assert real.estimates[1] < real.estimates[2]


@pytest.mark.parametrize("weights", [[1, 1, 1, 1], [3, -1, -2, 1], [-1, -1, 0, 0]])
def test_the_real_loss_of_several_positions_agrees_with_simulation(weights):
    result = risk.portfolio(PRICES, weights, prices=True, horizon=60, model="normal")
    draws = np.random.default_rng(1).multivariate_normal(
        60 * RETURNS.mean(), 60 * RETURNS.cov(), 400_000
    )
    losses = -np.expm1(draws) @ weights
    var = np.quantile(losses, 0.99)
    assert result.estimates[1:] == pytest.approx([var, losses[losses > var].mean()], rel=0.02)


@pytest.mark.parametrize("model", ["filtered", "normal"])
def test_each_past_var_comes_from_the_rows_before_it(model):
    returns = RETURNS.DAX.to_numpy()[:400]
    changed = np.where(np.arange(400) >= 300, 3 * returns, returns)
    before, after = (
        risk.portfolio(series, model=model).record.var for series in (returns, changed)
    )
    np.testing.assert_array_equal(before[:301], after[:301])
    assert np.isnan(before[:60]).all() and (after[310:] > before[310:]).all()
    fresh = [risk.portfolio(returns[:row], model=model).estimates[1] for row in range(60, 400, 20)]
    assert before[60] == pytest.approx(fresh[0], rel=0.03)
    assert np.median(np.abs(before[60::20] / fresh - 1)) < 0.05  # A fit serves for some rows.


def test_breaches_are_counted_and_their_clusters_noticed():
    def judged(days):
        losses = np.isin(np.arange(1000), days).astype(float)
        return verdict(Record(losses, np.full(1000, 0.5), np.arange(1000), None), 0.99)

    apart, together = judged(range(0, 960, 80)), judged(range(500, 524, 2))
    assert apart.breaches == together.breaches == 12
    assert apart.p_value == pytest.approx(stats.binom.sf(11, 1000, 0.01))
    assert (apart.close_breaches, apart.cluster_p_value, together.close_breaches) == (0, 1, 11)
    assert together.cluster_p_value == pytest.approx((1 - 0.988**10) ** 11)


def test_a_share_that_seldom_trades_keeps_its_risk():
    rng = np.random.default_rng(1)
    returns = np.where(rng.random(1000) < 0.3, rng.normal(0, 0.02, 1000), 0)
    expected = stats.norm.isf(0.01 / 0.3, scale=0.02)
    assert risk.portfolio(returns).estimates[1] == pytest.approx(expected, rel=0.15)


def test_cash_has_no_risk():
    table = RETURNS[:50].assign(cash=0.001)
    assert risk.portfolio(table, {"cash": 2}, horizon=5).estimates == pytest.approx(
        [0, -0.01, -0.01]
    )


def test_the_filtered_model_has_no_prior_and_no_draws():
    with pytest.raises(InputError, match='add `model="normal"`'):
        risk.portfolio(RETURNS)["VaR"]
    with pytest.raises(InputError, match="takes none"):
        risk.portfolio(RETURNS, model="filtered", prior=Prior(9, 1))
