"""The Wishart's relatives, arrays of laws, and single calls."""

import numpy as np
from scipy import stats

from harness import Comparison, call, correlated, python, scratch, variate
from variate import invwishart, lkj, matrixbeta, matrixf, mvnormal, mvt, wishart

RNG = np.random.Generator(np.random.SFC64(1))  # NumPy's fastest.
SIZES = (3, 10, 32)
ENTRIES = 2_000_000  # In all the draws of one call.


def _bartlett(dfs, count):
    """The factors of standard Wishart matrices, as batched NumPy makes them."""
    dim = len(dfs)
    factors, (rows, columns) = np.zeros((count, dim, dim)), np.tril_indices(dim, -1)
    factors[:, rows, columns] = RNG.standard_normal((count, len(rows)))
    factors[:, range(dim), range(dim)] = np.sqrt(RNG.chisquare(dfs, (count, dim)))
    return factors


def _gram(factors):
    return factors @ factors.mT


def _numpy_lkj(dim, eta, count):
    factors = _bartlett(2 * eta + dim - 1 - np.arange(dim), count)
    factors /= np.sqrt(np.einsum("nij,nij->ni", factors, factors))[:, :, None]
    return _gram(factors)


def _numpy_beta(dim, df1, df2, count):
    first, second = (_bartlett(df - np.arange(dim), count) for df in (df1, df2))
    return _gram(np.linalg.solve(np.linalg.cholesky(_gram(first) + _gram(second)), first))


def _numpy_f(df1, df2, scale, count):
    steps = np.arange(len(scale))
    ratio = np.linalg.solve(_bartlett(df2 - steps[::-1], count), _bartlett(df1 - steps, count))
    return _gram(np.linalg.cholesky(scale) @ ratio)


def _numpy_normal(scale, count):
    return RNG.standard_normal((count, len(scale))) @ np.linalg.cholesky(scale).T


def _numpy_t(df, scale, count):
    rows = _numpy_normal(scale, count)
    rows /= np.sqrt(RNG.chisquare(df, (count, 1)) / df)
    return rows


def _row(work, ours, peers, target=2, repeats=1):
    timers = {name: call(peer, repeats) for name, peer in peers.items()}
    return Comparison(work, call(ours, repeats), timers, target, rounds=3)


def _matrix_draws(dim):
    count, scale = ENTRIES // dim**2, correlated(dim)
    for law, parameters, peer in (
        (lkj, (dim, 2.5), _numpy_lkj),
        (matrixbeta, (dim, dim + 2, dim + 9), _numpy_beta),
        (matrixf, (dim + 2, dim + 9, scale), _numpy_f),
    ):
        yield _row(
            f"`{law.__name__}.sample`, p = {dim}",
            lambda law=law, parameters=parameters: law.sample(*parameters, count),
            {"batched NumPy": lambda peer=peer, parameters=parameters: peer(*parameters, count)},
            target=4 if dim <= 32 else 2,
        )


def matrix_draws():
    for dim in (*SIZES, 100):
        yield from _matrix_draws(dim)


def _vector_draws(dim):
    count, scale, target = ENTRIES // dim, correlated(dim), 4 if dim <= 32 else 2
    peers = {
        "NumPy": lambda: _numpy_normal(scale, count),
        "SciPy": lambda: stats.multivariate_normal.rvs(None, scale, count, RNG),
    }
    yield _row(
        f"`mvnormal.sample`, p = {dim}", lambda: mvnormal.sample(scale, count), peers, target
    )
    peers = {
        "NumPy": lambda: _numpy_t(5, scale, count),
        "SciPy": lambda: stats.multivariate_t.rvs(None, scale, 5, count, RNG),
    }
    yield _row(f"`mvt.sample`, p = {dim}", lambda: mvt.sample(5, scale, count), peers, target)


def vector_draws():
    for dim in (*SIZES, 300):
        yield from _vector_draws(dim)


