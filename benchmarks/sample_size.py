"""Sample sizes against the R package pwr, or for designs that it lacks, against one second."""

import numpy as np

from harness import Comparison, call, r_call, rscript, variate
from variate import power

EFFECTS = [(100 + step) / 1000 for step in range(1000)]
R_EFFECTS = "(100:1099) / 1000"
T_TEST = "pwr::pwr.t.test(d = e, power = 0.8)"
ONE_SECOND = {"one second": lambda: 1.0}
MEANS = "0,0,0.5,0;0,1.5,2,3;2,0.5,2,1;1,1,0,0"
COV = "4,2,1,0.5;2,4,2,1;1,2,5,3;0.5,1,3,6"


def library():
    # Each design, what its effects are scaled by, and pwr's call. pwr's correlation is Fisher's z.
    for name, design, factor, peer in [
        ("t test", power.ttest("two"), 1, T_TEST),
        ("ANOVA", power.anova(4), 1, "pwr.anova.test(k = 4, f = e, power = 0.8)"),
        ("regression", power.regression(5), 0.3, "pwr.f2.test(u = 5, f2 = e, power = 0.8)"),
        ("chi-square", power.chisq(3), 0.5, "pwr.chisq.test(w = e, df = 3, power = 0.8)"),
        ("correlation", power.correlation(), 0.6, "pwr.r.test(r = e, power = 0.8)"),
    ]:
        effects = [factor * effect for effect in EFFECTS]
        peers = {"pwr": r_call("", f"for (e in {factor} * {R_EFFECTS}) {peer}", "pwr")}
        work = f"1,000 sample sizes, {name}, library"
        yield Comparison(work, call(lambda d=design, e=effects: sizes(d, e)), peers, 10, rounds=3)
        if factor == 1 or name == "correlation":
            ours = call(lambda d=design, e=effects: [sizes(d, effect) for effect in e])
            yield Comparison(f"{work}, one call each", ours, peers, 10, rounds=3)


def powers():
    effects, sizes = np.array(EFFECTS)[:, None], np.arange(2, 202)
    setup = f"g <- expand.grid(n = 2:201, d = {R_EFFECTS})"
    yield Comparison(
        "200,000 powers, t test, library",
        call(lambda: power.solve(power.ttest("two"), effect=effects, size=sizes)),
        {"pwr": r_call(setup, "pwr.t.test(n = g$n, d = g$d)", "pwr")},
        rounds=3,
    )


def sizes(design, effect):
    return power.solve(design, effect=effect, power=0.8)


def without_a_peer():
    for name, design, effects in [
        ("Welch", power.ttest("welch", sd=1, sd2=2), 2 * np.array(EFFECTS)),
        ("TOST", power.tost("crossover", cv=0.3), np.linspace(0.85, 1.15, 1000)),
        ("correlation against 0.2", power.correlation(0.2), np.linspace(0.3, 0.8, 1000)),
        ("random predictors", power.regression(5, random=True), np.linspace(0.02, 0.5, 1000)),
    ]:
        ours = call(lambda d=design, e=effects: sizes(d, e))
        yield Comparison(f"1,000 sample sizes, {name}, library", ours, ONE_SECOND, 1, rounds=3)
    question = "--means", MEANS, "--cov", COV, "--term", "all", "--test", "pillai", "--n", 5
    ours = variate("power", "manova", *question, "--simulate", 100_000, "--seed", 1)
    yield Comparison("100,000 simulated MANOVA studies, whole process", ours, ONE_SECOND, 1)


def command():
    grid = "--kind", "two", "--d", "0.1:1.099:0.001", "--power", 0.8, "--format", "csv"
    yield Comparison(
        "1,000 sample sizes, t test, whole process",
        variate("power", "ttest", *grid),
        {"pwr": rscript(f"sapply({R_EFFECTS}, function(e) {T_TEST}$n)", "pwr")},
    )
    for line in [
        "power ttest --kind welch --delta 1 --sd 1 --sd2 2 --power 0.8",
        "power tost --kind crossover --cv 0.25 --gmr 0.95 --power 0.8",
        "power correlation --r 0.3 --power 0.8",
        f"power manova --means {MEANS} --cov {COV} --term all --power 0.8",
        "effect r2 --r2 0.25 --predictors 5 --total 100",
    ]:
        words = line.split()
        ours, peers = variate(*words), {"empty Rscript": rscript("1")}
        yield Comparison(f"`{words[0]} {words[1]}`, one answer, whole process", ours, peers, 1.8, 9)


JOBS = [library, powers, without_a_peer, command]
