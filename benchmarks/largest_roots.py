"""`maxeig`, `roy` and `pearson`: their speed for run.py, and, run by itself, their errors.

    python benchmarks/largest_roots.py [FOLDER]

The folder holds maxeig.csv, roy.csv and pearson.csv, as tests/reference/exact does.
"""

import csv
import statistics
import sys
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy import special, stats

from harness import ROOT, Comparison, call
from variate import maxeig, mineig, pearson, roy
from variate.validate.values import compare_values

QUANTITIES = ("cdf", "sf", "pdf", "logcdf", "logsf", "logpdf")
LIMIT = 2e-4  # Seconds for one value at dimension 50.


def one_value():
    """No exact peer is installed, so the ratio is of the limit to our time."""
    for place, p in {"upper tail": 0.99, "median": 0.5, "lower tail": 1e-4}.items():
        x = maxeig.ppf(p, 50, 100)
        ours = call(lambda x=x: maxeig.cdf(x, 50, 100), 500)
        yield Comparison(f"`maxeig.cdf`, dimension 50, {place}", ours, {"0.2 ms": lambda: LIMIT}, 1)


def draws():
    rng = np.random.default_rng(1)

    def by_numpy():
        rows = rng.standard_normal((1000, 100, 50))
        return np.linalg.eigvalsh(rows.mT @ rows)[:, -1]

    ours = call(lambda: maxeig.sample(50, 100, 1000, seed=1, threads=1))
    yield Comparison("`maxeig.sample`, dimension 50", ours, {"NumPy": call(by_numpy)}, rounds=3)


def other_ends():
    for name, law in {
        "`mineig.cdf`": mineig(50, 100),
        "complex `maxeig.cdf`": maxeig(50, 100, complex=True),
        "complex `mineig.cdf`": mineig(50, 100, complex=True),
    }.items():
        ours = call(partial(law.cdf, law.median()), 500)
        yield Comparison(f"{name}, dimension 50, median", ours, {"0.2 ms": lambda: LIMIT}, 1)


def two_threads():
    for name, law in {"maxeig": maxeig(20, 45), "roy": roy(12, 15, 80)}.items():
        x = np.tile(law.ppf(np.linspace(0.01, 0.99, 100)), 200)
        one, two = (call(partial(law.cdf, x, threads=count)) for count in (1, 2))
        yield Comparison(f"`{name}.cdf`, 20,000 values, two threads", two, {"one thread": one}, 1.7)


JOBS = [one_value, other_ends, two_threads, draws]


def tracy_widom(x, dim, df):
    """The limit with Ma's (2012) centring, by Bornemann's (2010) Fredholm determinant."""
    roots = np.sqrt([dim - 0.5, df - 0.5])
    score = (x - roots.sum() ** 2) / (roots.sum() * (1 / roots).sum() ** (1 / 3))
    nodes, weights = np.polynomial.legendre.leggauss(80)
    nodes, scales = 12 * (nodes + 1), np.sqrt(12 * weights)
    kernel = special.airy(score + np.add.outer(nodes, nodes) / 2)[0] * np.outer(scales, scales) / 2
    with np.errstate(all="ignore"):
        log_cdf = np.log1p(-np.linalg.eigvalsh(kernel).clip(max=1)).sum()
    return np.exp(log_cdf), -np.expm1(log_cdf)


def f_bound(x, dim, df1, df2):
    """The F statistic that R's `summary.manova` gives for Roy's root."""
    larger = max(dim, df1)
    law = stats.beta(larger / 2, (df2 - larger + df1) / 2)
    return law.cdf(x), law.sf(x)


def fisher_z(x, total, rho):
    score = (np.arctanh(x) - np.arctanh(rho)) * np.sqrt(total - 3)
    return special.ndtr(score), special.ndtr(-score)


def errors(law, usual, row):
    """Our worst error in a row, and the usual approximation's in its smaller tail."""
    names = [parameter.name for parameter in law.frozen.parameters if not parameter.switch]
    arguments = [float(row[name]) for name in ("x", *names)]
    ours = max(compare_values(law, q, arguments, float(row[q])).errors[0] for q in QUANTITIES)
    upper = float(row["sf"]) < 0.5
    tail = float(row["sf" if upper else "cdf"])
    return ours, abs(usual(*arguments)[upper] / tail - 1) if tail > 1e-300 else np.nan


def main(folder):
    print("| Regime | variate, median | variate, largest | Approximation, median |")
    print("|---|---|---|---|")
    for law, usual in ((maxeig, tracy_widom), (roy, f_bound), (pearson, fisher_z)):
        table = csv.DictReader((folder / f"{law.__name__}.csv").read_text().splitlines())
        for regime, rows in groupby(table, lambda row: row["regime"]):
            ours, theirs = zip(*(errors(law, usual, row) for row in rows), strict=True)
            known = [error for error in theirs if not np.isnan(error)]
            peer = f"{statistics.median(known):.0e}" if known else "underflows"
            cells = f"{statistics.median(ours):.0e} | {max(ours):.0e} | {peer}"
            print(f"| `{law.__name__}` {regime} | {cells} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "tests" / "reference" / "exact")
