"""Labels count inside lists and mappings too."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from variate import mvnormal, wishart

SCALE = pd.DataFrame([[2, 0.5], [0.5, 1]], index=["a", "b"], columns=["a", "b"])
POINT = pd.DataFrame([[9.0, 2], [2, 4]], index=["a", "b"], columns=["a", "b"])
REVERSED = POINT.iloc[::-1, ::-1]
ROWS = [[3, 1], [4, 2], [5, 0]]


@pytest.mark.parametrize("matrices", [[REVERSED, POINT], (POINT.to_numpy(), REVERSED)])
def test_each_frame_of_a_list_is_matched_with_the_scale(matrices):
    expected = stats.wishart.logpdf(POINT.to_numpy(), 5, SCALE.to_numpy())
    np.testing.assert_allclose(wishart.logpdf(matrices, 5, SCALE), [expected] * 2)


@pytest.mark.parametrize("batch", [list, iter])
def test_fit_matches_each_frame_with_the_first(batch):
    np.testing.assert_allclose(wishart.fit(batch([POINT, 3 * REVERSED]), df=2).scale, POINT)


@pytest.mark.parametrize(
    "table",
    [
        {"b": [1, 2, 0], "a": [3, 4, 5]},
        {"b": pd.Series([1, 2, 0], [7, 7, 8]), "a": pd.Series([3, 4, 5], [7, 7, 8])},
        [{"b": 1, "a": 3}, {"a": 4, "b": 2}, {"b": 0, "a": 5}],
        [pd.Series({"b": 1, "a": 3}), pd.Series({"a": 4, "b": 2}), pd.Series({"b": 0, "a": 5})],
    ],
)
def test_labelled_rows_serve_as_points_as_means_and_as_a_projection(table):
    expected = stats.multivariate_normal.logpdf(ROWS, cov=SCALE.to_numpy())
    np.testing.assert_allclose(mvnormal.logpdf(table, SCALE), expected)
    assert mvnormal(SCALE, mean=table).mean().tolist() == ROWS
    projected = wishart(5, SCALE, project=table, allow_singular=True)
    np.testing.assert_allclose(projected.mean(), 5 * (ROWS @ SCALE.to_numpy() @ np.transpose(ROWS)))
