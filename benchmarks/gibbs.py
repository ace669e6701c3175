"""The Gibbs samplers, the summary, and the commands' start-up.

A sampler's cost is CPU seconds per effective draw, by the least bulk ESS among its variables.
Neither side's time includes computing that ESS, except ours in the rows "with its summary".
"""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import numpy as np

from harness import DATA, Comparison, Timer, call, r_call, r_reports, rscript, scratch, variate
from variate import diagnostics, gibbs
from variate._support.arrays import Array

PAIR = "a ~ dnorm(0, 1); b ~ dnorm(0.8 * a, 1 / 0.36)"
HIERARCHICAL = """model {
    for (i in 1:n) { y[i] ~ dnorm(inprod(X[i, ], b[group[i], ]), precision) }
    for (j in 1:groups) { b[j, 1:k] ~ dmnorm(B FIXED, Omega) }
    for (c in 1:k) { B[c] ~ dnorm(0, 1e-12) }
    f ~ dnorm(0, 1e-12)
    Omega ~ dscaled.wishart(reach, 2); D <- inverse(Omega)
    precision ~ dgamma(1e-9, 1e-9); sigma <- 1 / sqrt(precision)
}"""
R_COST = """
start <- proc.time(); draws <- work(); used <- sum((proc.time() - start)[1:2])
cat("\\n", used / min(apply(as.matrix(draws), 2, posterior::ess_bulk)))
"""


def per_effective_draw(sample: Callable[[], Array]) -> Callable[[], float]:
    def run() -> float:
        start = time.process_time()
        draws = sample()
        used = time.process_time() - start
        return used / min(row.ess_bulk for row in diagnostics.summarize(draws))

    return run


def with_summary(sample: Callable[[], gibbs.Run]) -> Callable[[], float]:
    def run() -> float:
        start = time.process_time()
        least = min(row.ess_bulk for row in sample().summary)
        return (time.process_time() - start) / least

    return run


def r_cost(code: str, package: str) -> Timer:
    """The same for the `work` that R code defines. Idle BLAS threads would add to its CPU time."""
    timer = r_reports(code + R_COST, package, "posterior")
    return timer and patch.dict(os.environ, OPENBLAS_NUM_THREADS="1")(timer)


def jags(model: str, data: str, monitors: str, n: int) -> Timer:
    """Compiling the model is not counted."""
    code = f"""model <- jags.model(textConnection("model {{ {model} }}"), {data}, quiet = TRUE)
    work <- function() coda.samples(model, {monitors}, {n}, progress.bar = "none")[[1]]"""
    return r_cost(code, "rjags")


def bayesm(y: Array, x: Array, n: int) -> Timer:
    """rsurGibbs, with prior variances of 100 and its default scale, df times the identity."""
    path = scratch(f"sur-{y.shape}-{x.shape}.csv")
    np.savetxt(path, np.hstack([y, x]), delimiter=",")
    p, k = y.shape[1], x.shape[1] + 1
    code = f"""d <- as.matrix(read.csv("{path}", header = FALSE)); X <- cbind(1, d[, -(1:{p})])
    equations <- lapply(1:{p}, function(j) list(y = d[, j], X = X))
    prior <- list(betabar = rep(0, {p * k}), A = diag(0.01, {p * k}), nu = {p + 2})
    work <- function() {{
        fit <- rsurGibbs(list(regdata = equations), prior, list(R = {n}, nprint = 0))
        cbind(fit$betadraw, fit$Sigmadraw)
    }}"""
    return r_cost(code, "bayesm")


def numpy_normal(cov: Array, n: int) -> Array:
    precision = np.linalg.inv(cov)
    slopes = np.eye(len(cov)) - precision / precision.diagonal()[:, None]
    draws = np.random.default_rng(1).normal(size=(n, len(cov))) / np.sqrt(precision.diagonal())
    x = np.zeros(len(cov))
    for row in draws:
        for i in range(len(x)):
            row[i] = x[i] = slopes[i] @ x + row[i]
    return draws[None]


