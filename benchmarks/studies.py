"""Tests of whole studies, in the library."""

import statistics
import time
from functools import partial

import numpy as np
import pandas as pd

from harness import ROOT, Comparison, Measurement, call, r_call, scratch
from variate import inference
from variate.inference._hypotheses.traces.hotelling_lawley import hotelling_lawley_p
from variate.inference._hypotheses.traces.pillai import pillai_p
from variate.inference._hypotheses.traces.roots import Roots


def repeated_measures():
    rng, count, path = np.random.default_rng(1), 100_000, scratch("subjects.csv")
    table = pd.DataFrame(
        rng.normal(size=(count, 5)) + rng.normal(size=(count, 1)), columns=[*"abcde"]
    )
    table["group"] = pd.Categorical(rng.choice(["low", "middle", "high"], count))  # As R has it.
    table.to_csv(path, index=False)
    setup = f"d <- read.csv('{path}', stringsAsFactors = TRUE); y <- as.matrix(d[1:5])"
    anova = "Anova(lm(y ~ group, d), idata = data.frame(w = factor(1:5)), idesign = ~w)"
    yield Comparison(
        "`repeated_test`, 100,000 subjects in 3 groups, 5 times",
        call(lambda: inference.repeated_test(table, between="group")),
        {"car": r_call(setup, f"suppressWarnings(summary({anova}))", "car")},
        rounds=3,
    )


def spikes():
    rng = np.random.default_rng(1)
    table = rng.normal(size=(1000, 50)) @ rng.normal(size=(50, 500)) + rng.normal(size=(1000, 500))
    ours = call(partial(inference.spikes_test, table))
    work = "`spikes_test`, 1,000 × 500 with 50 factors"
    yield Comparison(work, ours, {"one second": lambda: 1.0}, 1, rounds=3)


def traces():
    seconds = []
    for row in pd.read_csv(ROOT / "tests" / "reference" / "studies" / "traces.csv").itertuples():
        count = min(row.dim, row.df1)
        tail, odds = hotelling_lawley_p, row.value / count
        if row.statistic == "pillai":
            tail, odds = pillai_p, odds / (1 - odds)
        start = time.perf_counter()
        tail(np.full(count, odds), Roots(row.dim, row.df1, row.df2))
        seconds.append(time.perf_counter() - start)
    median, slowest = 1000 * statistics.median(seconds), f"{1000 * max(seconds):.0f} ms at most"
    yield Measurement("A trace's p-value, median", f"{median:.1f} ms", median < 20, slowest)


JOBS = [repeated_measures, spikes, traces]
