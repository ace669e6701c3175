"""Codes for a missing value: those that are named, and those that are suspected."""

import numpy as np
import pandas as pd
import pytest

from variate import InputError
from variate.inference import covariance
from variate.tables import observations

RNG = np.random.default_rng(7)
NORMAL = RNG.normal(0, 1, 60).round(2)
RATINGS = RNG.integers(1, 6, 60)
AGES = RNG.integers(20, 80, 60)


def planted(values, *codes):
    return np.concatenate([values[:-20], codes, values[-20:]])


@pytest.mark.parametrize(
    ("values", "codes", "advice"),
    [
        (NORMAL, [-999], "-999"),
        (NORMAL, [-99.99], "-99.99"),
        (NORMAL, [9.96921e36], "9.96921e+36"),
        (NORMAL, [float(np.float32(1e30))], repr(float(np.float32(1e30)))),
        (NORMAL, [55, 55, 55], "55"),
        (NORMAL * 4, [99, 99], "99"),
        (AGES, [-9], "-9"),
        (AGES, [-1, -1, -1], "-1"),
        (AGES, [997, 999, 998], "997,998,999"),
        (RATINGS, [9, 9, 9], "9"),
        (RATINGS, [9], "9"),
        (RATINGS, [98], "98"),
        (RATINGS - 3, [-9], "-9"),
        (RATINGS, [-9, -8], "-9,-8"),
    ],
)
def test_a_suspect_code_is_asked_about(values, codes, advice):
    column = planted(values, *codes)
    with pytest.raises(InputError) as stop:
        observations({"v": column})
    assert f'`na="{advice}"`' in str(stop.value)
    blanked = observations({"v": column}, na=advice).values[:, 0]
    assert np.array_equal(blanked[~np.isnan(blanked)], values)
    for real in ("NA", "v=NA"):
        assert np.array_equal(observations({"v": column}, na=real).values[:, 0], column)


@pytest.mark.parametrize(
    "column",
    [
        planted(AGES, 99, 99),
        planted(AGES, 190, 190, 190),
        planted(NORMAL, 55, 55),
        planted(NORMAL * 4, -9),
        planted(NORMAL + 50, 0, 0, 0),
        planted(RATINGS - 1, -1, -1, -1),
        planted(RNG.poisson(1.5, 60).clip(0, 4), 5, 9),
        planted(RATINGS % 2 * 50),
        [1.5, 2.5, 99, 3.5],
    ],
)
def test_large_values_that_are_no_codes(column):
    assert np.array_equal(observations({"v": column}).values[:, 0], column)


def test_a_code_that_is_real_elsewhere_is_advised_for_its_own_column(as_file, variate):
    frame = pd.DataFrame({"mass": planted(AGES + 50, 99, 99), "grade": planted(RATINGS, 99, 99)})
    with pytest.raises(InputError, match="--na grade=99;"):
        variate("cov", as_file(frame))
    report = variate("cov", as_file(frame), "--na", "grade=99", "--method", "ml")
    assert report["mean"][0] == pytest.approx(frame.mass.mean())
    assert "the code 99 blanked 2 values in grade\n" in report["stderr"]
    assert covariance(frame, na={"grade": 99}).notes == ("the code 99 blanked 2 values in grade",)


def test_each_code_is_counted_in_each_column(as_file, variate):
    frame = pd.DataFrame({"a": NORMAL, "b": NORMAL[::-1], "g": ["x", "y", "?"] * 20}, dtype=object)
    frame.loc[[1, 2], "a"], frame.loc[3, "b"], frame.loc[4, "b"] = -9, -9, "?"
    notes = (
        "the code -9 blanked 2 values in a and 1 value in b",
        "the code ? blanked 1 value in b and 20 values in g",
        "the code 77 blanked no value",
    )
    assert covariance(frame, by="g", na=[-9, "?", 77]).notes == notes
    printed = variate("cov", as_file(frame), "--by", "g", "--na", "-9,?,77")["stderr"]
    assert all(note in printed for note in notes)
    with pytest.raises(InputError, match=r"b holds '\?' too; add --na 'b=\?'"):
        variate("cov", as_file(frame), "--na", "-9,a=?")


def test_the_callers_array_is_left_as_it_was():
    column = planted(NORMAL, -999)
    observations(column, na=-999)
    assert column.min() == -999


@pytest.mark.parametrize("row", [0, 2500, 4999])
@pytest.mark.parametrize("code", [-999, 999])
def test_a_code_is_found_in_any_row_of_a_long_table(row, code):
    values = RNG.normal(size=(5000, 3))
    values[row, 1] = code
    with pytest.raises(InputError, match=f"in column 2, {code}"):
        covariance(values)
