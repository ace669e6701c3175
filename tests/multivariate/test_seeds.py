"""Draw k depends only on the seed, the parameters and k."""

import os
import pickle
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
from variate import InputError, invwishart, ncx2, wishart
from variate.multivariate._sampling import EMITTERS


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
    alone, shared = (law.sample(710, np.eye(701) + 1, seed=1, threads=count) for count in (1, 3))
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


@pytest.mark.parametrize(("dim", "size"), [(1, 16384), (3, 14560), (32, 128), (33, 361), (700, 1)])
def test_blocks_have_the_sizes_that_seeds_were_released_with(dim, size):
    assert wishart.draws(dim, np.eye(dim)).sampler.block_size == size


@pytest.mark.parametrize("kind", [np.random.PCG64, np.random.MT19937, np.random.SFC64])
def test_a_generator_is_advanced_and_decides_the_draws(kind):
    def twice(n, threads):
        rng = np.random.Generator(kind(1))
        return np.array([ncx2.sample(3, 2, n, rng=rng, threads=threads) for _ in range(2)])

    draws = twice(40_000, 1)
    assert len(np.unique(draws)) == draws.size
    assert np.array_equal(draws, twice(40_000, 2)) and np.array_equal(draws[:, :3], twice(3, 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [({"seed": 1}, "not both"), ({"start": 5}, "cannot go with"), ({"rng": 1}, "as `seed`")],
)
def test_what_cannot_go_with_a_generator_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        wishart.sample(3, np.eye(2), **{"rng": np.random.default_rng(0), **options})


@pytest.mark.parametrize(("dim", "emit"), [(2, "matrix"), (2, "logdet"), (700, "cholesky")])
def test_a_stream_can_be_pickled(dim, emit):
    stream = wishart.draws(dim, np.eye(dim), 2, rng=np.random.default_rng(0), emit=emit)
    assert np.array_equal(pickle.loads(pickle.dumps(stream)).collect(1), stream.collect(1))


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
