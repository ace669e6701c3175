"""Measure the power and the false-alarm rate of `validate draws` by simulation.

Usage: python tests/measure_validation.py power|alarms [TRIALS]
"""

import sys
from functools import partial

import numpy as np

from simulated_draws import (
    FAULTS,
    RELATIVES,
    RELATIVES_FAULTS,
    SCALE,
    bartlett,
    correlated,
    printed,
)
from variate import invwishart, wishart
from variate.validate.draws import validate_draws

ALPHAS = (0.05, 1e-3)
# The law, p, df, and the number of draws.
WISHARTS = ((wishart, 3, 6, 300), (invwishart, 3, 6, 300), (wishart, 3, 2.1, 300))
WISHARTS += ((invwishart, 3, 2.1, 300), (wishart, 30, 29.1, 30))


def power(trials):
    print("| Claimed law | Fault | Caught | Cause named |\n|---|---|---|---|")
    cases = [("wishart(6)", wishart(6, SCALE), fault, *rest) for fault, rest in FAULTS.items()]
    for fault, (name, make, words) in RELATIVES_FAULTS.items():
        cases.append((name, RELATIVES[name][0], fault, partial(make, n=2000), words))
    for name, law, fault, make, words in cases:
        rng = np.random.default_rng(1)
        causes = [validate_draws(make(rng), law, threads=1).cause or "" for _ in range(trials)]
        named = f"{sum(words in cause for cause in causes) / trials:.0%}" if words else ""
        print(f"| {name} | {fault} | {sum(map(bool, causes)) / trials:.0%} | {named} |", flush=True)


def alarms(trials):
    print("| Law | Draws | Full, 0.05 | Full, 0.001 | Six digits, 0.05 | Six digits, 0.001 |")
    print("|---" * 6 + "|")
    cases = []
    for family, dim, df, count in WISHARTS:
        law = family(df, correlated(dim))
        make = partial(bartlett, df=df, scale=correlated(dim), inverse=family is invwishart)
        cases.append((f"{law.name}({df}), p = {dim}", law, make, count))
    cases += [(name, law, make, 300) for name, (law, make) in RELATIVES.items()]
    for seed, (name, law, make, count) in enumerate(cases):
        rng, failures = np.random.default_rng(seed), np.zeros((2, len(ALPHAS)))
        for _ in range(trials):
            draws = make(rng, count)
            for row, saved in zip(failures, (draws, printed(draws, ".6g")), strict=True):
                row += np.less(validate_draws(saved, law, threads=1).p_value, ALPHAS)
        rates = " | ".join(f"{rate:.3f}" for rate in failures.ravel() / trials)
        print(f"| {name} | {count} | {rates} |", flush=True)


if __name__ == "__main__":
    {"power": power, "alarms": alarms}[sys.argv[1]](int(sys.argv[2]) if sys.argv[2:] else 1000)
