"""Wishart densities and summaries, `validate matrix` and `validate draws`."""

import numpy as np
from scipy import stats

from harness import Comparison, call, correlated, python, scratch, variate
from variate import invwishart, wishart
from variate.scale import as_scale

LAWS = {"wishart": (wishart, stats.wishart), "invwishart": (invwishart, stats.invwishart)}


def _logpdf(name, dim, count, target, repeats=1):
    ours, peer = LAWS[name]
    df, scale = dim + 3, correlated(dim)
    draws = ours.sample(df, scale, count, seed=1)
    # SciPy wants the matrices along the last axis. This view keeps each one contiguous.
    ours_x, peer_x = (draws[0],) * 2 if count == 1 else (draws, np.moveaxis(draws, 0, -1))
    return Comparison(
        f"`{name}.logpdf`, p = {dim}, n = {count:,}",
        call(lambda: ours.logpdf(ours_x, df, scale), repeats),
        {"SciPy": call(lambda: peer.logpdf(peer_x, df, scale), repeats)},
        target,
        rounds=3,
    )


def logpdf_of_many():
    for name in LAWS:
        for dim in (2, 4, 10):
            yield _logpdf(name, dim, 20_000, target=20)


def logpdf_by_size():
    for name in LAWS:
        for dim, count in ((20, 2000), (50, 500), (70, 200), (100, 200), (200, 40), (1000, 4)):
            yield _logpdf(name, dim, count, target=2)


def logpdf_of_one():
    for dim, repeats in ((3, 500), (50, 100), (200, 10), (1000, 1)):
        yield _logpdf("wishart", dim, 1, target=2, repeats=repeats)


def scale_validation():
    for dim, repeats in ((3, 2000), (1000, 1)):
        scale = correlated(dim)
        yield Comparison(
            f"`as_scale`, p = {dim}, against a bare Cholesky",
            call(lambda scale=scale: as_scale(scale), repeats),
            {"NumPy": call(lambda scale=scale: np.linalg.cholesky(scale), repeats)},
            target=None,
        )


def draws_from_a_file():
    path, law = scratch("draws.csv"), ("--df", 6, "--dim", 3)
    variate("wishart", "sample", *law, "-n", 300_000, "--seed", 1, "-o", path)()
    # No peer does these jobs, so they stand beside the cost of reading the file alone.
    peers = {
        "numpy.loadtxt": python(
            f"import numpy; numpy.loadtxt({str(path)!r}, delimiter=',', skiprows=1)"
        )
    }
    for words in (("validate", "draws", *law), ("wishart", "logpdf", *law), ("wishart", "fit")):
        name = f"`{' '.join(words[:2])}`, 300,000 draws as CSV, whole process"
        yield Comparison(name, variate(*words, path), peers, target=None, rounds=3)


JOBS = [
    logpdf_of_many,
    logpdf_by_size,
    logpdf_of_one,
    scale_validation,
    draws_from_a_file,
]
