"""Times written as numbers or in several columns, and tables whose layout must be noticed."""

import datetime

import numpy as np
import pandas as pd
import pytest

from variate import InputError, tables
from variate.tables import as_factor
from variate.tables.dates import calendar_of

WALK = 100 * np.exp(np.random.default_rng(1).normal(0, 0.01, (200, 2)).cumsum(axis=0))
MOMENTS = pd.date_range("2023-11-20 09:30", periods=60, freq="3D")


@pytest.mark.parametrize("spelling", ["%Y%m%d", "%Y%m%d%H%M", "%Y%m%d%H%M%S"])
def test_dates_in_digits_are_about_their_days_apart(spelling):
    kind, days = calendar_of(MOMENTS.strftime(spelling).to_numpy(float))
    assert kind == "digits"
    np.testing.assert_allclose(days - days[0], 3 * np.arange(60), atol=2.5)


@pytest.mark.parametrize("ticks", [1, 1e3, 1e6, 1e9])
def test_unix_times_in_each_unit(ticks):
    seconds = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC).timestamp() + 86_400 * np.arange(5)
    kind, days = calendar_of(seconds * ticks)
    assert kind == "Unix times" and np.diff(days) == pytest.approx(1)


@pytest.mark.parametrize("values", [[5, 9], [2e7 + 9999, 2e7 + 5000], [5e9, 6e9], [80_000, 90_000]])
def test_other_numbers_are_no_times(values):
    assert calendar_of(np.array(values, float)) is None


def test_two_columns_of_dates_must_agree_on_the_order():
    months = pd.period_range("2020-01", periods=30, freq="M")
    table = pd.DataFrame({"year": months.year, "month": months.month, "a": WALK[:30, 0]})
    returns = np.diff(np.log(WALK[:30, :1]), axis=0)

    def returns_with(settled, **options):
        dated = table.assign(settled=settled.strftime("%Y-%m-%d")).sample(frac=1, random_state=1)
        return tables.history(dated.reset_index(drop=True), prices=True, **options).values

    in_order = pd.date_range("2024-01-01", periods=30)
    np.testing.assert_allclose(returns_with(in_order), returns)
    with pytest.raises(InputError, match="year and settled put the rows in different orders"):
        returns_with(in_order[::-1])
    np.testing.assert_allclose(returns_with(in_order[::-1], exclude="settled"), returns)


def test_a_few_repeated_dates_do_not_make_a_long_table():
    days = pd.date_range("2024-01-01", periods=40).strftime("%Y-%m-%d").to_list()
    days[11] = days[10]
    table = pd.DataFrame({"date": days, "desk": ["x", "y"] * 20, "a": WALK[:40, 0]})
    with pytest.raises(InputError, match="2024-01-11"):
        tables.history(table, prices=True)


def test_a_long_table_of_levels_is_refused_as_a_sample():
    rising = 100 + np.random.default_rng(1).uniform(0.5, 1.5, (200, 2)).cumsum(axis=0)
    wide = pd.DataFrame(rising, columns=["a", "b"])
    wide["date"] = pd.date_range("1990-01-01", periods=200, freq="MS")
    long = wide.melt("date", var_name="ticker", value_name="value")
    with pytest.raises(InputError, match="prices"):
        tables.observations(long)
    assert tables.observations(long, prices=False).values.shape == (200, 2)


def test_bars_are_noticed_although_some_have_no_width():
    rng, low = np.random.default_rng(2), WALK[:, 0]
    widths = rng.uniform(0.5, 2, 200) * (np.arange(200) % 20 > 0)
    columns = {"p": low + widths * rng.random(200), "q": low + widths, "r": low}
    columns["s"] = low + widths * rng.random(200)
    with pytest.raises(InputError, match="columns"):
        tables.history(pd.DataFrame(columns), prices=True)


def test_the_rows_of_a_header_are_joined_into_names():
    headings = pd.MultiIndex.from_product([["dose", "gain"], ["early", "late"]])
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(9, 4)), columns=headings)
    assert tables.observations(table).labels == (
        "dose early",
        "dose late",
        "gain early",
        "gain late",
    )
    assert tables.observations(table, columns="gain").labels == ("gain early", "gain late")


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_a_factor_is_the_same_in_each_type_of_column(dtype):
    levels, codes = as_factor(pd.Series(["b", None, "a", "", "b"], dtype=dtype))
    assert levels == ("a", "b") and codes.tolist() == [1, -1, 0, -1, 1]


def test_a_column_of_lists_is_no_factor():
    with pytest.raises(InputError, match="one value in each row"):
        as_factor(pd.Series([[1], [2]]))


def test_weights_that_would_make_too_many_draws_are_refused():
    draws = {f"v{k}": [0.1, 0.5, 0.2, 0.7] for k in range(1000)} | {"n": [10**6] * 4}
    with pytest.raises(InputError, match="more than the limit"):
        tables.chains(draws, weight_column="n")


def test_a_named_column_may_start_empty(variate, tmp_path):
    rows = np.random.default_rng(1).normal(size=(400, 2))
    rows[:200, 1] = np.nan
    pd.DataFrame(rows, columns=["early", "late"]).to_csv(tmp_path / "late.csv", index=False)
    assert variate("cov", tmp_path / "late.csv")["labels"] == ["early", "late"]


def test_dates_are_known_by_their_spelling_under_any_name():
    days = pd.date_range("2024-01-01", periods=30).strftime("%d %b %Y")
    table = pd.DataFrame({"a": WALK[:30, 0], "when priced": days})[::-1].reset_index(drop=True)
    found = tables.history(table, prices=True)
    np.testing.assert_allclose(found.values[:, 0], np.diff(np.log(WALK[:30, 0])))


@pytest.mark.parametrize("ratio", [1.5, 2, 3, 4, 5, 1 / 3])
def test_each_usual_split_stops_even_a_volatile_share(ratio):
    usual = abs(np.log(ratio)) / 10
    prices = 100 * np.exp(np.resize([usual, -usual, usual, usual, -usual, -usual], 90).cumsum())
    prices[45:] *= prices[44] / prices[45] / ratio
    with pytest.raises(InputError, match="trust_prices"):
        tables.history(pd.DataFrame({"share": prices}), prices=True)


def test_a_labelled_row_that_only_equals_the_row_above_is_no_subtotal():
    rows = np.random.default_rng(1).normal(size=(12, 3)).round(3)
    rows[7] = rows[6]
    labels = [*"abcdefg", "Total", *"ijkl"]
    assert len(tables.observations(pd.DataFrame(rows, labels, [*"xyz"])).values) == 12
