"""Which columns are measurements."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from variate import InputError
from variate.inference import covariance
from variate.tables import observation_blocks, observations

ROWS = 40
RNG = np.random.default_rng(3)
BASE = pd.DataFrame(RNG.normal(0, 1, (ROWS, 2)).round(3), columns=["a", "b"])
COUNT = np.arange(1, ROWS + 1)
SCATTERED = RNG.integers(2, 60, ROWS)
SHUFFLED = RNG.permutation(COUNT)
SERIALS = 4_100_000_000 + RNG.choice(10**5, ROWS, replace=False)
UNEVEN_RUNS = np.repeat(np.arange(1, 7), [3, 9, 4, 11, 5, 8])
YEARS = RNG.integers(1950, 2000, ROWS)


def beside(name, values):
    return pd.DataFrame({name: values, **BASE})


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("id", SCATTERED, "identifier"),
        ("PatientID", SCATTERED, "identifier"),
        ("id_firm", SCATTERED, "identifier"),
        ("SUBJID", SHUFFLED, "identifier"),
        ("subject", np.sort(SCATTERED), "identifier"),
        ("casenum", SERIALS, "identifier"),
        ("block", COUNT % 4 + 1, "identifier"),
        ("row", COUNT + 70, "identifier"),
        ("run", UNEVEN_RUNS, "identifier"),
        ("rownames", COUNT / 10, "row labels"),
        ("X", COUNT, "row labels"),
        ("V1", COUNT - 1, "row labels"),
        ("year", YEARS, "time"),
        ("census_year", np.sort(YEARS), "time"),
        ("Month", COUNT % 12 + 1, "time"),
        ("day_of_month", COUNT % 28 + 1, "time"),
        ("time", SHUFFLED / 4, "time"),
        ("stamp", 1_600_000_020 + 60 * COUNT**2, "dates"),
        ("smoker", COUNT % 2 == 0, "text"),
        ("blank", np.full(ROWS, np.nan), "empty"),
    ],
)
def test_two_witnesses_leave_a_column_out(name, values, role, as_file, variate):
    frame, note = beside(name, values), f"left out {name} ({role}); used a and b"
    assert observations(frame).notes == (note,)
    assert note in variate("cov", as_file(frame))["stderr"]


@pytest.mark.parametrize(
    ("name", "values", "doubt"),
    [
        ("dose", COUNT, "counts the rows"),
        ("dish", SHUFFLED, "goes in even steps"),
        ("dish", COUNT % 8, "goes in even steps"),
        ("depth", COUNT * 0.25, "goes in even steps"),
        ("account", SERIALS, "holds long numbers"),
        ("quake", UNEVEN_RUNS, "numbers runs"),
        ("ward", np.sort(SCATTERED), "holds whole numbers that sort"),
        ("ward", np.repeat([3, 7, 8, 20, 21], 8), "holds each of its values"),
        ("team", np.tile([3, 7, 8, 20, 21], 8), "holds each of its values"),
        ("trial", COUNT * 2, "goes in even steps"),
        ("site", SCATTERED, "is named like an identifier"),
        ("ptid", SCATTERED, "is named like an identifier"),
        ("number", SCATTERED, "is named like an identifier"),
        ("code", SCATTERED, "is named like an identifier"),
        ("birth_year", YEARS, "holds years"),
        ("day", SCATTERED * 9, "is named like a point in time"),
        ("time", np.tile([0, 5, 15, 30, 60], 8), "is named like a point in time"),
        ("sampling_weight", SCATTERED / 7, "is named like the rows' weights"),
    ],
)
def test_one_witness_raises_a_question_with_three_answers(name, values, doubt):
    frame = beside(name, values)
    with pytest.raises(InputError, match=f'{name} {doubt}.*`exclude="{name}"`.*`numeric="{name}"`'):
        observations(frame)
    assert observations(frame, exclude=name).labels == ("a", "b")
    for answer in ({"numeric": name}, {"columns": "*"}, {"columns": list(frame)}):
        assert np.array_equal(observations(frame, **answer).values, frame)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", SCATTERED),
        ("lipid", SCATTERED),
        ("COVID", SCATTERED),
        ("Index", SCATTERED + 4000),
        ("inner_id", SCATTERED / 7),
        ("n_site", SCATTERED),
        ("visits_per_year", SCATTERED),
        ("time", np.sort(SCATTERED)),
        ("student", COUNT % 3 % 2),
        ("rating", COUNT % 4 + 1),
        ("dose", np.tile([10, 20, 30, 40, 50], 8)),
        ("articles", np.sort(SCATTERED) - SCATTERED.min()),
        ("salary", 100 * RNG.choice(np.arange(1000, 1400), ROWS, replace=False)),
        ("population", np.sort(RNG.integers(10**6, 10**8, ROWS))),
        ("weight", SCATTERED + 40.5),
    ],
)
def test_measurements_that_resemble_keys_are_used(name, values):
    assert observations(beside(name, values)).labels == (name, "a", "b")


def test_a_sorted_column_is_doubted_only_where_keys_stand():
    assert observations(BASE.assign(wins=np.sort(SCATTERED))).labels == ("a", "b", "wins")


def test_a_key_is_known_in_a_table_longer_than_what_is_judged():
    rows = 7 * 1000
    frame = pd.DataFrame({"dish": np.arange(rows) % 7 + 1, "a": RNG.normal(size=rows)})
    with pytest.raises(InputError, match="dish goes in even steps"):
        observations(frame)


def test_one_question_covers_every_doubtful_column():
    frame = beside("my, dose", COUNT).assign(site=SCATTERED)
    with pytest.raises(InputError, match=r'they may not be.*`exclude="my\? dose,site"`'):
        observations(frame)
    assert observations(frame, exclude="my? dose,site").labels == ("a", "b")


def test_every_column_of_an_array_is_used():
    assert observations(beside("id", COUNT).to_numpy()).labels == ("1", "2", "3")


def test_patterns_positions_and_letter_case():
    frame = BASE.assign(Q1=BASE.b, Q2_text="x", Q10=BASE.a)
    assert observations(frame, columns="q*,A").labels == ("Q1", "Q10", "a")
    assert observations(frame, columns="Q?").labels == ("Q1",)
    assert observations(frame, columns=[-1, 0]).labels == ("Q10", "a")
    assert observations(frame, exclude="Q*").notes == ()
    assert observations(frame, columns="Q*", exclude="Q1").labels == ("Q10",)
    assert observations(frame, factors="b").notes[0].startswith("left out b (factor) and Q2_text")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"columns": "a,z"}, "no column z; the columns are a and b"),
        ({"exclude": "z*"}, r"no column z\*"),
        ({"columns": "a,a"}, "only once"),
        ({"exclude": "*"}, "no numeric column"),
        ({"factors": "a", "numeric": "a"}, "both"),
        ({"na": "z=9"}, "no column z"),
        ({"by": [1, 2, 1]}, "3 values for 40 rows"),
    ],
)
def test_choices_that_cannot_be_met(choices, message):
    with pytest.raises(InputError, match=message):
        observations(BASE, **choices)


def test_a_misspelt_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="colums"):
        covariance(BASE, colums="a")


FRAME = beside("id", COUNT).assign(who="x", when=pd.date_range("2020", periods=ROWS))


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.set_index(["when", "id"]),
        FRAME.convert_dtypes(),
        FRAME.astype({"id": "category", "a": str, "b": object}),
        FRAME.to_dict("list"),
        pl.from_pandas(FRAME),
        pl.from_pandas(FRAME).lazy(),
        pl.from_pandas(FRAME[["id", "a", "b"]]),
        pa.Table.from_pandas(FRAME),
        (FRAME[start : start + 7] for start in range(0, ROWS, 7)),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_frame_means_the_same(data):
    estimate = covariance(data)
    assert estimate.labels == ("a", "b")
    np.testing.assert_allclose(estimate.matrix, BASE.cov(), rtol=1e-13)


def test_the_labels_of_xarray_are_kept():
    xarray = pytest.importorskip("xarray")
    data = xarray.DataArray(BASE.to_numpy(), {"variable": ["a", "b"]}, ("row", "variable"))
    assert covariance(data, columns="b,a").labels == ("b", "a")


def test_text_among_numbers_names_its_row_and_its_remedies():
    frame = BASE.astype({"b": object})
    frame.loc[[30, 33], "b"] = "n.d.", "NA"
    with pytest.raises(InputError, match=r"row 31: .* 'n\.d\.'.*`na`.*`exclude=\"b\"`"):
        observations(frame)
    data = observations(frame, na="n.d.")
    assert np.flatnonzero(np.isnan(data.values[:, 1])).tolist() == [30, 33]
    assert data.notes == ("the code n.d. blanked 1 value in b",)


def test_several_columns_make_the_groups():
    frame = BASE.assign(sex=["F", "M"] * 20, age=["old"] * 19 + ["young"] * 20 + [None])
    for by in ("sex,age", ["sex", "AGE"]):
        groups = observations(frame, by=by).groups
        assert groups.levels == ("F:old", "F:young", "M:old", "M:young")
        assert groups.codes[[0, 1, 19, 20, 39]].tolist() == [0, 2, 3, 1, -1]
    assert observations(BASE, by=frame.sex.tolist()).groups.levels == ("F", "M")


def test_an_integer_is_a_position_in_an_array_and_a_label_where_a_frame_has_it():
    table = np.column_stack([BASE, COUNT % 2])
    assert observations(table, by=2, columns=[1]).labels == ("2",)
    assert observations(table, by=2).groups.levels == ("0", "1")
    assert observations(pd.DataFrame(table, columns=[1, 2, 3]), by=3, columns=[1]).labels == ("1",)


def test_draws_pass_with_any_value():
    frame = beside("id", COUNT)
    frame.loc[3, "a"], frame.loc[4, "b"] = np.inf, 999
    (block,) = observation_blocks(frame, as_drawn=True).blocks
    assert np.array_equal(block, frame[["a", "b"]])