def numpy_augmentation(data: Array, n: int) -> Array:
    """The default prior's sampler, with the rows of each pattern of gaps filled at once."""
    rng, (rows, p), gaps = np.random.default_rng(1), data.shape, np.isnan(data)
    prior = np.cov(data[~gaps.any(axis=1)].T)
    groups = [
        (np.flatnonzero((gaps == pattern).all(axis=1))[:, None], np.flatnonzero(pattern))
        for pattern in np.unique(gaps[gaps.any(axis=1)], axis=0)
    ]
    y, draws = np.where(gaps, np.nanmean(data, axis=0), data), np.empty((1, n, p + p * p))
    below, dfs = np.tri(p, k=-1), p + rows - 1 - np.arange(p)
    for sweep in range(n):
        mean = y.mean(axis=0)
        low = np.linalg.cholesky(prior + (y - mean).T @ (y - mean))
        bartlett = below * rng.standard_normal((p, p)) + np.diag(np.sqrt(rng.chisquare(dfs)))
        root = np.linalg.solve(bartlett, low.T).T
        sigma, mu = root @ root.T, mean + root @ rng.standard_normal(p) / np.sqrt(rows)
        precision = np.linalg.inv(sigma)
        for members, missing in groups:
            spread = np.linalg.inv(precision[missing[:, None], missing])
            noise = rng.standard_normal((len(members), len(missing))) @ np.linalg.cholesky(spread).T
            y[members, missing] += noise - (y[members[:, 0]] - mu) @ precision[:, missing] @ spread
        draws[0, sweep, :p], draws[0, sweep, p:] = mu, sigma.ravel()
    return draws


def load(name: str) -> Array:
    return np.genfromtxt(DATA / f"{name}.csv", delimiter=",", skip_header=1)


def normals() -> Iterator[Comparison]:
    cov = np.array([[1, 0.8], [0.8, 1]])
    plain = jags(f"{PAIR}; seen ~ dnorm(b, 1e-12)", "list(seen = 0)", 'c("a", "b")', 100_000)
    truncated = jags(
        f"{PAIR}; i ~ dinterval(a, 1); j ~ dinterval(b, 1)",
        "list(i = 1, j = 1), list(a = 2, b = 2)",
        'c("a", "b")',
        50_000,
    )
    loop = per_effective_draw(lambda: numpy_normal(cov, 30_000))
    for work, lower, peers, target in (
        ("bivariate normal with correlation 0.8", -np.inf, {"JAGS": plain, "NumPy loop": loop}, 10),
        ("the same truncated to x > 1", 1.0, {"JAGS": truncated}, 2),
    ):
        sample = partial(gibbs.normal, cov, lower=lower, n=100_000, seed=1, threads=1)
        ours = per_effective_draw(lambda sample=sample: sample().draws)
        yield Comparison(f"Gibbs, {work}", ours, peers, target, rounds=3)
        only_jags = {"JAGS": peers["JAGS"]}
        yield Comparison(f"Gibbs, {work}, with its summary", with_summary(sample), only_jags, 3, 3)


def _hierarchical(
    work: str, y: Array, x: Array, group: Array, n: int, fixed: Array | None = None
) -> Comparison:
    """JAGS has its glm module, whose scaled Wishart is our prior. Both sides are judged on B, D,
    sigma and every b, and only our time includes the burn-in."""
    path, codes = scratch(f"groups-{x.shape}.csv"), np.unique(group, return_inverse=True)[1] + 1
    np.savetxt(path, np.column_stack([y, codes, y if fixed is None else fixed, x - x.mean(axis=0)]))
    # The fixed term is a group's own. As part of the group's mean, it suits JAGS best.
    model = HIERARCHICAL.replace("FIXED", "" if fixed is None else "+ f * z[j] * intercept")
    code = f"""load.module("glm", quiet = TRUE)
    d <- as.matrix(read.table("{path}")); y <- d[, 1]; X <- cbind(1, d[, -(1:3)])
    known <- list(y = y, X = X, group = d[, 2], n = length(y), groups = max(d[, 2]), k = ncol(X),
                  z = tapply(d[, 3], d[, 2], mean), intercept = diag(ncol(X))[1, ],
                  reach = 10 * sd(y) / c(1, apply(X, 2, sd)[-1]))
    model <- jags.model(textConnection("{model}"), known, list(precision = 1 / var(y)),
                        n.adapt = 100, quiet = TRUE)
    update(model, 200, progress.bar = "none")
    monitors <- c("B", "D", "sigma", "b", "f")
    work <- function() coda.samples(model, monitors, {n}, progress.bar = "none")[[1]]
    """
    ours = per_effective_draw(
        lambda: gibbs.hierarchical(y, x, group, fixed=fixed, seed=1, threads=1).draws
    )
    return Comparison(f"Gibbs, hierarchical, {work}", ours, {"JAGS": r_cost(code, "rjags")}, 10, 1)


