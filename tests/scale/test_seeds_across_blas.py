"""A seed's draws must not rest on choices that LAPACK leaves to rounding errors."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from variate.scale import as_scale

DRAWS = """
import json
import numpy as np
from variate import wishart
from variate.scale import as_scale

root = np.random.default_rng(1).integers(-9, 9, (7, 12)).astype(float)
scale = root @ root.T / 7
low = np.array(as_scale(scale).factor)
repeats = [0, 0, 1, 2, 1, 3, 4]
twice = scale[np.ix_(repeats, repeats)]
laws = {
    "duplicates": (twice, None),
    "constant first": (np.pad(scale, (1, 0)), None),
    "constant inside": (np.pad(scale, (1, 0))[np.ix_(*[[1, 2, 0, 3, 4]] * 2)], None),
    "equal": (scale, scale),
    "multiple": (scale, 3 * scale),
    "equal and singular": (twice, twice),
    "outside the range": (twice, scale),
    "outside, with ties": (twice, np.eye(7)),
    "partly outside": (twice, np.outer(scale[0], scale[0])),
    "diagonal once whitened": (scale, np.einsum("ik,k,jk->ij", low, np.arange(1, 8), low)),
    "last variable": (scale, np.diag([0, 0, 0, 0, 0, 0, 1])),
    "equicorrelated": (np.eye(7), np.eye(7) + 1),
    "one column": (scale, np.outer(scale[0], scale[0])),
    "partly equal": (scale, scale + 1),
}
print(json.dumps({
    name: wishart.sample(9, s, 2, seed=1, noncentrality=m, allow_singular=True).tolist()
    for name, (s, m) in laws.items()
}))
"""


def draws(**environment):
    command = [sys.executable, "-c", DRAWS]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def test_another_blas_kernel_gives_the_same_draws():
    ours, theirs = draws(), draws(OPENBLAS_CORETYPE="Nehalem")
    assert [name for name in ours if not np.allclose(ours[name], theirs[name], atol=1e-8)] == []


def test_a_singular_factor_is_cholesky_without_the_dependent_columns():
    matrix = [[4, 4, 2, 2], [4, 4, 2, 2], [2, 2, 10, 4], [2, 2, 4, 6]]
    expected = [[2, 0, 0, 0], [2, 0, 0, 0], [1, 3, 0, 0], [1, 1, 2, 0]]
    np.testing.assert_allclose(as_scale(matrix, allow_singular=True).factor, expected, atol=1e-14)


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        ([[0, 0, 0], [0, 4, 2], [0, 2, 2]], [[0, 0, 0], [2, 0, 0], [1, 1, 0]]),
        (np.diag([4, 0, 9]), [[2, 0, 0], [0, 0, 0], [0, 3, 0]]),
    ],
)
def test_constant_variables_follow_the_same_rule(scale, expected):
    np.testing.assert_allclose(as_scale(scale, allow_singular=True).factor, expected, atol=1e-14)
