"""Record what seeds draw: python tests/released/pin_seeds.py > tests/released/seeds.json

Run it with the release whose draws are to be kept. Every case reaches past its first block.
Release 0.1.0 gives the same values in the cases that it has.
"""

import json

import numpy as np

import variate
from variate import gibbs, inference, invwishart, power, wishart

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
        "ncbeta": [(2, 3, 5), (0.2, 0.4, 0.5), (0.004, 0.002, 0), (300, 2, 4000)],
        "ncf": [(3, 20, 4), (0.5, 1.5, 30), (4, np.inf, 2), (1, 5, 0)],
        "ncx2": [(3, 2), (0.5, 7), (1, 0), (0, 3), (0.3, 0), (0.7, 900), (1, 5)],
        "nct": [(10, -2), (1.5, 0.5), (np.inf, 1), (0.3, 2)],
        "gchisq": [([0.6, 0.3, 0.1], 1, 0, 0), ([2, -1], [3, 0.5], [1, 0], 0.3)],
        "wilks": [(3, 5, 42), (2, 1.5, 1.2)],
        "rsquared": [(50, 3, 0.3), (3, 1, 0)],
        "pearson": [(20, 0.4), (3, -0.9)],
        "maxeig": [(3, 10), (12, 5), (1, 0.5)],
        "roy": [(3, 4, 20), (5, 2, 9.5)],
    }
    for name, parameter_sets in laws.items():
        sample = getattr(variate, name).sample
        for parameters in parameter_sets:
            yield f"{name}{parameters}", sample, (*parameters, 40_000), {}
    yield "ncx2 of arrays", variate.ncx2.sample, ([0.5, 3, 40], [[0], [6]], 4_000), {}
    yield "ncbeta of arrays", variate.ncbeta.sample, ([0.2, 3], 2, [[0], [6]], 6_000), {}
    yield "wilks of arrays", variate.wilks.sample, ([1, 3], 4, 20, 9_000), {}
    yield "nct start", variate.nct.sample, (5, 1, 50), {"start": 10**9}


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


def relative_cases():
    for dim, n in ((3, 20_000), (12, 2_500), (40, 300)):
        yield f"lkj p={dim}", variate.lkj.sample, (dim, 1.5, n), {}
        yield f"matrixbeta p={dim}", variate.matrixbeta.sample, (dim, dim + 1, dim + 4.5, n), {}
        yield f"matrixf p={dim}", variate.matrixf.sample, (dim + 1, dim + 4.5, scale(dim), n), {}
        centred = {"mean": np.arange(dim)}
        yield f"mvnormal p={dim}", variate.mvnormal.sample, (scale(dim), 4 * n), centred
        yield f"mvt p={dim}", variate.mvt.sample, (4.5, scale(dim), 4 * n), centred
    for emit in ("cholesky", "eigenvalues", "logdet"):
        yield f"lkj {emit}", variate.lkj.sample, (4, 2, 9_000), {"emit": emit}
        yield f"matrixbeta {emit}", variate.matrixbeta.sample, (4, 5, 9, 9_000), {"emit": emit}
        yield f"matrixf {emit}", variate.matrixf.sample, (5, 9, scale(4), 9_000), {"emit": emit}
    singular, allowed = [[1, 1, 0], [1, 1, 0], [0, 0, 2]], {"allow_singular": True}
    yield "wishart singular scale", wishart.sample, (5, singular, 20_000), allowed
    yield "mvnormal singular", variate.mvnormal.sample, (singular, 80_000), allowed
    yield "wishart of arrays", wishart.sample, ([4, 9], scale(3), 10_000), {}


def simulated_power(seed):
    answer = power.solve(power.ttest("welch", sd=8, sd2=12), effect=5, power=0.8)
    return [power.simulate(answer, 50_000, seed=seed).power]


def resampled_p_value(seed):
    return [inference.sphericity_test(data(), resamples=999, seed=seed).leading_p_value]


def simulation_cases():
    yield "simulated power", simulated_power, (), {}
    yield "resampled p-value", resampled_p_value, (), {}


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


GROUPS = scalar_cases, matrix_cases, relative_cases, simulation_cases, gibbs_cases
CASES = {name: case for group in GROUPS for name, *case in group()}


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
