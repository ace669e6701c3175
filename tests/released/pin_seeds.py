"""Record what seeds draw: python tests/released/pin_seeds.py > tests/released/seeds.json

Run it with the release whose draws are to be kept. Every case reaches past its first block.
"""

import json

import numpy as np

from variate import gibbs, invwishart, ncbeta, ncf, nct, ncx2, wishart

EMITS = ("cholesky", "correlation", "eigenvalues", "logdet", "trace")


def scale(dim):
    spread = np.linspace(1, 2, dim)
    return 0.6 ** np.abs(np.subtract.outer(range(dim), range(dim))) * np.outer(spread, spread)


def data(gaps=False):
    rows = np.arange(40)[:, None]
    values = np.sin(rows * [1.1, 2.3, 0.7, 3.1]) + np.cos(rows**2 * [0.3, 0.5, 0.9, 1.3])
    if gaps:
        values[::7, 0] = values[3::11, 1] = np.nan
    return values


def scalar_cases():
    laws = {
        "ncbeta": (ncbeta, [(2, 3, 5), (0.2, 0.4, 0.5)]),
        "ncf": (ncf, [(3, 20, 4), (0.5, 1.5, 30)]),
        "ncx2": (ncx2, [(3, 2), (0.5, 7), (1, 0)]),
        "nct": (nct, [(10, -2), (1.5, 0.5)]),
    }
    for name, (law, parameter_sets) in laws.items():
        for parameters in parameter_sets:
            yield f"{name}{parameters}", law.sample, (*parameters, 40_000), {}


def matrix_cases():
    for name, law in (("wishart", wishart), ("invwishart", invwishart)):
        for dim, n in ((1, 70_000), (3, 20_000), (12, 2_500), (32, 400), (40, 300), (130, 40)):
            yield f"{name} p={dim}", law.sample, (dim + 3.5, scale(dim), n), {}
        for emit in EMITS:
            yield f"{name} {emit}", law.sample, (7, scale(4), 9_000), {"emit": emit}
        yield f"{name} small df", law.sample, (2.9, scale(3), 20_000), {"emit": "logdet"}
        yield f"{name} start", law.sample, (6, scale(3), 50), {"start": 10**9}
        project = {"project": [[1, 1, 0, 0], [0, 1, -1, 2]]}
        yield f"{name} projected", law.sample, (7, scale(4), 40_000), project
    yield "wishart identity", wishart.sample, (60, np.eye(50), 200), {}
    yield "wishart singular df", wishart.sample, (2, scale(4), 9_000), {"allow_singular": True}
    for name, means in (("rank 1", np.ones((3, 3))), ("full rank", np.diag([1.0, 5, 20]))):
        arguments = (4.5, scale(3), 20_000)
        yield f"wishart noncentral {name}", wishart.sample, arguments, {"noncentrality": means}


def own_conditionals(**options):
    conditionals = {
        "x": lambda state, rng: rng.random() * state["y"],
        "y": lambda state, rng: 1 + rng.random() * state["x"],
    }
    return gibbs.sample(conditionals, init={"x": 0.5, "y": 1.0}, **options)


def gibbs_cases():
    long = {"n": 5_000, "chains": 2}
    conjugate = gibbs.Prior(mean=np.zeros(4), kappa=2, df=8, scale=scale(4))
    yield "gibbs normal", gibbs.normal, (scale(3),), long
    yield "gibbs normal thinned", gibbs.normal, (scale(3),), {**long, "thin": 3, "burn_in": 7}
    yield "gibbs truncated", gibbs.normal, (scale(2),), {**long, "lower": [1, -np.inf]}
    yield "gibbs covariance", gibbs.covariance, (data(),), long
    yield "gibbs covariance with gaps", gibbs.covariance, (data(gaps=True),), long
    yield "gibbs conjugate", gibbs.covariance, (data(),), {**long, "prior": conjugate}
    yield "gibbs regression", gibbs.regression, (data()[:, :2], data()[:, 2:]), long
    yield "gibbs regression with gaps", gibbs.regression, (data(True)[:, :2], data()[:, 2:]), long
    yield "gibbs own conditionals", own_conditionals, (), {"n": 200, "chains": 2}


CASES = {name: case for name, *case in (*scalar_cases(), *matrix_cases(), *gibbs_cases())}


def fingerprint(name):
    """Six values spread over the draws, and a bounded sum in which every value counts."""
    function, arguments, options = CASES[name]
    result = function(*arguments, seed=2027, **options)
    values = np.ravel(getattr(result, "draws", result))
    places = np.linspace(0, len(values) - 1, 6).astype(int)
    weights = np.linspace(1, 2, len(values))
    return [*values[places].tolist(), float(weights @ np.abs(np.arctan(values)))]


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(fingerprint(name))}" for name in CASES]
    print("{\n" + ",\n".join(lines) + "\n}")
