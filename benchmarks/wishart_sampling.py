"""Wishart and inverse Wishart draws, against SciPy, R's rWishart and batched NumPy."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import stats

from harness import Comparison, Timer, call, correlated, r_call, r_correlated
from variate import invwishart, wishart
from variate._support.arrays import Array

ENTRIES = 4_000_000  # In one timed call, whatever the dimension.
MOST_DRAWS = 200_000
RNG = np.random.Generator(np.random.SFC64(1))


def count_for(dim: int) -> int:
    return min(max(ENTRIES // dim**2, 6), MOST_DRAWS)


def batched_numpy(df: float, scale: Array, count: int) -> Array:
    dim = len(scale)
    bartlett = np.zeros((count, dim, dim))
    rows, columns = np.tril_indices(dim, -1)
    bartlett[:, rows, columns] = RNG.standard_normal((count, len(rows)))
    diagonal = np.arange(dim)
    bartlett[:, diagonal, diagonal] = np.sqrt(RNG.chisquare(df - diagonal, (count, dim)))
    factors = np.linalg.cholesky(scale) @ bartlett
    return factors @ factors.mT


def wishart_peers(dim: int, count: int) -> dict[str, Timer]:
    df, scale = dim + 3, correlated(dim)
    setup = f"S <- {r_correlated(dim)}"
    return {
        "SciPy": call(partial(stats.wishart.rvs, df, scale, count, RNG)),
        "R": r_call(setup, f"rWishart({count}, {df}, S)"),
        "NumPy": call(partial(batched_numpy, df, scale, count)),
    }


def draws(dim: int, threads: int, target: float, count: int) -> Comparison:
    ours = partial(wishart.sample, dim + 3, correlated(dim), count, seed=1, threads=threads)
    work = f"`wishart.sample`, p = {dim}, n = {count:,}, threads = {threads}"
    return Comparison(work, call(ours), wishart_peers(dim, count), target, rounds=3)


def small_matrices() -> Iterator[Comparison]:
    for dim in (2, 3, 7, 12, 20, 32):
        yield draws(dim, 1, 6 if dim < 10 else 5, count_for(dim))


def two_threads() -> Iterator[Comparison]:
    for dim in (3, 20):
        sample = partial(wishart.sample, dim + 3, correlated(dim), 5 * count_for(dim), seed=1)
        yield Comparison(
            f"`wishart.sample`, p = {dim}, two threads against one",
            call(partial(sample, threads=2)),
            {"one thread": call(partial(sample, threads=1))},
            target=1.8,
        )


def large_matrices() -> Iterator[Comparison]:
    for dim in (33, 97, 230, 450, 1100):
        yield draws(dim, 2, 2, count_for(dim))
    yield draws(2000, 2, 2, count=1)


def inverse_draws() -> Iterator[Comparison]:
    for dim, target in {4: 10, 30: 2, 100: 2, 230: 2, 1100: 2}.items():
        arguments = dim + 3, correlated(dim), count_for(dim) // 2
        yield Comparison(
            f"`invwishart.sample`, p = {dim}, n = {arguments[2]:,}, threads = 2",
            call(partial(invwishart.sample, *arguments, seed=1, threads=2)),
            {"SciPy": call(partial(stats.invwishart.rvs, *arguments, RNG))},
            target,
            rounds=3,
        )


def features_of_draws() -> Iterator[Comparison]:
    def correlations(matrices: Array) -> Array:
        roots = np.sqrt(matrices.diagonal(axis1=1, axis2=2))
        return matrices / roots[:, None] / roots[..., None]

    features: dict[str, Callable[[Array], object]] = {
        "cholesky": np.linalg.cholesky,
        "correlation": correlations,
        "eigenvalues": np.linalg.eigvalsh,
        "logdet": np.linalg.slogdet,
        "trace": np.linalg.trace,
    }
    arguments = 13, correlated(10), 20_000
    for emit, feature in features.items():
        yield Comparison(
            f"`wishart.sample`, p = 10, emit = {emit}, threads = 2",
            call(partial(wishart.sample, *arguments, emit=emit, threads=2)),
            {"NumPy": call(lambda feature=feature: feature(batched_numpy(*arguments)))},
        )


def cost_of_features() -> Iterator[Comparison]:
    """Each may cost twice what the matrices do, or the eigenvalues where it needs them."""
    bases = {"inverse": "matrix", "sd": "matrix", "partial": "matrix"}
    bases |= {"shares": "eigenvalues", "condition": "eigenvalues"}
    for dim in (4, 60):
        sample = partial(wishart(dim + 3, correlated(dim)).sample, count_for(dim), threads=1)
        for emit, base in bases.items():
            ours, peer = (call(partial(sample, emit=name)) for name in (emit, base))
            work = f"`wishart.sample`, p = {dim}, emit = {emit}"
            yield Comparison(work, ours, {f"our own {base}": peer}, 0.5, rounds=3)


def complex_draws() -> Iterator[Comparison]:
    def by_numpy(df: float, scale: Array, count: int) -> Array:
        dim = len(scale)
        bartlett, (rows, columns) = np.zeros((count, dim, dim), complex), np.tril_indices(dim, -1)
        normals = RNG.standard_normal((count, 2 * len(rows))).view(complex)
        bartlett[:, rows, columns] = normals * np.sqrt(0.5)
        diagonal = np.arange(dim)
        bartlett[:, diagonal, diagonal] = np.sqrt(RNG.standard_gamma(df - diagonal, (count, dim)))
        factors = np.linalg.cholesky(scale) @ bartlett
        return factors @ factors.conj().mT

    for dim in (2, 5, 16, 32, 64, 250):
        phases = np.exp(0.3j * np.subtract.outer(range(dim), range(dim)))
        arguments = dim + 3, correlated(dim) * phases, count_for(dim) // 2
        yield Comparison(
            f"Complex `wishart.sample`, p = {dim}, threads = 1",
            call(partial(wishart.sample, *arguments, seed=1, threads=1)),
            {"NumPy": call(partial(by_numpy, *arguments))},
            4 if dim <= 32 else 2,
            rounds=3,
        )


def noncentral_draws() -> Iterator[Comparison]:
    def outer_products(root: Array, means: Array, count: int) -> Array:
        vectors = root @ RNG.standard_normal((count, *means.shape)) + means
        return vectors @ vectors.mT

    for dim, rank in ((3, 1), (3, 3), (20, 2), (20, 20), (100, 2), (100, 100)):
        scale, means, count = correlated(dim), np.zeros((dim, dim + 3)), count_for(dim)
        means[:, :rank] = RNG.standard_normal((dim, rank))
        options = {"noncentrality": means @ means.T, "threads": 2}
        yield Comparison(
            f"`wishart.sample`, p = {dim}, noncentrality of rank {rank}, threads = 2",
            call(partial(wishart.sample, dim + 3, scale, count, **options)),
            {"NumPy": call(partial(outer_products, np.linalg.cholesky(scale), means, count))},
        )


def single_draws() -> Iterator[Comparison]:
    for name, ours in {"wishart": wishart, "invwishart": invwishart}.items():
        for dim in (3, 30):
            arguments = dim + 3, correlated(dim), 1
            yield Comparison(
                f"`{name}.sample`, p = {dim}, one draw per call",
                call(partial(ours.sample, *arguments, rng=RNG), 500),
                {"SciPy": call(partial(getattr(stats, name).rvs, *arguments, RNG), 500)},
                target=1,
            )


JOBS = [
    small_matrices,
    two_threads,
    large_matrices,
    inverse_draws,
    features_of_draws,
    cost_of_features,
    complex_draws,
    noncentral_draws,
    single_draws,
]