def _densities(dim):
    scale = correlated(dim)
    rows = mvnormal.sample(scale, ENTRIES // dim, seed=1)
    yield _row(
        f"`mvnormal.logpdf`, p = {dim}",
        lambda: mvnormal.logpdf(rows, scale),
        {"SciPy": lambda: stats.multivariate_normal.logpdf(rows, None, scale)},
    )
    yield _row(
        f"`mvt.logpdf`, p = {dim}",
        lambda: mvt.logpdf(rows, 5, scale),
        {"SciPy": lambda: stats.multivariate_t.logpdf(rows, None, scale, 5)},
    )
    # No peer has these densities. Each formula has this many log determinants.
    stack = lkj.sample(dim, 5, ENTRIES // dim**2, seed=1)
    half = matrixbeta.sample(dim, 2 * dim, 2 * dim, len(stack), seed=1)
    for law, x, factored in (
        (lkj(dim, 5), stack, 1),
        (matrixbeta(dim, 2 * dim, 2 * dim), half, 2),
        (matrixf(2 * dim, 2 * dim, scale), half, 2),
    ):
        yield _row(
            f"`{law.name}.logpdf`, p = {dim}",
            lambda law=law, x=x: law.logpdf(x),
            {"NumPy": lambda x=x, n=factored: [np.linalg.slogdet(x) for _ in range(n)]},
        )


def densities():
    for dim in (3, 32, 300):
        yield from _densities(dim)


def _a_scale_for_each_draw(dim):
    count, steps = ENTRIES // 4 // dim**2, np.arange(dim)
    scales, df = wishart.sample(2 * dim, correlated(dim), count, seed=1), dim + 4
    yield _row(
        f"`wishart.sample`, a scale for each draw, p = {dim}",
        lambda: wishart.sample(df, scales),
        {"batched NumPy": lambda: _gram(np.linalg.cholesky(scales) @ _bartlett(df - steps, count))},
    )
    yield _row(
        f"`invwishart.sample`, a scale for each draw, p = {dim}",
        lambda: invwishart.sample(df, scales),
        {
            "batched NumPy": lambda: _gram(
                np.linalg.cholesky(scales) @ np.linalg.inv(_bartlett(df - steps[::-1], count))
            )
        },
    )
    normals = (count, dim, 1)
    yield _row(
        f"`mvnormal.sample`, a covariance for each draw, p = {dim}",
        lambda: mvnormal.sample(scales),
        {"batched NumPy": lambda: np.linalg.cholesky(scales) @ RNG.standard_normal(normals)},
    )


def a_scale_for_each_draw():
    for dim in (3, 20):
        yield from _a_scale_for_each_draw(dim)


def _single_calls(dim):
    scale, df = correlated(dim), dim + 3
    point = wishart.sample(df, scale, seed=1)[0]
    calls = {
        "`wishart.sample`": (
            lambda: wishart.sample(df, scale, rng=RNG),
            lambda: stats.wishart.rvs(df, scale, random_state=RNG),
        ),
        "`invwishart.sample`": (
            lambda: invwishart.sample(df, scale, rng=RNG),
            lambda: stats.invwishart.rvs(df, scale, random_state=RNG),
        ),
        "`mvnormal.sample`": (
            lambda: mvnormal.sample(scale, rng=RNG),
            lambda: RNG.multivariate_normal(np.zeros(dim), scale, method="cholesky"),
        ),
        "`invwishart.logpdf`": (
            lambda: invwishart.logpdf(point, df, scale),
            lambda: stats.invwishart.logpdf(point, df, scale),
        ),
        "`mvnormal.logpdf`": (
            lambda: mvnormal.logpdf(point[0], scale),
            lambda: stats.multivariate_normal.logpdf(point[0], None, scale),
        ),
        "`wishart.entropy`": (
            lambda: wishart.entropy(df, scale),
            lambda: stats.wishart.entropy(df, scale),
        ),
    }
    for name, (ours, peer) in calls.items():
        yield _row(f"{name}, one call, p = {dim}", ours, {"SciPy or NumPy": peer}, repeats=200)


def single_calls():
    for dim in (3, 30):
        yield from _single_calls(dim)


def a_data_table():
    path, count = scratch("rows.csv"), 200_000
    ours = variate("mvnormal", "sample", "--dim", 10, "-n", count, "-o", path)
    rows = f"np.random.default_rng().multivariate_normal(np.zeros(10), np.eye(10), {count})"
    peers = {
        "NumPy and polars": python(
            f"import numpy as np, polars; polars.DataFrame({rows}).write_csv({str(path)!r})"
        )
    }
    yield Comparison("`mvnormal sample`, 200,000 rows to CSV, whole process", ours, peers, rounds=3)


JOBS = [matrix_draws, vector_draws, densities, a_scale_for_each_draw, single_calls, a_data_table]
