"""The probabilities of boxes, on one thread, against SciPy and R's mvtnorm."""

import numpy as np
from scipy import special, stats

from harness import Comparison, call, r_call, r_output, scratch
from variate import mvnormal

PILOT_RUNS = 12  # Of a peer, to measure its error.


def _in_r(**arrays):
    """R code that loads each array as a matrix."""
    lines = []
    for name, array in arrays.items():
        np.savetxt(path := scratch(f"{name}-{array.shape}.txt"), array)
        lines.append(f"{name} <- unname(as.matrix(read.table('{path}')))")
    return "\n".join(lines)


def _few_variables(dim, count, target, algorithm):
    rng = np.random.default_rng(dim)
    cov = np.corrcoef(rng.normal(size=(dim, dim + 3)))
    lower, upper = -rng.uniform(0.3, 2.5, (count, dim)), rng.uniform(0.3, 2.5, (count, dim))
    each = f"pmvnorm(lower[i, ], upper[i, ], corr = S, algorithm = {algorithm})"
    law, peer = mvnormal(cov), stats.multivariate_normal(cov=cov)
    peers = {
        "SciPy": call(lambda: peer.cdf(upper, lower_limit=lower)),
        "mvtnorm": r_call(
            _in_r(S=cov, lower=lower, upper=upper), f"for (i in 1:{count}) {each}", "mvtnorm"
        ),
    }
    ours = call(lambda: law.cdf(upper, lower=lower, threads=1))
    return Comparison(f"{count:,} central boxes of {dim} variables", ours, peers, target, rounds=3)


def few_variables():
    """The peers keep their default tolerances, which in three dimensions are 1e-5 and 1e-3."""
    yield _few_variables(2, 5000, 10, "GenzBretz()")
    yield _few_variables(3, 200, 2, "GenzBretz()")


def _at_equal_error(timer, error, our_error):
    """A lattice rule's error falls at best as 1 / time, so this favours a peer that errs more."""
    return timer and (lambda: timer() * error / our_error)


def _many_variables(dim):
    rng = np.random.default_rng(dim)
    cov = np.corrcoef(rng.normal(size=(dim, 2 * dim)) + 0.7 * rng.normal(size=2 * dim))
    upper = special.ndtri(0.4 ** (1 / dim)) + rng.uniform(-0.3, 0.3, dim)
    law = mvnormal(cov)
    truth = law.cdf(upper, rtol=5e-5)

    def error(estimates):
        return np.sqrt(np.mean((np.array(estimates, float) - truth) ** 2))

    def by_scipy():
        return stats.multivariate_normal.cdf(upper, cov=cov, abseps=1e-4, maxpts=1000 * dim)

    # Our points are fixed, so our error is sampled by changing the signs of some variables.
    def flipped(signs):
        low, high = np.where(signs > 0, -np.inf, -upper), np.where(signs > 0, upper, np.inf)
        return mvnormal(cov * np.outer(signs, signs)).cdf(high, lower=low)

    ours = error([flipped(signs) for signs in rng.choice([-1, 1], (PILOT_RUNS, dim))])
    peers = {
        "SciPy": _at_equal_error(
            call(by_scipy), error([by_scipy() for _ in range(PILOT_RUNS)]), ours
        )
    }
    setup, box = _in_r(S=cov, upper=upper), "pmvnorm(upper = c(upper), sigma = S, abseps = 1e-4)"
    peers["mvtnorm"] = r_call(setup, box, "mvtnorm")
    if peers["mvtnorm"]:
        pilot = r_output(f"{setup}\ncat(replicate({PILOT_RUNS}, {box}))", "mvtnorm").split()
        peers["mvtnorm"] = _at_equal_error(peers["mvtnorm"], error(pilot), ours)
    work = f"A central box of {dim} variables, at equal error"
    return Comparison(work, call(lambda: law.cdf(upper, threads=1)), peers, 5, rounds=3)


def many_variables():
    for dim in (5, 12, 40, 100):
        yield _many_variables(dim)


JOBS = [few_variables, many_variables]
