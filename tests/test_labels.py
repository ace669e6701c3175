"""The one matcher of labelled inputs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from variate import InputError
from variate._support.arguments import real_array
from variate._support.labels import Labelled, matched

NAMES = ("bond", "gold", "oil")
MATRIX = np.array([[4.0, 1, 2], [1, 5, 3], [2, 3, 6]])


@given(st.permutations(range(3)), st.permutations(range(3)))
def test_any_order_gives_the_wanted_one(rows, columns):
    frame = pd.DataFrame(MATRIX, NAMES, NAMES).iloc[rows, columns]
    for matrix in (frame, Labelled(frame.to_numpy(), list(frame.index), list(frame.columns))):
        assert matched(matrix, "cov", NAMES, NAMES, to="the data").tolist() == MATRIX.tolist()
    for vector in (frame["bond"], frame[["bond"]], frame.loc[["bond"]], dict(frame["bond"])):
        assert matched(vector, "mean", NAMES, to="the data").tolist() == [4, 1, 2]


def test_columns_alone_label_a_symmetric_matrix():
    frame = pd.DataFrame(MATRIX[::-1, ::-1], columns=["OIL", "Gold", " bond"])
    assert matched(frame, "cov", NAMES, NAMES, to="the data").tolist() == MATRIX.tolist()


def test_numbered_labels_name_nothing():
    assert matched(pd.Series([3, 1, 2]), "mean", NAMES, to="the data").tolist() == [3, 1, 2]


def test_mismatch_names_both_sides():
    with pytest.raises(InputError, match="oil is not in mean; tin is not in the data"):
        matched({"bond": 1, "gold": 2, "tin": 3}, "mean", NAMES, to="the data")


@pytest.mark.parametrize(
    "values",
    [
        np.ma.masked_array([[1, 99]], mask=[[False, True]]),
        pd.DataFrame({"a": [1], "b": pd.array([pd.NA], dtype="Float64")}),
    ],
)
def test_missing_values_become_nan(values):
    np.testing.assert_array_equal(real_array(values), [[1, np.nan]])
