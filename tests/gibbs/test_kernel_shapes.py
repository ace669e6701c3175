"""Compiled loops do not check their indices, so every entry point must check its arrays."""

import numpy as np
import pytest

from variate._kernels.mcmc.autocorrelation import HalfChains
from variate._kernels.mcmc.covariance_rows import write_covariance_rows
from variate._kernels.mcmc.group_effects import GroupEffects
from variate._kernels.mcmc.group_rows import absorb_rows
from variate._kernels.mcmc.hierarchical_sweep import HierarchicalSweeper
from variate._kernels.mcmc.normal_sweep import sweep_normal
from variate._kernels.mcmc.ranks import assign_scores, finish_sort, fold_rhats, tag_with_places
from variate._kernels.mcmc.regression_sweep import RegressionSweeper
from variate._kernels.random.variates import Bits

BITS = Bits(np.random.SFC64(1))


def ones(*shape, dtype=float):
    return np.ones(shape, dtype)


def places(*shape):
    return np.zeros(shape, np.int64)


def regression():
    return RegressionSweeper(BITS, np.eye(2), ones(2, 3), np.eye(2))


def hierarchical():
    return HierarchicalSweeper(BITS, GroupEffects(BITS, ones(3, 2, 5), ones(1, 1)), np.eye(2), 1.0)


# Each call is sound as it stands, and is then tried with each array cut short on each axis.
CALLS = {
    "normal": (
        lambda *arrays: sweep_normal(BITS, *arrays),
        [ones(2), ones(2, 2), ones(2), ones(2, 2), ones(2), ones(1, 2)],
    ),
    "regression": (
        lambda *arrays: RegressionSweeper(BITS, *arrays),
        [np.eye(2), ones(2, 1), np.eye(2)],
    ),
    "prior": (lambda *arrays: regression().set_prior(*arrays), [ones(3, 2, 2), ones(2, 3)]),
    "gaps": (
        lambda *arrays: regression().set_gaps(*arrays),
        [ones(2, 3), ones(2, 2), np.array([[0, -1]]), np.array([0, 2])],
    ),
    "sweeps": (lambda *arrays: regression().run(*arrays), [ones(2, 2, 3), ones(2, 2, 2)]),
    "effects": (lambda *arrays: GroupEffects(BITS, *arrays), [ones(4, 2, 1), ones(2, 2)]),
    "groups": (
        lambda *a: hierarchical().run(*a),
        [ones(2, 2), ones(2, 5, 2), ones(2, 2, 2), ones(2)],
    ),
    "rows": (absorb_rows, [ones(2, 2), np.arange(2), ones(2, 1, 2)]),
    "covariances": (write_covariance_rows, [ones(3, 2, 2), ones(2, 3), ones(4, 3)]),
    "halves": (HalfChains(1, 4, 4).measure, [ones(8), ones(2), ones(2), ones(2)]),
    "keys": (lambda values, keys: tag_with_places(values, 7, keys), [ones(2, 4), ones(2, 4)]),
    "sort": (lambda a, *rest: finish_sort(a, 7, *rest), [ones(2, 4), places(2, 4), ones(2, 4)]),
    "scores": (
        lambda order, scores: assign_scores(order, ones(2, 3, dtype=np.uint8), ones(2), scores),
        [places(2, 4), ones(2, 4)],
    ),
    "fold": (
        lambda distances, order, rhats: fold_rhats(distances, order, ones(2), 4, ones(2), rhats),
        [places(2, 4), places(2, 4), ones(2)],
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_an_array_that_is_too_short_is_refused(name):
    call, arrays = CALLS[name]
    call(*arrays)
    for place, array in enumerate(arrays):
        for axis in np.flatnonzero(np.array(array.shape) > 1):
            short = np.ascontiguousarray(np.delete(array, -1, axis))
            with pytest.raises(ValueError, match="shapes do not agree"):
                call(*arrays[:place], short, *arrays[place + 1 :])
