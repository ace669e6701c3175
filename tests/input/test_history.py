"""Prices come out in the order of their dates, however those are spelled."""

import numpy as np
import pandas as pd
import pytest

from loading import load, load_returns
from variate import InputError
from variate_cli.input.options import ReadOptions

RNG = np.random.default_rng(6)
PRICES = (100 * np.exp(RNG.normal(0, 0.02, (30, 2)).cumsum(axis=0))).round(2)
RETURNS = np.diff(np.log(PRICES), axis=0)
DAYS = pd.bdate_range("1999-12-06", periods=30)
MONTHS = pd.date_range("1967-05-01", periods=30, freq="MS")
QUARTERS = pd.period_range("2015Q3", periods=30, freq="Q")
HOURS = pd.date_range("2021-03-13 08:00", periods=30, freq="5h", tz="America/New_York")
SPELLINGS = [
    *(DAYS.strftime(f) for f in ("%Y-%m-%d", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%Y%m%d")),
    *(DAYS.strftime(f) for f in ("%A, %B %d, %Y", "%d%b%Y", "%Y/%m/%d", "%d %B %Y")),
    *(DAYS.strftime(f) for f in ("%a %b %d 00:00:00 UTC %Y", "%b. %d, %Y", "%Y年%m月%d日")),
    *(MONTHS.strftime(f) for f in ("%b %Y", "%b-%y", "%Y-%m", "%YM%m", "%m/%Y", "%Y%m", "%Y.%m")),
    *(QUARTERS.strftime(f) for f in ("%YQ%q", "Q%q %Y", "%Y-Q%q", "%qQ%y")),
    *(HOURS.strftime(f) for f in ("%Y-%m-%d %H:%M%z", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M:%S %Z")),
    (DAYS - pd.Timestamp("1899-12-30")).days,
    HOURS.strftime("%Y%m%d%H%M"),
    DAYS.as_unit("s").asi8,
    DAYS.as_unit("ms").asi8,
    np.arange(1990, 2020),
]


def table(dates=DAYS, name="Date"):
    return pd.DataFrame({name: dates, "A": PRICES[:, 0], "B": PRICES[:, 1]})


@pytest.fixture
def returns_of(saved):
    def read(frame, columns=(), **options):
        text = frame if isinstance(frame, str) else frame.to_csv(index=False)
        return load_returns(saved(text), ReadOptions(**options), columns, prices=True)

    return read


@pytest.mark.parametrize("dates", SPELLINGS, ids=lambda dates: str(dates[0]))
def test_any_spelling_in_any_order(dates, returns_of):
    for frame in (table(dates, "stamp")[::-1], table(dates).sample(frac=1, random_state=1)):
        data = returns_of(frame)
        assert data.columns == ("A", "B")
        assert np.array_equal(data.values, RETURNS)
        assert np.array_equal(data.latest_prices(), PRICES[-1])


def test_dates_that_read_two_ways_need_their_format(returns_of):
    dates = [f"{day:02}/{month:02}/2020" for month in (1, 2, 3) for day in range(1, 11)]
    shuffled = table(dates).sample(frac=1, random_state=1)
    with pytest.raises(InputError, match=r"two ways.*--date-format"):
        returns_of(shuffled)
    assert np.array_equal(returns_of(shuffled, date_format="%d/%m/%Y").latest_prices(), PRICES[-1])


@pytest.mark.parametrize("spelling", ["Week {}", "09:{:02}", "{}"])
def test_periods_that_count_down_give_an_order(spelling, returns_of):
    frame = table(list(map(spelling.format, range(30))), "Period" if spelling == "{}" else "asof")
    assert np.array_equal(returns_of(frame[::-1]).values, RETURNS)


def test_a_column_for_each_date_is_refused(returns_of):
    with pytest.raises(InputError, match="a column for each date"):
        returns_of(table().set_index("Date").T.to_csv())


def test_dates_that_cannot_be_read_are_refused(returns_of):
    frame = table([f"{month} {year}" for year in range(2000, 2015) for month in ("févr.", "août")])
    with pytest.raises(InputError, match=r"line 2: 'févr. 2000' is not a date"):
        returns_of(frame)
    assert np.array_equal(returns_of(frame, date_format="none").values, RETURNS)


def test_a_date_beside_its_time_of_day(returns_of):
    frame = table(HOURS.strftime("%Y-%m-%d")).assign(Time=HOURS.strftime("%H:%M"))
    assert np.array_equal(returns_of(frame[::-1]).values, RETURNS)


@pytest.mark.parametrize("month", ["%m", "%b"])
def test_a_year_beside_its_month(month, returns_of):
    frame = table(MONTHS.strftime(month), "Month").assign(Year=MONTHS.year)
    assert np.array_equal(returns_of(frame[::-1]).values, RETURNS)


def test_a_date_may_come_twice_only_with_the_same_prices(returns_of):
    frame = pd.concat([table(), table()[3:5]], ignore_index=True)
    assert np.array_equal(returns_of(frame).values, RETURNS)
    frame.loc[30, "B"] += 1
    with pytest.raises(InputError, match="line 32: the date 1999-12-09 is on line 5 too"):
        returns_of(frame)


def test_a_return_across_a_hole_is_left_out_and_counted(returns_of):
    dates = DAYS.where(np.arange(30) < 12, DAYS + pd.Timedelta(days=70))
    data = returns_of(table(dates))
    assert data.across_holes == 1
    assert np.array_equal(data.values, np.delete(RETURNS, 11, axis=0))


def test_long_form(returns_of, saved):
    long = (
        table().melt("Date", var_name="ticker", value_name="close").sample(frac=1, random_state=2)
    )
    assert np.array_equal(returns_of(long).values, RETURNS)
    assert np.array_equal(load(saved(long.to_csv(index=False)), ReadOptions()).values, PRICES)
    assert np.array_equal(returns_of(long, ["B"]).values, RETURNS[:, 1:])
    with pytest.raises(InputError, match="--columns"):
        returns_of(long.assign(size=2.5))
    assert np.array_equal(returns_of(long.assign(size=2.5), ["close"]).values, RETURNS)
    with pytest.raises(InputError, match="other values for"):
        returns_of(pd.concat([long, long[:1].assign(close=1)]))


def test_several_fields_for_each_ticker(returns_of):
    close = table().set_index("Date")
    fields = {"Close": close, "High": close * 1.01, "Low": close * 0.98}
    text = pd.concat(fields, axis=1, names=["Price", "Ticker"]).to_csv()
    with pytest.raises(InputError, match="--columns"):
        returns_of(text)
    data = returns_of(text, ["Close"])
    assert (data.columns, data.values.tolist()) == (("A", "B"), RETURNS.tolist())


def test_prices_that_could_be_years_are_prices(returns_of):
    frame = table().drop(columns="Date").assign(index=(1700 + PRICES[:, 0]).round(2))
    assert returns_of(frame).columns == ("A", "B", "index")


def test_shuffled_years_need_no_telling_name(returns_of):
    frame = table(range(1990, 2020), "asof").sample(frac=1, random_state=3)
    assert np.array_equal(returns_of(frame).values, RETURNS)


def test_a_cash_fund_is_no_calendar(returns_of):
    assert returns_of(table().assign(cash=10_000 + np.arange(30) * 7)).columns[-1] == "cash"


@pytest.mark.parametrize("names", [("Close", "Adj Close"), ("SPY.Open", "SPY.Close")])
def test_two_fields_of_one_instrument(names, returns_of):
    with pytest.raises(InputError, match="--columns"):
        returns_of(table().set_axis(["Date", *names], axis=1))
    assert len(returns_of(table().set_axis(["Date", "High Yield", "Low Vol"], axis=1)).columns) == 2


def test_bars_are_known_by_their_values(returns_of):
    low, high = PRICES[:, 0] - RNG.uniform(0, 1, 30), PRICES[:, 0] + RNG.uniform(0, 1, 30)
    with pytest.raises(InputError, match="--columns"):
        returns_of(pd.DataFrame({"Datum": DAYS, "Hoch": high, "Tief": low, "Kurs": PRICES[:, 0]}))


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_the_dates_of_a_json_index(orient, returns_of):
    text = table().set_index("Date")[::-1].to_json(orient=orient, date_format="iso")
    assert np.array_equal(returns_of(text).values, RETURNS)


def test_the_last_price_is_the_latest_known(returns_of):
    frame = table()
    frame.loc[29, "A"] = np.nan
    assert returns_of(frame).latest_prices().tolist() == [PRICES[28, 0], PRICES[29, 1]]


@pytest.mark.parametrize(
    ("dates", "spelling"), [(DAYS, "%y%m%d"), (DAYS, "%m%d%Y"), (DAYS, "%d%m%Y"), (MONTHS, "%m.%Y")]
)
def test_dates_that_are_also_numbers_are_never_an_asset(dates, spelling, returns_of):
    frame = table(dates.strftime(spelling), "asof")[::-1]
    with pytest.raises(InputError, match="--date-format"):
        returns_of(frame)
    assert np.array_equal(returns_of(frame, date_format=spelling).values, RETURNS)


def test_months_of_recent_years_are_not_days(returns_of):
    frame = table(pd.date_range("2015-01-01", periods=30, freq="MS").strftime("%b-%y"))
    assert np.array_equal(returns_of(frame.sort_values("Date")).values, RETURNS)


def test_days_without_a_year_are_not_months_of_years(returns_of):
    spring = table(pd.bdate_range("2021-03-15", periods=30).strftime("%d-%b"))
    assert np.array_equal(returns_of(spring[::-1]).values, RETURNS)
    for spelling in ("%b %d", "%m/%d"):  # Across a new year, nothing shows their order.
        with pytest.raises(InputError, match="--date-format"):
            returns_of(table(DAYS.strftime(spelling)))


def test_one_order_of_day_and_month_holds_for_the_column(returns_of):
    dates = list(DAYS.strftime("%m/%d/%Y"))
    dates[12] = DAYS[12].strftime("%d/%m/%Y")
    with pytest.raises(InputError, match="line 14: '22/12/1999' is not a date like those above"):
        returns_of(table(dates))


@pytest.mark.parametrize(
    "times",
    [DAYS.to_julian_date(), (1991 + np.arange(30) / 260).round(4), 44_000 + np.arange(30) / 48],
)
def test_steady_times_under_any_name_are_no_asset(times, returns_of):
    frame = table(times, "x1")
    frame = frame[::-1] if times[0] > 1e6 else frame.sample(frac=1, random_state=1)
    assert np.array_equal(returns_of(frame).values, RETURNS)


@pytest.mark.parametrize("parts", [4, 12])
def test_years_and_their_parts_under_any_names(parts, returns_of):
    year, part = np.divmod(np.arange(30), parts)
    frame = table(part + 1, "mes")
    frame.insert(0, "anio", year + 2000)
    assert np.array_equal(returns_of(frame[::-1]).values, RETURNS)


def test_series_side_by_side_must_share_their_dates(returns_of):
    frame = table()
    frame.insert(2, "Date", DAYS, allow_duplicates=True)
    assert np.array_equal(returns_of(frame).values, RETURNS)
    frame.isetitem(2, DAYS + pd.Timedelta(days=7))
    with pytest.raises(InputError, match="column 3 holds other dates than column 1"):
        returns_of(frame)


@pytest.mark.parametrize(
    "above",
    [
        "Series,Euro,Yen\nUnit:,Currency,Currency\nMultiplier:,1,1\nTime Period,A,B\n",
        "Start,1/4/2021,\n,,\n,A,B\n,Last Price,Last Price\nDates,PX_LAST,PX_LAST\n",
        "Title,A,B\nFrequency,Daily,Daily\nPublished,26-Mar-2021,26-Mar-2021\n",
    ],
)
@pytest.mark.parametrize("below", ["", "30 rows\n", "\n1) Provisional figures.\n"])
def test_rows_that_describe_the_series(above, below, returns_of):
    data = returns_of(above + table().to_csv(index=False, header=False) + below)
    assert (data.columns, data.values.tolist()) == (("A", "B"), RETURNS.tolist())


@pytest.mark.parametrize("mark", [",", " "])
def test_numbers_in_a_title_do_not_start_a_table(mark, returns_of):
    def section(title, prices):
        rows = zip(MONTHS.strftime("%Y%m"), *prices.T.astype(str), strict=True)
        return "\n".join(["", title, f"{mark}A{mark}B", *map(mark.join, rows), ""])

    text = "Missing data are indicated by -99.99 or -999.\n" + section("Value -- Monthly", PRICES)
    footer = "\nCopyright 2020 by its makers\n"
    assert np.array_equal(returns_of(text + footer).values, RETURNS)
    text += section("Reversed in 2020", PRICES[::-1]) + footer
    assert np.array_equal(returns_of(text, table=1).values, RETURNS)
    assert np.allclose(returns_of(text, table=2).values, -RETURNS[::-1])


def test_fields_and_tickers_in_parquet(saved):
    close = table().set_index("Date")
    path = saved(pd.concat({"Close": close, "High": close * 1.01}, axis=1).to_parquet())
    data = load_returns(path, ReadOptions(), ["Close"], prices=True)
    assert (data.columns, data.values.tolist()) == (("A", "B"), RETURNS.tolist())


def test_a_ticker_may_be_named_like_a_missing_value(returns_of):
    long = table().rename(columns={"A": "NA"}).melt("Date")
    assert returns_of(long).columns == ("B", "NA")
