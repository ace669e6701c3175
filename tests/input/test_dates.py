"""Dates as counts of days from 1970."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from variate.tables.dates import readings

SPELLINGS = ["%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%Y", "%B %d, %Y", "%Y %b %d", "%a %d %b %Y"]


def days(dates):
    return [(day - date(1970, 1, 1)).days for day in dates]


@given(st.dates(date(1900, 1, 1), date(2060, 1, 1)), st.sampled_from(SPELLINGS))
def test_a_run_of_days_has_one_reading(first, spelling):
    dates = [first + timedelta(step) for step in range(40)]
    (found,), _ = readings([day.strftime(spelling) for day in dates], None)
    assert found.tolist() == days(dates)


def test_both_orders_are_offered_where_both_fit():
    found, _ = readings(["01/02/2020", "03/04/2020"], None)
    american, european = [date(2020, 1, 2), date(2020, 3, 4)], [date(2020, 2, 1), date(2020, 4, 3)]
    assert [reading.tolist() for reading in found] == [days(american), days(european)]


@pytest.mark.parametrize("cell", ["02/30/2021", "02/29/2021", "04/00/2021", "13/13/2021"])
def test_a_day_that_does_not_exist_is_not_read(cell):
    assert readings(["01/31/2021", cell], None) == ([], 1)


def test_years_of_two_digits_stay_in_order_across_the_turn():
    """strptime reads 68 as 2068, and 69 as 1969."""
    dates = [date(year, 6, 15) for year in range(1966, 1972)]
    (found,), _ = readings([day.strftime("%d/%m/%y") for day in dates], "%d/%m/%y")
    assert found.tolist() == pytest.approx(days(dates), abs=1)
