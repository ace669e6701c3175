"""The ordered thread map, the default number of threads, and BLAS's own threads."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from variate import wishart
from variate._support import blas, parallel
from variate._support.blas import single_threaded
from variate._support.parallel import cpu_quota, ordered_map, thread_count


@pytest.mark.parametrize("kind", [list, iter])
def test_results_come_in_order_and_few_are_made_ahead(kind):
    started = []
    results = ordered_map(lambda task: started.append(task) or -task, kind(range(1000)), 3)
    assert [next(results) for _ in range(10)] == list(range(0, -10, -1))
    results.close()
    assert len(started) < 20


def test_a_result_does_not_wait_for_a_task_that_is_slow_to_come():
    answered = threading.Event()

    def tasks():
        yield from (1, 2)
        yield answered.wait(10)

    results = ordered_map(abs, tasks(), 2)
    assert [next(results), next(results)] == [1, 2]
    answered.set()
    assert list(results) == [True]


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "max 100000"}, 2),
        (
            "3:cpuset:/\n2:cpu:/x",
            {"cpu/cpu.cfs_quota_us": "50", "cpu/cpu.cfs_period_us": "100"},
            0.5,
        ),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, np.inf),
        ("0::/", {}, np.inf),
    ],
)
def test_a_container_s_quota_is_found(groups, files, quota, tmp_path):
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": groups, **named}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert cpu_quota(f"{tmp_path}/") == quota


def test_the_default_number_of_threads_follows_the_quota(monkeypatch):
    monkeypatch.setattr(parallel, "cpu_quota", lambda: 0.5)
    assert thread_count(None) == 1


def blas_threads():
    return {info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas"}


@pytest.fixture
def two_blas_threads():
    """A limit of 2 that any thread may change, and a `single_threaded` that knows each library."""
    blas._controller.cache_clear()
    if not blas_threads():
        pytest.skip("threadpoolctl cannot control this BLAS")
    limits = threadpool_limits(2)
    with threadpool_limits(None):
        pass
    yield
    with limits:
        pass


@pytest.fixture
def another_thread_inside(two_blas_threads):
    """Gives a function that makes that thread leave."""
    inside, leave = threading.Event(), threading.Event()

    def stay():
        with single_threaded():
            inside.set()
            leave.wait(20)

    with ThreadPoolExecutor(1) as pool:
        stayed = pool.submit(stay)
        inside.wait(20)
        yield lambda: (leave.set(), stayed.result())
        leave.set()


def test_the_last_thread_to_leave_restores_blas(another_thread_inside):
    with single_threaded():
        another_thread_inside()
        assert blas_threads() == {1}
    assert blas_threads() == {2}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_its_blas_back(another_thread_inside):
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.alarm(20)
            wishart.sample(50, np.eye(40) + 1, seed=1)
            status = int(blas_threads() != {2})
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_workers_are_limited_while_the_caller_controls_blas(two_blas_threads, monkeypatch):
    seen, matmul = set(), np.matmul
    monkeypatch.setattr(
        np, "matmul", lambda *a, **k: seen.update(blas_threads()) or matmul(*a, **k)
    )
    with threadpool_limits(2):
        wishart.sample(50, np.eye(40) + 1, 300, seed=1, threads=2)
        assert seen == {1} and blas_threads() == {2}
