"""Data frames are matched by name, wherever a matrix law takes a matrix."""

import numpy as np
import pandas as pd
import pytest

from variate import InputError, invwishart, wishart
from variate.scale import as_scale

NAMES, SHUFFLED = ["a", "b", "c"], ["c", "a", "b"]
SCALE = pd.DataFrame([[4, 1, 0.5], [1, 2, 0.3], [0.5, 0.3, 1]], NAMES, NAMES)
OTHER = pd.DataFrame([[9, 2, 1], [2, 5, 0], [1, 0, 3]], NAMES, NAMES)
USES = {
    "logpdf": lambda other: wishart.logpdf(other, 5, SCALE),
    "inverse logpdf": lambda other: invwishart.logpdf(other, 5, SCALE),
    "cf": lambda other: wishart.cf(other / 50, 5, SCALE),
    "noncentrality": lambda other: wishart.sample(5, SCALE, 2, seed=1, noncentrality=other),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_second_matrix_is_matched_with_the_scale(use):
    expected = use(OTHER.to_numpy())
    assert np.array_equal(use(OTHER.loc[SHUFFLED, SHUFFLED]), expected)
    assert np.array_equal(use(OTHER.loc[NAMES, SHUFFLED]), expected)
    with pytest.raises(InputError, match="do not match"):
        use(OTHER.rename(index={"c": "z"}, columns={"c": "z"}))


@pytest.mark.parametrize("law", [wishart, invwishart])
@pytest.mark.parametrize("kind", [dict, pd.Series, lambda row: pd.DataFrame([row])])
def test_a_projection_is_matched_with_the_scale(law, kind):
    found = law.sample(5, SCALE, 2, seed=1, project=kind({"c": 3, "a": 1, "b": 2}))
    assert np.array_equal(found, law.sample(5, SCALE, 2, seed=1, project=[1, 2, 3]))


def test_the_rows_of_a_scale_are_matched_with_its_columns():
    assert np.array_equal(as_scale(SCALE.loc[SHUFFLED]).matrix, SCALE)
    assert as_scale(SCALE.reset_index(drop=True)).labels == tuple(NAMES)
    assert as_scale(SCALE.reset_index(drop=True).T).labels == tuple(NAMES)
    with pytest.raises(InputError, match="c is not in its rows"):
        as_scale(SCALE.rename(index={"c": "z"}))


def test_a_masked_entry_is_not_used():
    with pytest.raises(InputError, match=r"\[1,2\] is NaN|\[2,1\] is NaN"):
        as_scale(np.ma.masked_equal([[2, 0.5], [0.5, 1]], 0.5))
