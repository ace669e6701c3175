"""Measure the power and the false-alarm rate of the validators by simulation.

Usage: python tests/measure_validation.py power|alarms|values|chains [TRIALS]
"""

import sys
from functools import partial

import numpy as np
from scipy import signal

import simulated_values
import variate
from simulated_draws import (
    FAULTS,
    OTHERS,
    OTHERS_FAULTS,
    RELATIVES,
    RELATIVES_FAULTS,
    SCALE,
    bartlett,
    correlated,
    printed,
)
from variate import invwishart, wishart
from variate.validate import validate_chains, validate_draws, validate_values

ALPHAS = (0.05, 1e-3)
# The law, p, df, and the number of draws.
WISHARTS = ((wishart, 3, 6, 300), (invwishart, 3, 6, 300), (wishart, 3, 2.1, 300))
WISHARTS += ((invwishart, 3, 2.1, 300), (wishart, 30, 29.1, 30))


def factors(rng, count, **fault):
    return np.linalg.cholesky(bartlett(rng, count, 6, SCALE, **fault))


def judged(draws, law):
    is_factor = draws.ndim == 3 and not np.triu(draws, 1).any()
    return validate_draws(draws, law, emit="cholesky" if is_factor else "matrix", threads=1)


def shares(causes, words):
    """Of the trials that failed, and of those that named the fault, as two cells of a table."""
    caught = f"{np.mean([cause is not None for cause in causes]):.0%}"
    named = f"{np.mean([words in (cause or '') for cause in causes]):.0%}" if words else ""
    return f"{caught} | {named}"


def power(trials):
    print("| Claimed law | Fault | Caught | Cause named |\n|---|---|---|---|")
    law = wishart(6, SCALE)
    cases = [("wishart(6)", law, fault, *rest) for fault, rest in FAULTS.items()]
    undecremented = partial(factors, count=300, decrement=0)
    cases.append(("wishart(6), factors", law, "undecremented df, 300 draws", undecremented, "fall"))
    for laws, faults in ((RELATIVES, RELATIVES_FAULTS), (OTHERS, OTHERS_FAULTS)):
        for fault, (name, make, words) in faults.items():
            cases.append((name, laws[name][0], fault, partial(make, n=2000), words))
    for name, law, fault, make, words in cases:
        rng = np.random.default_rng(1)
        causes = [judged(make(rng), law).cause for _ in range(trials)]
        print(f"| {name} | {fault} | {shares(causes, words)} |", flush=True)


def alarms(trials):
    print("| Law | Draws | Full, 0.05 | Full, 0.001 | Six digits, 0.05 | Six digits, 0.001 |")
    print("|---" * 6 + "|")
    cases = []
    for family, dim, df, count in WISHARTS:
        law = family(df, correlated(dim))
        make = partial(bartlett, df=df, scale=correlated(dim), inverse=family is invwishart)
        cases.append((f"{law.name}({df}), p = {dim}", law, make, count))
    cases.append(("wishart(6), factors", wishart(6, SCALE), factors, 300))
    cases += [(name, law, make, 300) for name, (law, make) in (RELATIVES | OTHERS).items()]
    for seed, (name, law, make, count) in enumerate(cases):
        rng, failures = np.random.default_rng(seed), np.zeros((2, len(ALPHAS)))
        for _ in range(trials):
            draws = make(rng, count)
            for row, saved in zip(failures, (draws, printed(draws, ".6g")), strict=True):
                verdict = judged(saved, law)
                # The statistical checks have a p-value in their details. The others have none.
                fails_outright = any("p = " not in check.detail for check in verdict.failures)
                row += np.less(verdict.p_value, ALPHAS) | fails_outright
        rates = " | ".join(f"{rate:.3f}" for rate in failures.ravel() / trials)
        print(f"| {name} | {count} | {rates} |", flush=True)


def values(trials):
    print("| Law | Fault | Caught | Cause named |\n|---|---|---|---|")
    cases = {f"none, for {name}": (name, simulated_values.right, "") for name in ("ncx2", "ncbeta")}
    for fault, (name, make, words) in (cases | simulated_values.FAULTS).items():
        causes = []
        for seed in range(trials):
            points = simulated_values.modest_points(name, 100, seed)
            verdict = validate_values(getattr(variate, name), "cdf", points, make(name, points))
            causes.append(None if verdict else verdict.cause or "")
        print(f"| {name} | {fault} | {shares(causes, words)} |", flush=True)


def chains(trials):
    """Four autoregressions of 1,000 draws and two variables, printed with one decimal."""
    print("| The last chain is | ρ = -0.9 | ρ = 0 | ρ = 0.9 |\n|---|---|---|---|")
    lasts = {
        "its own": lambda long: long[3, :1000],
        "the first, negated": lambda long: -long[0, :1000],
        "the first, 200 draws later": lambda long: long[0, 200:],
        "the first, reversed": lambda long: long[0, 999::-1],
    }
    for name, last in lasts.items():
        rng, failures = np.random.default_rng(1), dict.fromkeys((-0.9, 0, 0.9), 0)
        for rho in [*failures] * trials:
            long = signal.lfilter([1], [1, -rho], rng.normal(size=(4, 1200, 2)), axis=1)
            verdict = validate_chains(np.stack([*long[:3, :1000], last(long)]).round(1))
            failures[rho] += any(check.name == "separate chains" for check in verdict.failures)
        rates = " | ".join(f"{count / trials:.0%}" for count in failures.values())
        print(f"| {name} | {rates} |", flush=True)


if __name__ == "__main__":
    studies = {"power": power, "alarms": alarms, "values": values, "chains": chains}
    studies[sys.argv[1]](int(sys.argv[2]) if sys.argv[2:] else 100)