def hierarchical_models() -> Iterator[Comparison]:
    chicks = np.loadtxt(DATA / "chickweight.csv", delimiter=",", skiprows=1, quotechar='"')
    yield _hierarchical("chickweight", chicks[:, 0], chicks[:, 1:2], chicks[:, 2], 3000)
    first_diet = (chicks[:, 2:3] <= 20).astype(float)  # Chicks 1 to 20 had it.
    work = "chickweight, with a fixed term"
    yield _hierarchical(work, chicks[:, 0], chicks[:, 1:2], chicks[:, 2], 3000, first_diet)
    rng = np.random.default_rng(1)
    group, x = rng.integers(100, size=600), rng.normal(size=(600, 3))
    y = (x * rng.normal(1, [1, 0.3, 0.02], (100, 3))[group]).sum(axis=1) + rng.normal(size=600)
    yield _hierarchical("100 small groups, 4 coefficients, one tiny variance", y, x, group, 1500)


def _independent(work: str, y: Array, x: Array, n: int, target: float) -> Comparison:
    p = y.shape[1]
    prior = gibbs.Prior(df=p + 2, scale=p + 2.0, mean=0.0, cov=100.0)
    predictors = x if x.size else None
    return Comparison(
        f"Gibbs, independent prior, {work}",
        per_effective_draw(
            lambda: gibbs.regression(y, predictors, prior=prior, n=n, threads=1).draws
        ),
        {"bayesm": bayesm(y, x, n)},
        target,
        rounds=3,
    )


def independent_priors() -> Iterator[Comparison]:
    iris, cars = load("iris_setosa"), load("mtcars")
    yield _independent("iris", iris, iris[:, :0], 20_000, 10)
    yield _independent(
        "mtcars, 2 responses on 2 predictors", cars[:, [1, 7]], cars[:, [6, 4]], 20_000, 2
    )
    rng = np.random.default_rng(1)
    yield _independent(
        "9 responses on 13 predictors",
        rng.normal(size=(300, 9)),
        rng.normal(size=(300, 13)),
        800,
        2,
    )


def missing_data() -> Iterator[Comparison]:
    air = load("airquality")
    yield Comparison(
        "Gibbs, airquality with its gaps",
        per_effective_draw(lambda: gibbs.covariance(air, n=10_000, threads=1).draws),
        {"NumPy loop": per_effective_draw(lambda: numpy_augmentation(air, 3000))},
        target=10,
        rounds=3,
    )


def cost_of_rows() -> Iterator[Comparison]:
    def per_sweep(rows: int) -> Callable[[], float]:
        data = np.random.default_rng(1).normal(size=(rows, 4))
        short, long = (
            call(
                partial(gibbs.covariance, data, prior=gibbs.Prior(mean=0, cov=1.0), n=n, threads=1)
            )
            for n in (1, 100_000)
        )
        return lambda: long() - short()

    yield Comparison(
        "Gibbs, a sweep of 200,000 rows", per_sweep(200_000), {"50 rows": per_sweep(50)}, 0.9
    )


def summaries() -> Iterator[Comparison]:
    for n, variables in ((1000, 20), (25_000, 3)):
        draws = gibbs.normal(np.eye(variables) + 1, n=n, seed=1).draws
        path = scratch(f"draws-{n}.bin")
        draws.transpose(2, 0, 1).tofile(path)
        setup = f"""values <- readBin("{path}", "double", {draws.size})
        x <- as_draws_array(array(values, c({n}, 4, {variables})))"""
        yield Comparison(
            f"Summary of 4 x {n:,} draws of {variables} variables",
            call(partial(diagnostics.summarize, draws, threads=1)),
            {"posterior": r_call(setup, "summarise_draws(x)", "posterior")},
            target=5,
            rounds=3,
        )


def commands() -> Iterator[Comparison]:
    """At most 2.5 times as long as an empty R process."""
    empty = {"empty Rscript": rscript("1")}
    air = DATA / "airquality.csv"
    yield Comparison(
        "`gibbs covariance` on airquality, whole process",
        variate("gibbs", "covariance", air),
        empty,
        0.4,
        9,
    )


JOBS = [
    normals,
    hierarchical_models,
    independent_priors,
    missing_data,
    cost_of_rows,
    summaries,
    commands,
]
