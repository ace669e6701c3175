"""The probabilities of boxes, on one thread, against SciPy and R's mvtnorm."""

import itertools
import statistics

import numpy as np
from scipy import special, stats

from harness import Comparison, call, r_call, r_output, scratch
from variate import mvnormal

PILOT_RUNS = 12  # Of each program, to measure its error.
BOXES = 4
FILE_NUMBERS = itertools.count()


def _in_r(**arrays):
    """R code that loads each array as a matrix."""
    lines = []
    for name, array in arrays.items():
        np.savetxt(path := scratch(f"{name}-{next(FILE_NUMBERS)}.txt"), array)
        lines.append(f"{name} <- unname(as.matrix(read.table('{path}')))")
    return "\n".join(lines)


def _few_variables(dim, count, target, repeats):
    rng = np.random.default_rng(dim)
    cov = np.corrcoef(rng.normal(size=(dim, dim + 3)))
    lower, upper = -rng.uniform(0.3, 2.5, (count, dim)), rng.uniform(0.3, 2.5, (count, dim))
    each = "pmvnorm(lower[i, ], upper[i, ], corr = S, algorithm = GenzBretz())"
    law, peer = mvnormal(cov), stats.multivariate_normal(cov=cov)
    peers = {
        "SciPy": call(lambda: peer.cdf(upper, lower_limit=lower), repeats),
        "mvtnorm": r_call(
            _in_r(S=cov, lower=lower, upper=upper), f"for (i in 1:{count}) {each}", "mvtnorm"
        ),
    }
    ours = call(lambda: law.cdf(upper, lower=lower, threads=1), repeats)
    return Comparison(f"{count:,} central boxes of {dim} variables", ours, peers, target, rounds=3)


def few_variables():
    """The peers keep their default tolerances, which in three dimensions are 1e-5 and 1e-3."""
    yield _few_variables(2, 5000, 10, repeats=10)
    yield _few_variables(3, 200, 2, repeats=1)


def _time_by_error(timer, estimates, truth):
    """A lattice rule's error falls at best as 1 / time, so their product compares two rules."""
    error = np.sqrt(np.mean((np.array(estimates, float) - truth) ** 2))
    return lambda: timer() * error


def _costs_of_a_box(dim, rng):
    """Each program is asked for an absolute error of 1e-4."""
    cov = np.corrcoef(rng.normal(size=(dim, 2 * dim)) + 0.7 * rng.normal(size=2 * dim))
    upper = special.ndtri(0.4 ** (1 / dim)) + rng.uniform(-0.3, 0.3, dim)
    law, repeats = mvnormal(cov), max(100 // dim, 1)
    truth = law.cdf(upper, rtol=2e-6 * dim**0.7)
    rtol = 1e-4 / min(truth, 1 - truth)

    def by_scipy():
        return stats.multivariate_normal.cdf(upper, cov=cov, abseps=1e-4, maxpts=1000 * dim)

    # Our points are fixed, so our error is sampled by changing the signs of some variables.
    def flipped(signs):
        low, high = np.where(signs > 0, -np.inf, -upper), np.where(signs > 0, upper, np.inf)
        return mvnormal(cov * np.outer(signs, signs)).cdf(high, lower=low, rtol=rtol)

    ours = call(lambda: law.cdf(upper, rtol=rtol, threads=1), repeats)
    our_estimates = [flipped(signs) for signs in rng.choice([-1, 1], (PILOT_RUNS, dim))]
    their_estimates = [by_scipy() for _ in range(PILOT_RUNS)]
    costs = {
        "ours": _time_by_error(ours, our_estimates, truth),
        "SciPy": _time_by_error(call(by_scipy, repeats), their_estimates, truth),
    }
    setup, box = _in_r(S=cov, upper=upper), "pmvnorm(upper = c(upper), sigma = S, abseps = 1e-4)"
    if timer := r_call(setup, box, "mvtnorm"):
        pilot = r_output(f"{setup}\ncat(replicate({PILOT_RUNS}, {box}))", "mvtnorm").split()
        costs["mvtnorm"] = _time_by_error(timer, pilot, truth)
    return costs


def _many_variables(dim):
    """A lattice suits some boxes better than others, so the cost is a mean over several."""
    rng = np.random.default_rng(dim)
    boxes = [_costs_of_a_box(dim, rng) for _ in range(BOXES)]

    def mean_cost(name):
        if name not in boxes[0]:
            return None
        return lambda: statistics.geometric_mean(costs[name]() for costs in boxes)

    peers = {name: mean_cost(name) for name in ("SciPy", "mvtnorm")}
    work = f"Central boxes of {dim} variables, at equal error"
    return Comparison(work, mean_cost("ours"), peers, 5, rounds=3)


def many_variables():
    for dim in (5, 12, 40, 100):
        yield _many_variables(dim)


JOBS = [few_variables, many_variables]
