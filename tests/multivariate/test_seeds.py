"""Draw k depends only on the seed, the parameters and k."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import variate
from variate import invwishart, wishart
from variate.multivariate.sampling import EMITTERS


@settings(max_examples=40)
@given(
    dim=st.sampled_from([2, 9, 32, 41, 150]),
    kind=st.sampled_from(["wishart", "inverse", "noncentral"]),
    emit=st.sampled_from(list(EMITTERS)),
    threads=st.integers(1, 3),
    data=st.data(),
)
def test_any_part_of_a_stream_is_the_same_to_the_bit(dim, kind, emit, threads, data):
    law = invwishart if kind == "inverse" else wishart
    options = {"noncentrality": np.ones((dim, dim))} if kind == "noncentral" else {}

    def draws(n, start=0):
        return law.draws(dim + 0.5, np.eye(dim) + 1, n, seed=3, start=start, emit=emit, **options)

    total = 2 * draws(0).sampler.block_size + 3
    whole = draws(total).collect(1)
    start = data.draw(st.integers(0, total - 1))
    count = data.draw(st.sampled_from([1, total - start]) | st.integers(1, total - start))
    part = draws(count, start)
    assert np.array_equal(part.collect(threads), whole[start : start + count])
    assert np.array_equal(np.concatenate(list(part.map(np.copy, threads))), part.collect(None))
    assert len(np.unique(whole.reshape(total, -1).sum(axis=1))) == total


@pytest.mark.parametrize("law", [wishart, invwishart])
def test_draws_do_not_depend_on_the_threads_of_blas(law):
    root = np.random.default_rng(0).standard_normal((300, 400))
    scale, results = root @ root.T, []
    for limit in (1, 2):
        with threadpool_limits(limit):
            before = threadpool_info()
            results.append(law.sample(310, scale, 2, seed=1, project=root.T[:290]))
            assert threadpool_info() == before
    assert np.array_equal(*results)


@pytest.mark.parametrize("law", [wishart, invwishart])
def test_one_large_draw_is_the_same_when_threads_share_it(law):
    alone, shared = (law.sample(410, np.eye(401) + 1, seed=1, threads=count) for count in (1, 3))
    assert np.array_equal(alone, shared)


def test_a_far_start_is_reached_at_once():
    far = wishart.sample(3, np.eye(2), 3, seed=1, start=10**18)
    assert np.array_equal(far[2:], wishart.sample(3, np.eye(2), 1, seed=1, start=10**18 + 2))


def test_no_draws_have_the_right_shape():
    assert wishart.sample(3, np.eye(2), 0).shape == (0, 2, 2)


def test_a_generated_seed_repeats_the_draws():
    first, second = wishart.draws(3, np.eye(2)), wishart.draws(3, np.eye(2))
    assert first.seed != second.seed
    assert first.seed < 2**53
    assert np.array_equal(first.collect(None), wishart.sample(3, np.eye(2), seed=first.seed))


def test_uncompiled_kernels_draw_the_same(tmp_path):
    code = """
import variate
from variate._kernels import compiled
scale = [[2, 0.5], [0.5, 1]]
print(compiled())
for emit in ("matrix", "correlation", "logdet"):
    print(variate.invwishart.sample(1.5, scale, 500, seed=1, emit=emit).tolist())
    print(variate.wishart.sample(1.5, scale, 500, seed=1, emit=emit).tolist())
    print(variate.wishart.sample(1.5, scale, 500, seed=1, emit=emit, noncentrality=scale).tolist())
"""
    source = Path(variate.__file__).parent
    shutil.copytree(source, tmp_path / "variate", ignore=shutil.ignore_patterns("*.so", "*.pyd"))

    def lines(folder):
        environment = os.environ | {"PYTHONPATH": str(folder)}
        command = [sys.executable, "-W", "error", "-c", code]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    assert lines(tmp_path) == ["False", *lines(source.parent)[1:]]
