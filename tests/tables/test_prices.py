"""Prices that cannot be right, and the days on which prices are compared."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from variate import InputError
from variate.tables import DataError, history, observations

RNG = np.random.default_rng(11)
DAYS = pd.bdate_range("2021-01-04", periods=200)
STEPS = RNG.normal(0, 0.01, (200, 2))
PRICES = pd.DataFrame(50 * np.exp(STEPS.cumsum(axis=0)), DAYS, ["ash", "elm"])


def only_ash(labels):
    return [label == "ash" for label in labels]


def changed(rows, change):
    prices = PRICES.copy()
    prices.iloc[rows, 1] = change(prices.iloc[rows, 1].to_numpy())
    return prices


@pytest.mark.parametrize(
    "table",
    [
        PRICES[::-1],
        PRICES[::-1].to_period("D"),
        PRICES[::-1].tz_localize("Europe/Vienna"),
        PRICES[::-1].set_axis(DAYS[::-1].date),
        PRICES[::-1].set_axis(DAYS[::-1].strftime("%d/%m/%Y")),
        pl.from_pandas(PRICES[::-1].reset_index()).lazy(),
        PRICES.stack().sample(frac=1, random_state=1).to_frame("close"),
        pd.concat({"Close": PRICES}, axis=1),
        PRICES.to_numpy(),
    ],
)
def test_frames_come_out_in_the_order_of_their_dates(table):
    np.testing.assert_allclose(history(table, prices=True).values, STEPS[1:], atol=1e-14)


@pytest.mark.parametrize("ratio", [1 / 2, 2 / 3, 1 / 7, 10])
def test_a_split_stops_only_an_asset_that_is_held(ratio):
    prices = changed(slice(120, None), lambda old: old * ratio)
    with pytest.raises(InputError, match=r"row 121: the price of elm goes .* on 2021-06-21, as at"):
        history(prices, prices=True)
    trusted = history(prices, prices=True, trust_prices=True)
    assert trusted.values[119, 1] == pytest.approx(STEPS[120, 1] + np.log(ratio))
    assert history(prices, prices=True, held=only_ash).doubtful == ("elm",)


def test_a_crash_or_a_wild_asset_is_no_split():
    wild = changed(slice(None), lambda old: old**25)
    for prices in (changed(slice(120, None), lambda old: old * 0.58), wild):
        assert len(history(prices, prices=True).values) == 199


@pytest.mark.parametrize("dated", [True, False])
def test_a_frozen_price(dated):
    def table(prices):
        return prices if dated else prices.reset_index(drop=True)

    frozen = table(changed(slice(100, 125), lambda old: old[0]))
    with pytest.raises(InputError, match=r"row 101: the price of elm stays at .* for 25 rows"):
        history(frozen, prices=True)
    assert not history(frozen, prices=True, trust_prices=True).values[100:124, 1].any()
    halted = changed(slice(100, 115), lambda old: old[0])
    cash = changed(slice(None), lambda _: 1 + np.arange(200) // 45 / 100)
    for prices in (halted, cash):
        assert len(history(table(prices), prices=True).values) == 199


@pytest.mark.parametrize("dated", [True, False])
def test_an_ended_price_cannot_value_a_holding(dated):
    def latest(missing, held=None, **choices):
        prices = changed(slice(-missing, None), lambda _: np.nan)
        table = prices if dated else prices.to_numpy()
        return history(table, prices=True, **choices).latest_prices(held).tolist()

    with pytest.raises(InputError, match=r"row 188: the last price of .*`trust_prices=True`"):
        latest(12)
    ended = [PRICES.ash.iloc[-1], PRICES.elm.iloc[-13]]
    assert latest(12, trust_prices=True) == latest(12, [True, False]) == ended
    assert latest(9)[1] == PRICES.elm.iloc[-10]


@pytest.mark.parametrize("held", [only_ash, None])
def test_weekends_of_another_asset_cost_no_monday(held):
    every_day = pd.date_range(DAYS[0], DAYS[-1])
    coin = pd.Series(np.exp(RNG.normal(0, 0.02, len(every_day)).cumsum()), every_day)
    found = history(PRICES.reindex(every_day).assign(coin=coin), prices=True, held=held)
    np.testing.assert_allclose(found.values[:, :2], STEPS[1:], atol=1e-14)
    np.testing.assert_allclose(found.values[:, 2], np.diff(np.log(coin[DAYS])))


def test_a_weekly_fund_makes_every_return_weekly():
    prices = PRICES.assign(elm=PRICES.elm[::5])
    found = history(prices, prices=True)
    np.testing.assert_allclose(found.values, np.diff(np.log(PRICES[::5]), axis=0))
    assert found.notes == ("the returns are between the days with a price of elm: 40 of 200 rows",)
    assert len(history(prices, prices=True, held=only_ash).values) == 199


def test_scattered_gaps_leave_the_calendar_alone():
    prices = changed(RNG.random(200) < 0.2, lambda _: np.nan)
    np.testing.assert_allclose(history(prices, prices=True).values[:, 0], STEPS[1:, 0], atol=1e-14)


def test_a_hole_is_left_out_and_each_return_keeps_its_row():
    found = history(PRICES.drop(DAYS[50:90])[::-1], prices=True)
    kept = np.r_[1:50, 91:200]
    np.testing.assert_allclose(found.values, STEPS[kept], atol=1e-14)
    assert found.dates == DAYS[kept].strftime("%Y-%m-%d").tolist()
    assert np.array_equal(found.prices[found.steps], PRICES.iloc[kept])
    with pytest.raises(DataError, match="row 159: odd"), found.located():
        raise DataError("odd", 0)


def test_no_return_joins_two_series():
    found = observations(PRICES, by=np.arange(200) // 100, prices=True)
    np.testing.assert_allclose(found.values, np.delete(STEPS, [0, 100], axis=0), atol=1e-14)
    assert np.bincount(found.groups.codes).tolist() == [99, 99]
    assert len(observations(PRICES, by=np.arange(200) % 5, prices=True).values) == 199


@pytest.mark.parametrize("clocks", [(93000, 101500, 160000), (930, 1015, 1600)])
def test_a_time_of_day_may_be_a_plain_number(clocks):
    dates = np.repeat(DAYS[:10].strftime("%Y%m%d").astype(int), 3)
    table = pd.DataFrame({"date": dates, "time": clocks * 10, "ash": PRICES.ash.values[:30]})
    np.testing.assert_allclose(history(table[::-1], prices=True).values, STEPS[1:30, :1])


def test_prices_are_not_taken_for_returns():
    with pytest.raises(InputError, match="every value is positive"):
        history(PRICES.to_numpy())
    assert np.array_equal(history(PRICES, prices=False).values, PRICES)
    assert not history(STEPS).from_prices
