"""Draws to a file, whole process: speed in each format, and peak memory."""

import os

from harness import (
    Comparison,
    Measurement,
    correlated,
    peak_megabytes,
    python,
    r_correlated,
    rscript,
    scratch,
    variate,
)

BATCHED_NUMPY = """
import numpy as np
p, n, df, rng = {p}, {n}, {df}, np.random.default_rng(1)
a = np.zeros((n, p, p))
a[:, *np.tril_indices(p, -1)] = rng.standard_normal((n, p * (p - 1) // 2))
a[:, range(p), range(p)] = np.sqrt(rng.chisquare(df - np.arange(p), (n, p)))
a = np.linalg.cholesky(np.array({scale})) @ a
w = a @ a.mT
"""
SAVE = {
    "csv": "import polars as pl; pl.from_numpy(w.reshape(n, -1)).write_csv({path!r})",
    "tsv": "import polars as pl; "
    "pl.from_numpy(w.reshape(n, -1)).write_csv({path!r}, separator='\\t')",
    "jsonl": "import polars as pl; pl.DataFrame(dict(W=w)).write_ndjson({path!r})",
    "json": "from orjson import *; open({path!r}, 'wb').write(dumps(w, None, OPT_SERIALIZE_NUMPY))",
    "parquet": "import polars as pl; pl.from_numpy(w.reshape(n, -1)).write_parquet({path!r})",
    "npy": "np.save({path!r}, w)",
}
FWRITE = (
    "w <- rWishart({n}, {df}, {r_scale}); "
    "data.table::fwrite(data.table::as.data.table(t(matrix(w, {p}^2))), '{path}')"
)


def to_file(p, n, form, target=2):
    scale = correlated(p).tolist()
    path = scratch(f"draws.{form}")
    settings = {"p": p, "n": n, "df": p + 3, "scale": scale, "r_scale": r_correlated(p)}
    settings["path"] = str(path)

    def afresh(timer):
        """So that nobody pays for freeing the last run's file."""
        return timer and (lambda: path.unlink(missing_ok=True) or timer())

    writer = {"npy": "", "json": " with orjson"}.get(form, " with polars")
    peers = {f"NumPy{writer}": afresh(python((BATCHED_NUMPY + SAVE[form]).format(**settings)))}
    if form == "csv" and n * p * p < 2e7:
        peers["R with data.table"] = afresh(rscript(FWRITE.format(**settings), "data.table"))
    ours = variate("wishart", "sample", "--df", p + 3, "--scale", scale, "-n", n, "-o", path)
    work = f"{n:,} draws at p = {p} to {form}"
    return Comparison(work, afresh(ours), peers, target=target, rounds=3 if n * p * p > 2e7 else 7)


def text():
    for form in ("csv", "tsv", "jsonl"):
        yield to_file(3, 1_000_000, form, 2.5)
    for form in ("csv", "jsonl"):
        yield to_file(9, 1_000_000, form, 2.5)


def two_cores():
    for p in (3, 9):
        path = scratch("draws.csv")

        def on(threads, p=p, path=path):
            sample = ["wishart", "sample", "--df", p + 3, "--dim", p, "-n", 1_000_000]
            timer = variate(*sample, "--threads", threads, "-o", path)
            return lambda: path.unlink(missing_ok=True) or timer()

        work = f"1,000,000 draws at p = {p} to csv, two cores over one"
        yield Comparison(work, on(2), {"one core": on(1)}, 1.5, rounds=3 if p > 3 else 7)


def summaries():
    peer = """
found = w[:, *np.tril_indices(p)]
print(found.mean(axis=0), found.std(axis=0))
print(np.quantile(found, [0.01, 0.025, 0.05, 0.5, 0.95, 0.975, 0.99], axis=0))
"""
    for p, n in ((3, 1_000_000), (3, 10_000_000), (8, 1_000_000)):
        scale = correlated(p).tolist()
        code = (BATCHED_NUMPY + peer).format(p=p, n=n, df=p + 3, scale=scale)
        ours = variate("wishart", "sample", "--df", p + 3, "--scale", scale, "-n", n, "--summary")
        work = f"`--summary` of {n:,} draws at p = {p}"
        yield Comparison(work, ours, {"NumPy": python(code)}, 5, rounds=3)


def other_shapes_and_formats():
    yield to_file(37, 7_000, "csv")
    for form in ("json", "npy", "parquet"):
        yield to_file(5, 700_000, form)


def memory():
    sample = "wishart", "sample", "--df", 6, "--dim", 3, "-o", os.devnull
    small, large = (peak_megabytes(*sample, "-n", n) for n in (500_000, 5_000_000))
    work, is_flat = "Peak memory, 5e6 draws to CSV over 5e5", large < min(150, 1.2 * small)
    yield Measurement(work, f"{large / small:.2f}x", is_flat, f"{large:.0f} MB in each process")


JOBS = [text, two_cores, summaries, other_shapes_and_formats, memory]
