"""The shared checks of arguments, and the one rule by which labelled arrays go together."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats

from variate import InputError, ncf, nct, ncx2
from variate._support import arguments
from variate._support.broadcasting import broadcast, in_one_order
from variate._support.labels import matched

CHECKS = [
    arguments.number,
    arguments.finite,
    arguments.positive,
    arguments.probability,
    arguments.whole_number,
    arguments.switch,
    lambda name, value: arguments.within(name, value, 0),
    lambda name, value: arguments.choice(name, value, ["a"]),
]


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("value", [None, "0.5", math.nan, [0.5], np.ones(2), np.complex128(1j)])
def test_what_is_not_one_number_is_an_input_error(check, value):
    with pytest.raises(InputError, match=r"^`k` must "):
        check("`k`", value)


@pytest.mark.parametrize(
    ("ends", "allowed"), [("[]", [0, 1]), ("[)", [0]), ("(]", [1]), ("()", [])]
)
def test_ends_are_allowed_as_an_interval_is_written(ends, allowed):
    assert [x for x in (-1, 0, 1, 2) if arguments.Range(0, 1, ends).allows(x)] == allowed


def test_an_array_is_refused_at_its_first_bad_row():
    with pytest.raises(InputError, match=r"row 3: p must lie strictly between 0 and 1, not 1$"):
        arguments.PROBABILITY.each("p", [[0.5, 0.1], [1, 2]])
    with pytest.raises(InputError, match=r"row 2: n must be odd, not 4$"):
        arguments.require(np.array([True, False]), "n must be odd", np.array([3.0, 4.0]))


def test_labelled_arguments_take_the_order_of_the_first():
    a, b = pd.Series({"u": 1, "v": 2, "w": 3}), pd.Series({"W": 30, "U": 10, "V": 20})
    none, first, second, number = broadcast(none=None, a=a, b=b, number=7)
    assert none is None
    assert [first.tolist(), second.tolist(), number.tolist()] == [[1, 2, 3], [10, 20, 30], [7] * 3]
    with pytest.raises(InputError, match="w is not in `b`; z is not in `a`; pass arrays"):
        broadcast(a=a, b=b.rename({"W": "z"}))
    with pytest.raises(InputError, match=r"\(3,\) for a and \(2,\) for b"):
        broadcast(a=a, b=[1, 2])


def test_the_axes_of_one_value_do_not_broadcast():
    means = pd.DataFrame([[3, 4], [1, 2]], index=["v", "u"], columns=["x", "y"])
    ordered = in_one_order({"df": pd.Series({"u": 1, "v": 2}), "mean": means}, {"mean": 1})
    assert ordered["mean"].values.tolist() == [[1, 2], [3, 4]]


def test_a_frozen_law_answers_in_the_order_of_x():
    law = ncx2(pd.Series({"u": 2, "v": 5}), pd.Series({"v": 1, "u": 3}))
    expected = stats.ncx2.cdf([9, 1], [5, 2], [1, 3])
    for each in (law, pickle.loads(pickle.dumps(law))):
        assert each.cdf(pd.Series({"v": 9, "u": 1})) == pytest.approx(expected)


def test_an_xarray_matrix_is_matched_by_its_labels():
    matrix = xr.DataArray([[2, 1], [1, 5]], coords={"row": ["b", "a"], "column": ["b", "a"]})
    names = ("a", "b")
    assert matched(matrix, "cov", names, names, to="the data").tolist() == [[5, 1], [1, 2]]


@pytest.mark.parametrize(
    ("law", "expected"),
    [
        (ncf(3, 2, 1), "inf inf nan nan"),
        (ncf(3, 4, 1), "number inf nan nan"),
        (ncf(3, 6, 1), "number number inf inf"),
        (nct(1, 1), "nan nan nan nan"),
        (nct(3, 1), "number number nan inf"),
        (ncx2(0, 0), "number number nan nan"),
    ],
)
def test_a_moment_is_infinite_if_it_diverges_and_nan_if_it_is_undefined(law, expected):
    moments = law.stats()[:4]
    assert " ".join("number" if math.isfinite(m) else str(m) for m in moments) == expected
    np.testing.assert_equal([law.mean(), law.var()], list(moments[:2]))
