"""The laws that come from one inversion, and the tests on data."""

import numpy as np

from harness import DATA, Comparison, call, r_call, rscript, scratch, variate
from variate import gchisq, inference

FORMS = {
    "3 weights": ([0.6, 0.3, 0.1], [1, 1, 1], [0, 0, 0]),
    "6 noncentral weights of both signs": ([7, 3, 1, -0.5, -2, -4], [6, 2, 1, 3, 1, 2], [1] * 6),
    "50 weights": ([1 / k for k in range(1, 51)], [1] * 50, [0] * 50),
}


def r_vector(values):
    return f"c({', '.join(map(repr, values))})"


def generalized_chi_square():
    for name, form in FORMS.items():
        law = gchisq(*form)
        x = law.ppf(np.linspace(0.001, 0.999, 200))
        setup = "; ".join(
            f"{symbol} <- {r_vector(values)}"
            for symbol, values in zip("xwhd", (x.tolist(), *form), strict=True)
        )
        davies = "for (q in x) davies(q, w, h, d, lim = 1e6, acc = 1e-12)"
        yield Comparison(
            f"`gchisq.sf`, {name}, one thread",
            call(lambda law=law, x=x: law.sf(x, threads=1)),
            {"davies": r_call(setup, davies, "CompQuadForm")},
            rounds=3,
        )


def whole_processes():
    iris = DATA / "iris.csv"
    for words, target in [
        ("wilks cdf 0.5 --dim 3 --df1 5 --df2 42", 1.8),
        ("gchisq sf 2 --weights 0.6,0.3,0.1", 1.8),
        (f"test mean {iris} --by Species", 1),
        (f"test equal-cov {iris} --by Species", 1),
        (f"test sphericity {DATA / 'iris_setosa.csv'}", 1),
        (f"test spikes {iris}", 1),
    ]:
        yield Comparison(
            f"`{' '.join(words.split()[:2])}`, whole process",
            variate(*words.split()),
            {"empty Rscript": rscript("1")},
            target,
            rounds=11,
        )


def large_tables():
    rng = np.random.default_rng(1)
    values, groups = rng.normal(size=(200_000, 8)), rng.integers(5, size=200_000)
    path = scratch("rows.bin")
    np.column_stack([values, groups]).T.tofile(path)
    setup = f"v <- matrix(readBin('{path}', 'double', 2e6), ncol = 9)"
    setup += "; y <- v[, -9]; g <- factor(v[, 9])"
    yield Comparison(
        "One-way MANOVA, 200,000 rows of 8",
        call(lambda: inference.mean_test(values, by=groups)),
        {"R": r_call(setup, "summary(manova(y ~ g), test = 'Wilks')")},
        rounds=3,
    )
    yield Comparison(
        "Sphericity, 200,000 rows of 8, with its check of kurtosis",
        call(lambda: inference.sphericity_test(values)),
        {"R": r_call(setup, "mauchly.test(lm(y ~ 1))")},
        rounds=3,
    )


JOBS = [generalized_chi_square, whole_processes, large_tables]
