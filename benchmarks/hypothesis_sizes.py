"""Print how often the tests reject, in Markdown:  python benchmarks/hypothesis_sizes.py [PART ...]

The parts are normal, resampled and spikes. Together they take about five minutes.
unequal_covariances.py has the tests of several groups' means.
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


def skewed_rows(rng, rows, dim):
    """Independent exponential columns."""
    return rng.exponential(size=(rows, dim))


def covariance_tests(dim, **options):
    """Each takes a table, and a second one for `equal-cov`."""
    return {
        "equal-cov": lambda one, two: inference.equal_cov_test([one, two], **options),
        "sphericity": lambda one, _: inference.sphericity_test(one, **options),
        "sphericity --contrasts": lambda one, _: inference.sphericity_test(
            one, contrasts=True, **options
        ),
        "independence": lambda one, _: inference.independence_test(one, **options),
        "cov": lambda one, _: inference.cov_test(one, np.eye(dim), **options),
    }


def rejected(results, key):
    return np.mean([getattr(result, key) <= LEVEL for result in results])


def normal(rng, dim=10, trials=20_000):
    def table(rows=dim + 2):
        return normal_rows(rng, rows, dim)

    print("| Test | Rejected |\n|---|---|")
    tests = {"mean": lambda one, _: inference.mean_test(one)} | covariance_tests(dim, resamples=1)
    for name, test in tests.items():
        results = [test(table(), table()) for _ in range(trials)]
        print(f"| `{name}` | {rejected(results, 'p_value'):.2%} |", flush=True)
    groups = np.arange(dim + 5) % 4
    results = [inference.mean_test(table(dim + 5), by=groups) for _ in range(trials // 10)]
    for key in ("p_value", "roy_p_value", "pillai_p_value", "hotelling_lawley_p_value"):
        print(f"| MANOVA's `{key}` | {rejected(results, key):.2%} |")


def resampled(rng, trials=1000):
    """The best power is that of the same statistic, with its critical value known."""
    print("| Rows | Test | Size if normal | Leading size | Leading power | Best power |")
    print("|---|---|---|---|---|---|")
    for law, rows, dim in ((heavy_rows, 27, 4), (heavy_rows, 100, 5), (skewed_rows, 100, 5)):
        for name, test in covariance_tests(dim, resamples=99, threads=1).items():
            # The first two columns are correlated, by an amount that is found about 3 times in 4.
            correlation = np.tanh(DEPARTURES[name] / np.sqrt(rows))
            mixing = np.eye(dim)
            mixing[:2, 1] = correlation, np.sqrt(1 - correlation**2)
            true, false = (
                [test(law(rng, rows, dim) @ m, law(rng, rows, dim)) for _ in range(count)]
                for m, count in ((np.eye(dim), trials), (mixing, trials // 2))
            )
            critical = np.quantile([result.log_p_value for result in true], LEVEL)
            shares = [
                rejected(true, "p_value"),
                rejected(true, "leading_p_value"),
                rejected(false, "leading_p_value"),
                np.mean([result.log_p_value < critical for result in false]),
            ]
            kind = f"{rows} × {dim}, {'t₆' if law is heavy_rows else 'exponential'}"
            print(f"| {kind} | `{name}` | {' | '.join(f'{s:.1%}' for s in shares)} |", flush=True)


DEPARTURES = {
    "equal-cov": 7,
    "sphericity": 5,
    "sphericity --contrasts": 6.5,
    "independence": 4.5,
    "cov": 5.5,
}


def spikes(rng, trials=200):
    print("| Rows × columns | Noise | False alarms | Three found | The same by parallel analysis |")
    print("|---|---|---|---|---|")
    for rows, dim in ((60, 20), (250, 50), (100, 400)):
        for name, noise in (("normal", normal_rows), ("t₆", heavy_rows)):
            right = np.zeros((2, 2))
            for _ in range(trials):
                table, units = noise(rng, rows, dim), rng.lognormal(size=dim)
                loadings = rng.normal(size=(3, dim)) * [[2], [0.4], [0.4]]
                empty = inference.spikes_test(table * units)
                full = inference.spikes_test(
                    (table + rng.normal(size=(rows, 3)) @ loadings) * units
                )
                right[0] += empty.count > 0, full.count == 3
                right[1] += empty.parallel_count > 0, full.parallel_count == 3
            (alarms, found), parallel = ([f"{n / trials:.1%}" for n in row] for row in right)
            print(f"| {rows} × {dim} | {name} | {alarms} | {found} | {', '.join(parallel)} |")


if __name__ == "__main__":
    for part in (normal, resampled, spikes):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part(np.random.default_rng(1))
            print()
