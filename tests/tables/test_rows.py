"""Rows that are no independent observations: a matrix, levels, totals and repeated subjects."""

import numpy as np
import pandas as pd
import pytest

from variate import InputError
from variate.inference import covariance
from variate.tables import observations, stated_covariance

RNG = np.random.default_rng(9)
NAMES = ["w", "x", "y", "z"]
DATA = pd.DataFrame(RNG.normal(size=(30, 4)) @ RNG.normal(size=(4, 4)), columns=NAMES)
MATRIX = DATA.cov()


@pytest.mark.parametrize(
    ("table", "choices"),
    [
        (MATRIX, {}),
        (MATRIX.to_numpy(), {}),
        (MATRIX.to_numpy()[:2, :2], {}),
        (MATRIX.where(np.tri(4, dtype=bool)), {}),
        (MATRIX.reset_index(drop=True).assign(index=[10, 11, 12, 13]).set_index("index"), {}),
        (MATRIX.reset_index(), {"columns": "w,x"}),
        (DATA.corr().assign(mean=DATA.mean(), sd=DATA.std()), {}),
        (covariance(DATA), {}),
    ],
)
def test_a_matrix_is_not_data(table, choices):
    with pytest.raises(InputError, match=r"symmetric matrix.*`total`.*`trust_rows=True`"):
        observations(table, takes_total=True, **choices)
    assert len(observations(table, trust_rows=True, **choices).values) in (2, 4)


@pytest.mark.parametrize("rows", [[[1, 5], [5, 2]], [[-1, 0], [0, 2]], DATA[:4].abs()])
def test_other_square_tables_are_data(rows):
    assert np.array_equal(observations(rows).values, rows)


def test_a_matrix_with_its_total():
    for table in (MATRIX, MATRIX.reset_index()):
        stated = stated_covariance(table, 30, columns="z,x,w", exclude="x")
        assert (stated.labels, stated.total, stated.is_correlation) == (("z", "w"), 30, False)
        np.testing.assert_allclose(stated.matrix, DATA[["z", "w"]].cov())
    with pytest.raises(InputError, match="square"):
        stated_covariance(DATA, 30)


def walks(rows, columns, sd=0.02):
    return 50 * np.exp(RNG.normal(0, sd, (rows, columns)).cumsum(axis=0))


@pytest.mark.parametrize(("rows", "columns", "least"), [(40, 3, 80), (300, 1, 95), (3000, 3, 100)])
def test_most_random_walks_are_noticed(rows, columns, least):
    noticed = 0
    for _ in range(100):
        try:
            observations(walks(rows, columns))
        except InputError as stop:
            noticed += "`prices=True`" in str(stop) and "`prices=False`" in str(stop)
    assert noticed >= least


def test_levels_with_gaps_in_groups_or_on_a_dated_trend():
    prices = walks(200, 2)
    prices[::7, 0] = np.nan
    trend = pd.DataFrame(np.exp(RNG.uniform(0.01, 0.04, (40, 2)).cumsum(axis=0)), columns=[*"ab"])
    for table, by in ((prices, np.arange(200) % 2), (trend.assign(year=range(1980, 2020)), None)):
        with pytest.raises(InputError, match="drift from row to row"):
            observations(table, by=by)
        assert len(observations(table, by=by, prices=False).values) == len(table)
    assert observations(trend).labels == ("a", "b")  # Without dates, it is only sorted.


def test_positive_measurements_are_not_levels():
    noise, steps = RNG.normal(0, 1, (120, 2)), np.arange(120)[:, None]
    one_of_three = np.hstack([walks(120, 1), 50 + noise])
    for table in (50 + noise, 50 + noise + steps / 5, one_of_three, 50 + 10 * (steps // 20)):
        assert np.array_equal(observations(table).values, table)
    groups = np.arange(120) // 30
    assert observations(50 + noise + 30 * groups[:, None], by=groups).groups.levels[0] == "0"


def test_a_total_in_a_frame_has_a_way_past():
    for table in (
        pd.concat([DATA, DATA.agg(["mean"])]),
        pd.DataFrame([*DATA.values, DATA.sum().values]),
    ):
        with pytest.raises(InputError, match=r"row 31: this row sums up.*`trust_rows=True`"):
            observations(table)
        assert len(observations(table, trust_rows=True).values) == 31


@pytest.mark.parametrize("share", [0.03, 0.3, 0.9])
def test_no_row_of_zeros_and_ones_is_a_summary(share):
    for _ in range(30):
        items = RNG.random((RNG.integers(20, 200), RNG.integers(3, 9))) < share
        frame = pd.DataFrame(items.astype(int)).add_prefix("q")
        assert len(observations(frame.sort_values(list(frame))).values) == len(items)


def test_the_only_row_that_fails_some_items_is_not_their_sd():
    items = np.ones((30, 4), int)
    items[0, :3] = items[5:9, 3] = 0
    assert len(observations(pd.DataFrame(items).add_prefix("q")).values) == 30


@pytest.mark.parametrize("unit", [1e-13, 1e-163])
def test_in_tiny_units_only_a_real_total_stops(unit):
    rows = unit * RNG.lognormal(0, 1, (150, 4))
    assert len(observations(pd.DataFrame(rows).add_prefix("q")).values) == 150
    with pytest.raises(InputError, match="row 151: this row sums up"):
        observations(pd.DataFrame([*rows, rows.sum(axis=0)]).add_prefix("q"))


def trial(key, values):
    return pd.DataFrame({key: values, "drug": ["old"] * 10 + ["new"] * 10, "gain": DATA.w[:20]})


@pytest.mark.parametrize(
    ("frame", "choices", "found"),
    [
        (trial("ID", np.tile(range(10), 2)), {}, "is in several groups"),
        (trial("ID", np.tile(range(10), 2)), {"columns": "gain"}, "is in several groups"),
        (trial("name", [*"abcdefghij"] * 2), {}, "is in several groups"),
        (trial("name", [*"abcdefghij"] * 2).set_index("name"), {}, "is in several groups"),
        (trial("ear", np.tile(range(10), 2)), {"exclude": "ear"}, "is in several groups"),
        (trial("patient_id", np.repeat(range(10), 2)), {}, "has several rows"),
    ],
)
def test_a_key_that_repeats_stops_a_test(frame, choices, found):
    for design in ({"by": "drug"}, {"predictors": ["drug"]}):
        with pytest.raises(InputError, match=f"{found}.*test repeated.*`trust_rows=True`"):
            observations(frame, independent=True, **design, **choices)
    assert observations(frame, by="drug", independent=True, trust_rows=True, **choices).groups
    assert observations(frame, by="drug", **choices).groups


@pytest.mark.parametrize(
    "frame",
    [
        trial("ID", range(20)),
        trial("ID", [0, *range(19)]),
        trial("rep", np.tile(range(1, 11), 2)),
        trial("city", [*"abcde"] * 4),
        trial("site_id", np.repeat(range(10), 2)),
    ],
)
def test_other_repeats_do_not(frame):
    assert observations(frame, by="drug", independent=True).labels == ("gain",)
