"""Print how often the tests reject, in Markdown:  python benchmarks/hypothesis_sizes.py [PART ...]

The parts are normal, heavy and spikes. Together they take about four minutes.
"""

import sys

import numpy as np

from variate import inference

LEVEL = 0.05


def normal_rows(rng, rows, dim):
    return rng.normal(size=(rows, dim))


def heavy_rows(rng, rows, dim):
    """Multivariate t on 6 df, with the identity as its covariance."""
    return normal_rows(rng, rows, dim) / np.sqrt(rng.chisquare(6, (rows, 1)) / 4)


def covariance_tests(dim, **options):
    """Each takes a function that gives a fresh table."""
    return {
        "equal-cov": lambda table: inference.equal_cov_test([table(), table()], **options),
        "sphericity": lambda table: inference.sphericity_test(table(), **options),
        "independence": lambda table: inference.independence_test(table(), **options),
        "cov": lambda table: inference.cov_test(table(), np.eye(dim), **options),
    }


def shares(test, table, keys, trials):
    results = [test(table) for _ in range(trials)]
    return [f"{np.mean([getattr(r, key) <= LEVEL for r in results]):.2%}" for key in keys]


def normal(rng, dim=10, trials=20_000):
    def table():
        return normal_rows(rng, dim + 2, dim)

    print("| Test | Rejected |\n|---|---|")
    tests = {"mean": lambda table: inference.mean_test(table())}
    for name, test in (tests | covariance_tests(dim, resamples=1)).items():
        print(f"| `{name}` | {shares(test, table, ['p_value'], trials)[0]} |", flush=True)

    def manova(_):
        return inference.mean_test(normal_rows(rng, dim + 5, dim), by=np.arange(dim + 5) % 4)

    wilks, roy = shares(manova, table, ["p_value", "roy_p_value"], trials)
    print(f"| MANOVA, Wilks | {wilks} |\n| MANOVA, Roy | {roy} |")


def heavy(rng, trials=2000):
    print("| Test | Exact p-value | Leading p-value |\n|---|---|---|")
    for name, test in covariance_tests(5, resamples=199, threads=1).items():
        found = shares(
            test, lambda: heavy_rows(rng, 100, 5), ["p_value", "leading_p_value"], trials
        )
        print(f"| `{name}` | {' | '.join(found)} |", flush=True)


def spikes(rng, trials=200):
    print("| Rows × columns | Noise | False alarms | Three found |\n|---|---|---|---|")
    for rows, dim in ((60, 20), (250, 50), (100, 400)):
        for name, noise in (("normal", normal_rows), ("t₆", heavy_rows)):
            alarms = found = 0
            for _ in range(trials):
                table, units = noise(rng, rows, dim), rng.lognormal(size=dim)
                alarms += inference.spikes_test(table * units).count > 0
                loadings = rng.normal(size=(3, dim)) * [[2], [0.4], [0.4]]
                table += rng.normal(size=(rows, 3)) @ loadings
                found += inference.spikes_test(table * units).count == 3
            print(f"| {rows} × {dim} | {name} | {alarms / trials:.1%} | {found / trials:.1%} |")


if __name__ == "__main__":
    for part in (normal, heavy, spikes):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part(np.random.default_rng(1))
            print()
