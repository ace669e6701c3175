"""Print how often the tests of groups' means reject:  python benchmarks/unequal_covariances.py

Each figure is from 20,000 normal studies, and the whole takes about two minutes. The library's
statistics take a stack of studies at once. The first few of each stack are checked against the
public functions.
"""

import numpy as np

from variate import inference, wilks
from variate.inference._hypotheses import unequal

LEVEL, STUDIES, STACK, DIMS = 0.05, 20_000, 5000, (1, 3, 6)

# The groups' sizes and sds.
ONE_WAY = [
    ((15, 60), (2, 1)),
    ((15, 60), (1, 2)),
    ((15, 60), (1.15, 1)),
    ((15, 60), (1, 1)),
    ((10, 20, 40), (2, 1.4, 1)),
    ((8, 8, 8), (1, 1.4, 2)),
    ((10, 10), (4, 1)),
    ((5, 60), (2, 1)),
]
# The groups' sizes, and for each number of responses the noncentrality of the first one's shift.
POWER = [
    ((15, 60), (9.3, 13.5, 18.5)),
    ((15, 60), (5, 7.5, 10)),
    ((10, 20, 40), (10.5, 15, 20)),
    ((8, 8, 8), (9, 12, 17)),
]
# Two levels of a by three of b.
TWO_WAY = (8, 12, 20, 10, 16, 30), (2, 1.5, 1, 2, 1.2, 1)


def indicators(codes):
    return np.equal.outer(codes, np.unique(codes)).astype(float)


def projection(columns):
    return columns @ np.linalg.pinv(columns)


def p_values(responses, cells, with_term, without_term):
    """Wilks' and the leading one, for a model with a mean in each cell and a stack of studies."""
    sizes, dim = np.bincount(cells).tolist(), responses.shape[2]
    squares, vectors = np.linalg.eigh(projection(with_term) - projection(without_term))
    basis = vectors[:, squares > 0.5]
    residuals = responses - projection(indicators(cells)) @ responses
    root = np.linalg.cholesky(residuals.swapaxes(1, 2) @ residuals)
    whitening = np.linalg.inv(root).swapaxes(1, 2)
    explained, residuals = basis.T @ responses @ whitening, residuals @ whitening
    statistics = 1 / np.linalg.det(np.eye(dim) + explained.swapaxes(1, 2) @ explained)
    exact = wilks.cdf(statistics, dim, basis.shape[1], len(cells) - len(sizes))

    parts = np.split(residuals, np.cumsum(sizes[:-1]), axis=1)
    covariances = np.stack([p.swapaxes(1, 2) @ p / (p.shape[1] - 1) for p in parts], axis=1)
    spreads = unequal.Spreads(covariances, np.array(sizes) - 1.0, sizes)
    weights = unequal.Weights.of_basis(basis, sizes)
    adjusted = np.exp(unequal.adjusted_log_p(explained, spreads, weights, np.log(exact)))
    return exact, np.where(unequal.should_adjust(spreads), adjusted, exact)


def rejected(rng, sizes, sds, dim, models, public, ncp=0):
    """The percentages, by Wilks' p-value and by the leading one."""
    cells, counts = np.repeat(range(len(sizes)), sizes), np.zeros(2)
    for _ in range(STUDIES // STACK):
        responses = rng.normal(size=(STACK, len(cells), dim)) * np.take(sds, cells)[:, None]
        responses[:, cells == 0, 0] += np.sqrt(ncp / sizes[0] / (1 - sizes[0] / len(cells)))
        found = np.array(p_values(responses, cells, *models))
        for study in range(3):
            test = public(responses[study])
            np.testing.assert_allclose(found[:, study], (test.p_value, test.leading_p_value), 1e-6)
        counts += (found <= LEVEL).sum(axis=1)
    return 100 * counts / STUDIES


def one_way(rng, sizes, sds, dim, ncp=0):
    cells = np.repeat(range(len(sizes)), sizes)
    models = indicators(cells), np.ones((len(cells), 1))
    return rejected(rng, sizes, sds, dim, models, lambda y: inference.mean_test(y, by=cells), ncp)


def two_way(rng, term, dim):
    sizes, sds = TWO_WAY
    cells = np.repeat(range(6), sizes)
    a, b = divmod(cells, 3)
    additive = np.hstack([indicators(a), indicators(b)])
    models = {
        "a": (additive, indicators(b)),
        "b": (additive, indicators(a)),
        "a:b": (indicators(cells), additive),
    }

    def public(responses):
        columns = {f"y{j}": column for j, column in enumerate(responses.T)}
        table = columns | {"a": a, "b": b}
        return inference.manova(table, list(columns), ["a*b"], factors=["a", "b"])[term]

    return rejected(rng, sizes, sds, dim, models[term], public)


def show(name, rates):
    columns = (", ".join(f"{rate:.1f}" for rate in column) for column in zip(*rates, strict=True))
    print(f"| {name} | {' | '.join(columns)} |", flush=True)


def commas(numbers):
    return ", ".join(map(str, numbers))


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    print("| Group sizes (sds) | Wilks | Leading |\n|---|---|---|")
    for sizes, sds in ONE_WAY:
        show(f"{commas(sizes)} ({commas(sds)})", [one_way(rng, sizes, sds, dim) for dim in DIMS])
    for term in ("a", "b", "a:b"):
        show(f"Two-way, `{term}`", [two_way(rng, term, dim) for dim in DIMS])
    for sizes, ncps in POWER:
        equal = [1] * len(sizes)
        pairs = zip(DIMS, ncps, strict=True)
        show(f"Power, {commas(sizes)}", [one_way(rng, sizes, equal, *pair) for pair in pairs])
