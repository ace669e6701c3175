"""Fill in traces.csv and the `test mean` cases of expected.json: make_traces.py FOLDER SEED

Upper tails of Pillai's trace, sum(x), and the Hotelling-Lawley trace, sum(x / (1 - x)), by
importance sampling. The s roots x have a density proportional to prod x^m (1 - x)^n prod |x_i -
x_j|. They are the eigenvalues of a tridiagonal matrix made of independent betas (Killip and
Nenciu 2004). Two-root cases are checked by quadrature.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import integrate, optimize, special


def shape(dim, df1, df2):
    return min(dim, df1), (abs(dim - df1) - 1) / 2, (df2 - dim - 1) / 2


def log_selberg(s, m, n):
    j, f = np.arange(s) / 2, special.gammaln
    return np.sum(f(m + 1 + j) + f(n + 1 + j) + f(1.5 + j) - f(m + n + 1.5 + s / 2 + j) - f(1.5))


def beta_parameters(s, m, n):
    j = np.arange(2 * s - 1)
    left = (s - 1 - j // 2) / 2
    return np.where(j % 2, left, left + m + 1), np.where(j % 2, left + m + n + 1.5, left + n + 1)


def pillai(s, m, n, value, rng, cells=200):
    """Yields log weights.

    The trace is sum p[j] (1 - p[j - 1]), so under the tilt exp(t trace) the betas p are a Markov
    chain. It is drawn on cells of arcsin(sqrt(p)), and the first beta is integrated in closed
    form. The cells are too coarse for a value within about 1e-4 of s.
    """
    a, b = beta_parameters(s, m, n)
    width = np.arcsin(np.sqrt(min(1, 2 * value + 50 / (n + 1)))) / cells

    def log_mass(j, p):
        return (
            (a[j] - 0.5) * np.log(p)
            + (b[j] - 0.5) * np.log1p(-p)
            + np.log(2 * width)
            - special.betaln(a[j], b[j])
        )

    def joints(t):
        grid = np.sin((np.arange(cells) + 0.5) * width) ** 2
        marginal, tables = log_mass(0, grid) + t * grid, []
        for j in range(1, len(a)):
            tables.append(marginal + t * np.outer(grid, 1 - grid))
            most = tables[-1].max(1)
            marginal = log_mass(j, grid) + most + np.log(np.exp(tables[-1] - most[:, None]).sum(1))
        return [*tables, marginal[None]]

    def bound(v):
        return special.logsumexp(joints(np.exp(v))[-1]) - np.exp(v) * value

    reach = np.log(20 * (n + s * (n + s) / (s - value)))
    t = np.exp(optimize.minimize_scalar(bound, bounds=(-3, reach), options={"xatol": 0.002}).x)
    chances = [special.softmax(table, 1) for table in joints(t)]
    while True:
        cell, log, trace, later = np.zeros(20_000, int), 0, 0, 0
        for j in range(len(a) - 1, 0, -1):
            chance = chances[j].ravel()
            chosen = np.searchsorted(chance.cumsum(), cell + rng.random(len(cell)))
            cell = chosen % cells
            p = np.sin((cell + rng.random(len(cell))) * width) ** 2
            log, trace, later = (
                log + log_mass(j, p) - np.log(chance[chosen]),
                trace + later * (1 - p),
                p,
            )
        yield log + np.log(
            special.betainc(b[0], a[0], np.clip(1 - (value - trace - p) / (1 - p), 0, 1))
        )


def hotelling_lawley(s, m, n, value, rng):
    """Yields log weights.

    The matrix gives all the roots but the largest, from betas tuned by cross-entropy. The
    largest is drawn above them, and high enough for the trace to pass the value.
    """
    a, b = a0, b0 = beta_parameters(s - 1, m, n)
    rate, i = n + 1, np.arange(s - 1)

    def draw(value, size):
        g, h = rng.standard_gamma(a, (size, len(a))), rng.standard_gamma(b, (size, len(a)))
        p, q = g / (g + h), h / (g + h)
        log = (
            np.log(p) @ (a0 - a)
            + np.log(q) @ (b0 - b)
            + np.sum(special.betaln(a, b) - special.betaln(a0, b0))
        )
        z = np.c_[np.zeros(size), p[:, :1], p[:, 1:] * q[:, :-1]]
        matrix = np.zeros((size, s - 1, s - 1))
        matrix[:, i, i] = z[:, ::2] + z[:, 1::2]
        matrix[:, i[1:], i[:-1]] = np.sqrt(z[:, 1:-1:2] * z[:, 2::2])
        others = np.maximum(
            1 - np.linalg.eigvalsh(matrix), 1e-16
        )  # these, most and y are values of 1 - x
        most = np.minimum(others[:, -1], 1 / (1 + np.maximum(value - np.sum(1 / others - 1, 1), 0)))
        depth = -np.log((np.arange(4) + rng.random((size, 1))) / 4) / rate
        y = most[:, None] * np.exp(-depth)
        log = log[:, None] + (n + 1) * np.log(y) + m * np.log1p(-y) + rate * depth - np.log(rate)
        log += np.log(np.prod(others[:, None] - y[..., None], -1))
        return log + np.log(s) + log_selberg(s - 1, m, n) - log_selberg(s, m, n), p, depth

    path = np.geomspace(s * (m + (s + 1) / 2) / (n + s), value, 50)
    for step, size in [(step, 1500) for step in path] + [(value, 10_000)] * 3:
        log, p, depth = draw(step, size)
        weights = special.softmax(log)
        mean = weights.sum(1) @ p
        total = mean * (1 - mean) / (1.05 * weights.sum(1) @ (p - mean) ** 2) - 1
        a, b = np.sqrt(a * mean * total), np.sqrt(b * (1 - mean) * total)
        rate = min(n + 1, 0.8 / np.sum(weights * depth))
    while True:
        yield special.logsumexp(draw(value, 20_000)[0], 1) - np.log(4)


def sampled_tail(statistic, dim, df1, df2, value, rng, goal=0.0017):
    """The tail, and its relative standard error."""
    batches = (pillai if statistic == "pillai" else hotelling_lawley)(
        *shape(dim, df1, df2), value, rng
    )
    scale, count, first, second = next(batches).max(), 0, 0, 0
    while count < 100_000 or second / first**2 - 1 / count > goal**2:
        weights = np.exp(next(batches) - scale)
        count, first, second = (
            count + len(weights),
            first + weights.sum(),
            second + weights @ weights,
        )
    return first / count * np.exp(scale), np.sqrt(second / first**2 - 1 / count)


def two_roots(statistic, dim, df1, df2, value):
    """The same tail by quadrature over the smaller root.

    The larger is integrated in closed form.
    """
    _, m, n = shape(dim, df1, df2)

    def density(log_odds):
        x, rest = special.expit(log_odds), special.expit(-log_odds)
        most = min(
            rest, 1 - value + x if statistic == "pillai" else 1 / (1 + max(value - x / rest, 0))
        )
        inner = special.betainc([n + 1, n + 2], m + 1, max(most, 0)) @ [
            rest,
            -(n + 1) / (m + n + 2),
        ]
        return (
            2
            * inner
            * np.exp(
                (m + 1) * np.log(x)
                + (n + 1) * np.log(rest)
                + special.betaln(m + 1, n + 1)
                - log_selberg(2, m, n)
            )
        )

    kinks = (
        special.logit([value / 2, abs(value - 1)]) if statistic == "pillai" else [np.log(value / 2)]
    )
    edges = np.unique(np.r_[np.arange(-60, 60, 0.25), kinks])
    return sum(
        integrate.quad(density, a, b, epsabs=0, epsrel=1e-8, full_output=1)[0]
        for a, b in itertools.pairwise(edges)
    )


def checked_tail(statistic, dim, df1, df2, value, rng):
    p, error = sampled_tail(statistic, dim, df1, df2, value, rng)
    if min(dim, df1) == 2:
        z = (p / two_roots(statistic, dim, df1, df2, value) - 1) / error
        print(
            f"{statistic} {dim} {df1} {df2} {value:g}: {z:+.1f} standard errors from quadrature",
            flush=True,
        )
        assert abs(z) < 4
    return float(f"{p:.6g}"), float(f"{error:.2g}")


if __name__ == "__main__":
    np.seterr(divide="ignore")
    folder, rng = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2]))
    table = pd.read_csv(folder / "traces.csv")
    table[["p", "relative_se"]] = [
        checked_tail(*row[:5], rng) for row in table.itertuples(index=False)
    ]
    table.to_csv(folder / "traces.csv", index=False)

    cases = json.loads((folder / "expected.json").read_text())
    for case in cases.values():
        if case["command"][1] == "mean":
            data = pd.read_csv(folder / case["command"][2])
            groups = data.pop(case["command"][4])
            within, total = data - data.groupby(groups).transform("mean"), data - data.mean()
            E, T = (within.T @ within).values, (total.T @ total).values
            sizes = data.shape[1], groups.nunique() - 1, len(data) - groups.nunique()
            case["source"] = "Importance sampling, for dim {} on {} and {} df.".format(*sizes)
            for name, divisor in ("pillai", T), ("hotelling_lawley", E):
                value = np.trace(np.linalg.solve(divisor, T - E))
                case["right"][name + "_p"], error = checked_tail(name, *sizes, value, rng)
                case["source"] += (
                    f" {name} is {value:.10g}, "
                    f"and its p has a relative standard error of {error:g}."
                )
    (folder / "expected.json").write_text(json.dumps(cases, indent=1) + "\n")
