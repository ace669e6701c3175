"""Probabilities of boxes under centred normal and t laws. Usage: make_boxes.py SEED FOLDER

boxes.json: "p" is P(lower < X < upper), "logp" its logarithm and "outside" 1 - p. Each is good to
"digits" significant digits, for the doubles that the inputs parse to. A null df is the normal law,
and a null limit is infinite. "scale" is the covariance of the normal, or the scale matrix of the t.
quantiles.json: P(every X_i < x) = p for "lower" tails, P(every |X_i| < x) = p for "both"; 9 digits.

Dimensions 2 and 3 integrate Plackett's (1954) derivative with respect to the correlations, in Arb,
with as many digits as cancellation demands. Higher dimensions have one or two factors, or form a
Markov chain. There the smaller of p and 1 - p is a low-dimensional integral of positive terms,
refined until it settles. The t law is a mixture of normal laws over its radius.
"""

import itertools
import json
import math
import sys
from functools import cache
from pathlib import Path

import numpy as np
from flint import arb, ctx
from scipy import optimize, special, stats

INF = math.inf
NEGLIGIBLE = -300  # A logarithm far below that of any case in higher dimensions.


# Dimensions 2 and 3


@cache
def arb_rule(n, precision):
    return [arb.legendre_p_root(n, k, weight=True) for k in range(n)]


def arb_integral(f, a, b, digits):
    """Adaptive Gauss-Legendre, for an integrand of one sign."""
    rule = arb_rule(10 + digits // 2, ctx.prec)

    def panel(a, b):
        middle, half = (a + b) / 2, (b - a) / 2
        return half * sum(w * f(middle + half * x) for x, w in rule)

    def split(a, b, whole):
        middle = (a + b) / 2
        left, right = panel(a, middle), panel(middle, b)
        return abs(whole - left - right).mid(), a, middle, b, left, right

    pieces = [split(a, b, panel(a, b))]
    while True:
        pieces.sort(key=lambda piece: piece[0])
        total = sum(piece[4] + piece[5] for piece in pieces)
        if pieces[-1][0] <= (abs(total) / 10**digits).mid():
            return total
        _, a, middle, b, left, right = pieces.pop()
        pieces += [split(a, middle, left), split(middle, b, right)]


def arb_cdf(x, df):
    if df is None:
        return (-x / arb(2).sqrt()).erfc() / 2
    tail = (
        (df / (df + x * x)).beta_lower(df / 2, 0.5, regularized=True) / 2
        if abs(x) > 1
        else (1 - (x * x / (df + x * x)).beta_lower(0.5, df / 2, regularized=True)) / 2
    )
    return tail if x < 0 else 1 - tail


def radial_tail(square, df):
    return (-square / 2).exp() if df is None else (1 + square / df) ** (-df / 2)


def orthant_terms(h, r, df, digits):
    """Terms whose sum is P(X < h), for finite h and correlations r."""
    pi = arb.pi()
    if len(h) < 2:
        return [arb_cdf(h[0], df) if h else arb(1)]
    if len(h) == 2:  # From correlation -1, where it is -cos(angle).

        def slope(angle):
            gap = (h[0] + h[1]) - 2 * h[1] * (angle / 2).sin() ** 2
            return radial_tail((gap / angle.sin()) ** 2 + h[1] * h[1], df) / (2 * pi)

        end = (-r[0][1]).acos()
        start = [arb_cdf(min(h), df), -arb_cdf(-max(h), df)] if h[0] + h[1] > 0 else []
        return [*start, arb_integral(slope, arb(0), end, digits)]

    def slope(t, i, j, k):  # From the identity, along t * r.
        ij, ik, jk = t * r[i][j], t * r[i][k], t * r[j][k]
        rest = 1 - ij * ij
        square = (h[i] * h[i] + h[j] * h[j] - 2 * ij * h[i] * h[j]) / rest
        bi, bj = (ik - ij * jk) / rest, (jk - ij * ik) / rest
        variance = (1 - bi * ik - bj * jk) * (1 if df is None else 1 + square / df)
        third = arb_cdf((h[k] - bi * h[i] - bj * h[j]) / variance.sqrt(), df)
        return r[i][j] * radial_tail(square, df) * third / (2 * pi * rest.sqrt())

    def independent(s):
        return math.prod(arb_cdf(s * x, None) for x in h)

    def mixed(v):  # v is the logarithm of the radius.
        weight = (df / 2 * ((df / 2).log() + 2 * v - (2 * v).exp()) - (df / 2).lgamma()).exp()
        return 2 * weight * independent(v.exp())

    if df is None:
        start = independent(1)
    else:
        reach = 2.4 * digits + 10
        low = -reach / df - 1 - (1 + sum(abs(x) for x in h)).log()
        start = arb_integral(mixed, low.mid(), ((3 + 4 * reach / df).log() / 2).mid(), digits)
    return [start] + [
        arb_integral(lambda t, order=order: slope(t, *order), arb(0), arb(1), digits)
        for order in ((0, 1, 2), (0, 2, 1), (1, 2, 0))
    ]


def small_box(df, scale, lower, upper):
    n, digits = len(scale), 26
    sign = [-1 if a > -b else 1 for a, b in zip(lower, upper, strict=False)]
    ends = [sorted((s * a, s * b)) for s, a, b in zip(sign, lower, upper, strict=False)]
    while digits < 500:
        ctx.prec = 4 * digits + 150
        sd = [s * arb(scale[i][i]).sqrt() for i, s in enumerate(sign)]
        terms = []
        for corner in itertools.product((0, 1), repeat=n):
            x = [end[c] for end, c in zip(ends, corner, strict=False)]
            if -INF not in x:
                kept = [i for i in range(n) if x[i] < INF]
                h = [(x[i] / abs(sd[i])).mid() for i in kept]
                r = [[scale[i][j] / (sd[i] * sd[j]) for j in kept] for i in kept]
                parts = orthant_terms(h, r, df and arb(df), digits)
                terms += [(-1) ** corner.count(0) * part for part in parts]
        p = sum(terms)
        error = sum(abs(term) for term in terms) / 10**digits + p.rad()
        if error * 10**19 < p and error * 10**19 < 1 - p:
            return {"p": float(p), "logp": float(p.log()), "outside": float(1 - p), "digits": 16}
        digits = digits * 3 // 2
    raise ArithmeticError("too much cancellation")


# Higher dimensions. A model maps normal limits to the logarithm of p, or of 1 - p if `outside`.


def log_interval(a, b):
    a, b = np.where(a > -b, -b, a), np.where(a > -b, -a, b)
    top = special.log_ndtr(b)
    return top + np.log1p(-np.exp(special.log_ndtr(a) - top))


def log_trapezoid(log_f, window, tolerance):
    """The logarithm of the integral of a smooth bump. The window shrinks to fit it."""
    n, last = 17, INF
    while n < 5000:
        axes = [np.linspace(a, b, n) for a, b in window]
        values = log_f(np.stack(np.meshgrid(*axes, indexing="ij"), -1))
        total = special.logsumexp(values) + sum(math.log(x[1] - x[0]) for x in axes)
        if abs(total - last) < tolerance * max(1, -total / 50) or (n > 17 and total < NEGLIGIBLE):
            return total
        live = np.nonzero(values > values.max() - 36)
        spans = [(max(i.min() - 1, 0), min(i.max() + 1, n - 1)) for i in live]
        window = [(x[i], x[j]) for x, (i, j) in zip(axes, spans, strict=False)]
        if min(j - i for i, j in spans) > n // 2:
            n, last = n * 3 // 2, total
    raise ArithmeticError("the trapezoid rule did not settle")


def factor_model(loadings, unique):
    def model(lower, upper, outside, tolerance):
        def log_f(factors):
            mean, sd = factors @ loadings.T, np.sqrt(unique)
            value = log_interval((lower - mean) / sd, (upper - mean) / sd).sum(-1)
            if outside:
                value = np.log(1e-300 - np.expm1(value))
            return value - (factors**2 + math.log(2 * math.pi)).sum(-1) / 2

        return log_trapezoid(log_f, [(-26, 26)] * loadings.shape[1], tolerance)

    return model


def chain_model(scale, reach):
    """A Nystrom recursion within `reach` deviations; 1 - p is the sum over the first exit."""
    sd = np.sqrt(np.diag(scale))
    links = np.diag(scale, 1) / (sd[1:] * sd[:-1])
    rule = cache(special.roots_legendre)

    def recursion(lower, upper, outside, n):
        nodes, weights = rule(n)
        x, mass, exits = np.zeros(1), np.ones(1), 0.0
        for r, a, b in zip([0, *links], lower / sd, upper / sd, strict=False):
            s = math.sqrt(1 - r * r)
            exits += mass @ (special.ndtr((a - r * x) / s) + special.ndtr((r * x - b) / s))
            a, b = np.clip([a, b], -reach, reach)
            y = (a + b) / 2 + (b - a) / 2 * nodes
            kernel = np.exp(-np.minimum(((y[:, None] - r * x) / s) ** 2 / 2, 400))
            x, mass = y, kernel @ mass * weights * (b - a) / (2 * s * math.sqrt(2 * math.pi))
        return math.log((exits if outside else mass.sum()) + 1e-150)

    def model(lower, upper, outside, tolerance):
        last = INF
        for n in (40, 60, 90, 135, 200, 300, 450, 675, 1000, 1500):
            value = recursion(lower, upper, outside, n)
            if abs(value - last) < tolerance * max(1, -value / 50) and value < 1e-9:
                return value
            last = value
        raise ArithmeticError("the recursion did not settle")

    return model


def log_probability(model, df, lower, upper, outside):
    if df is None:
        return model(lower, upper, outside, 2e-11)
    ends = np.abs(np.r_[lower, upper])
    size = ends[ends < INF].max()

    def log_f(points):
        s = np.exp(points[:, 0])
        weight = stats.chi2.logpdf(df * s * s, df) + np.log(2 * df * s * s)
        values = np.full(len(s), -INF)
        for i in range(len(s)):  # Roughly and upward, until the bump has passed.
            values[i] = weight[i] + model(s[i] * lower, s[i] * upper, outside, 1e-3)
            if values[i] < values.max() - 40:
                break
        tolerance = 2e-11 * np.exp(np.minimum(values.max() - values, 50) * 0.8)
        for i in np.flatnonzero(tolerance < 1e-3):
            values[i] = weight[i] + model(s[i] * lower, s[i] * upper, outside, tolerance[i])
        return values

    window = (-40 / df - 1 - math.log1p(size), math.log(4 + 200 / df) / 2)
    return log_trapezoid(log_f, [window], 1e-10)


def structure(rng, kind, n, reach):
    """A matrix and its model. Entries are integers, so exact, except those of AR(1)."""
    if kind == "Dunnett":
        loadings, unique = np.ones((n, 1)), rng.integers(1, 4, n)
    elif kind.endswith(("factor", "factors")):
        k = 1 if kind == "one factor" else 2
        loadings = rng.integers(1, 6, (n, k)) * rng.choice([-1, 1, 1], (n, k))
        unique = rng.integers(3 * k, 20 * k, n)
    else:
        if kind == "AR(1)":
            lags = np.abs(np.subtract.outer(range(n), range(n)))
            scale = rng.choice([-0.8, -0.6, 0.5, 0.7, 0.9]) ** lags
        else:
            times = np.cumsum(rng.integers(1, 3, n)) * 1.0
            scale = np.minimum.outer(times, times)
        return scale, chain_model(scale, reach)
    return loadings @ loadings.T + np.diag(unique * 1.0), factor_model(loadings, unique)


def large_case(rng, kind, n, df, shape, target):
    """`target` is a rough p, or minus a rough 1 - p. A t law stretches a normal tail's limits."""
    outside, tail = target < 0, 0 < target < 1e-4
    scale, model = structure(rng, kind, n, 21 if tail else 11)
    sd = np.sqrt(np.diag(scale))
    jitter = rng.uniform(-0.3, 0.3, n) * (kind != "Dunnett")
    width = rng.uniform(0.5, 3, n)
    free = rng.random(n) < 0.4

    def limits(c, stretch=1):
        upper = (c + jitter) * sd
        if shape == "both":
            upper = c * (1 + jitter / 4) * sd
            lower = -upper
        elif shape == "lower":
            lower = np.full(n, -INF)
        else:
            lower = np.where(free, -INF, upper - (width + 2 * max(c, 0)) * sd)
        return np.round(stretch * lower, 3), np.round(stretch * upper, 3)

    if outside:
        lower, upper = limits((stats.norm() if df is None else stats.t(df)).isf(-target / n))
    else:
        low, high = (0.01 if shape == "both" else -16), 5
        for _ in range(11):
            c = (low + high) / 2
            low, high = (c, high) if model(*limits(c), False, 0.1) < math.log(target) else (low, c)
        lower, upper = limits(c, 1 + 200 / df**2 if df and tail and shape == "lower" else 1)
    value = log_probability(model, df, lower, upper, outside)
    small, large = math.exp(value), -math.expm1(value)
    p, rest, logp = (large, small, math.log1p(-small)) if outside else (small, large, value)

    order = rng.permutation(n)
    units = rng.choice([1, 2] if n > 30 else [0.5, 1, 2, 3], n) * rng.choice([-1, 1], n)
    lower, upper = np.sort([units * lower, units * upper], axis=0)[:, order]
    scale = (scale * np.outer(units, units))[np.ix_(order, order)]
    zone = "near one" if outside else "tail" if tail else "central"
    return record(
        f"high, {zone}, {kind}",
        df,
        rounded(scale),
        rounded(lower),
        rounded(upper),
        {"p": p, "logp": logp, "outside": rest, "digits": 9},
    )


LARGE = [  # Structure, dimension, t or not, shape of the box, target.
    ("one factor", 5, 0, "lower", 0.3),
    ("one factor", 10, 1, "mixed", 0.1),
    ("one factor", 20, 0, "both", 0.7),
    ("one factor", 50, 1, "lower", 0.5),
    ("one factor", 100, 0, "lower", 0.2),
    ("two factors", 5, 1, "mixed", 0.2),
    ("two factors", 8, 0, "lower", 0.02),
    ("two factors", 12, 1, "both", 0.6),
    ("two factors", 30, 0, "mixed", 0.05),
    ("two factors", 50, 0, "both", 0.5),
    ("AR(1)", 5, 0, "mixed", 0.4),
    ("AR(1)", 10, 1, "lower", 0.3),
    ("AR(1)", 20, 0, "both", 0.1),
    ("random walk", 7, 1, "both", 0.6),
    ("random walk", 30, 0, "lower", 0.4),
    ("random walk", 100, 0, "both", 0.5),
    ("Dunnett", 6, 1, "both", 0.8),
    ("one factor", 5, 0, "lower", 1e-60),
    ("one factor", 6, 1, "lower", 1e-30),
    ("one factor", 10, 0, "mixed", 1e-20),
    ("one factor", 20, 1, "lower", 1e-20),
    ("one factor", 50, 0, "lower", 1e-40),
    ("one factor", 100, 1, "lower", 1e-30),
    ("two factors", 5, 1, "lower", 1e-12),
    ("two factors", 10, 0, "lower", 1e-8),
    ("two factors", 20, 0, "both", 1e-15),
    ("two factors", 30, 0, "mixed", 1e-50),
    ("two factors", 100, 0, "lower", 1e-60),
    ("AR(1)", 6, 0, "lower", 1e-30),
    ("AR(1)", 8, 1, "mixed", 1e-10),
    ("AR(1)", 20, 0, "lower", 1e-12),
    ("random walk", 5, 1, "lower", 1e-20),
    ("random walk", 15, 0, "mixed", 1e-40),
    ("random walk", 50, 0, "lower", 1e-10),
    ("Dunnett", 5, 1, "both", -0.03),
    ("Dunnett", 5, 0, "lower", -1e-12),
    ("Dunnett", 8, 1, "both", -1e-6),
    ("Dunnett", 10, 1, "lower", -1e-12),
    ("Dunnett", 20, 1, "both", -1e-3),
    ("Dunnett", 50, 0, "both", -1e-8),
    ("one factor", 7, 0, "mixed", -1e-4),
    ("one factor", 15, 1, "lower", -1e-9),
    ("one factor", 30, 0, "both", -0.03),
    ("one factor", 100, 0, "both", -1e-5),
    ("two factors", 6, 1, "both", -1e-4),
    ("two factors", 20, 0, "lower", -1e-10),
    ("AR(1)", 6, 1, "both", -1e-7),
    ("AR(1)", 12, 0, "both", -1e-11),
    ("random walk", 5, 0, "lower", -0.03),
    ("random walk", 25, 0, "both", -1e-6),
]


def small_case(rng, n, zone, df, index):
    if n == 2:
        r = rng.uniform(-0.95, 0.95)
        if zone == "strong" or (zone in ("narrow", "near one") and index % 4 < 2):
            r = rng.choice([-1, 1]) * (1 - 10.0 ** -(6 - index // 2))
        correlation = np.array([[1, round(r, 6)], [round(r, 6), 1]])
    else:
        floor = 0.002 if zone == "strong" else 0.15
        rows = rng.normal(size=(3, 2 if zone == "strong" else 4))
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        correlation = np.round((1 - floor) * rows @ rows.T + floor * np.eye(3), 4)
    root = np.linalg.cholesky(correlation)
    z = rng.normal(size=n)
    width = np.where(rng.random(n) < 0.5, INF, rng.uniform(0.3, 3, n))
    if zone == "near one":
        marginal = stats.norm() if df is None else stats.t(df)
        upper = marginal.isf(10 ** -rng.uniform(4, 14)) * rng.uniform(0.97, 1.03, n)
        lower = np.where(width < INF, -1.02 * upper, -INF)
    elif zone == "central":
        upper = root @ z / 2 + 0.7
        lower = upper - width
    else:  # A corner at a chosen Mahalanobis distance, and a box that points away from the centre.
        depth = {
            "tail": (200 if n == 2 else 50) / (1 + index // 2),
            "narrow": rng.uniform(1, 20),
            "strong": rng.uniform(1, 100 if n == 2 else 15),
        }[zone] * math.log(10)
        square = 2 * depth if df is None else df * math.expm1(min(2 * depth / df, 30))
        z *= math.sqrt(square) / np.linalg.norm(z)
        corner, away = root @ z, np.sign(np.linalg.solve(root.T, z))
        if zone == "narrow":
            width = 10 ** -rng.uniform(2, 9, n)
        elif zone == "strong" and index % 4 > 1:
            away[0] *= -1  # The ridge of the density runs through the box.
        if df:
            width = width * math.sqrt(1 + square / df)
        lower, upper = np.sort([corner, corner + away * width], axis=0)
    units = rng.choice([0.5, 1, 2, 3], n) if rng.random() < 0.5 else np.ones(n)
    box = (
        rounded(correlation * np.outer(units, units)),
        rounded(units * lower),
        rounded(units * upper),
    )
    return record(f"dimension {n}, {zone}", df, *box, small_box(df, *box))


SMALL = {
    2: {"central": 6, "tail": 12, "strong": 12, "narrow": 6, "near one": 4},
    3: {"central": 6, "tail": 6, "strong": 4, "narrow": 2, "near one": 2},
}


def quantile(rng, index):
    n = int(rng.integers(2, 10) if index < 8 else rng.integers(10, 31))
    df = None if index % 4 == 3 else int(rng.choice([5, 10, 15, 20, 30, 60]))
    both = index % 3 != 1
    if index < 8:  # Dunnett's (1955, 1964) tables: groups of equal size.
        p, loadings = rng.choice([0.95, 0.99]), np.full(n, math.sqrt(0.5))
    else:
        p = (0.5, 0.9, 0.999999, 0.9995)[index - 8]
        loadings = np.round(rng.uniform(0.2, 0.9, n), 2) * rng.choice([-1, 1], n)
    model = factor_model(loadings[:, None], 1 - loadings**2)

    def excess(x):
        upper = np.full(n, x)
        return log_probability(model, df, -upper * (1 if both else INF), upper, True) - math.log1p(
            -p
        )

    marginal = stats.norm() if df is None else stats.t(df)
    tail = (1 - p) / (1 + both)
    x = optimize.brentq(
        excess, marginal.isf(tail) + 0.01, marginal.isf(tail / n) + 0.01, xtol=1e-11
    )
    scale = np.outer(loadings, loadings) + np.diag(1 - loadings**2)
    return {
        "df": df,
        "scale": rounded(scale),
        "p": p,
        "tails": "both" if both else "lower",
        "x": float(f"{x:.11g}"),
    }


def rounded(values):
    if np.ndim(values):
        return [rounded(value) for value in values]
    value = float(f"{values:.14g}")
    return int(value) if value.is_integer() else value


def record(regime, df, scale, lower, upper, result):
    lower, upper = ([None if math.isinf(x) else x for x in ends] for ends in (lower, upper))
    return {"regime": regime, "df": df, "scale": scale, "lower": lower, "upper": upper, **result}


def boxes(rng):
    for n, zones in SMALL.items():
        for zone, count in zones.items():
            for index in range(count):
                choices = [30, 100] if zone == "tail" and index < 4 else [1, 2.5, 3, 4, 7, 12.5, 30]
                yield small_case(
                    rng, n, zone, rounded(rng.choice(choices)) if index % 2 else None, index
                )
    for kind, n, heavy, shape, target in LARGE:
        df = rounded(rng.choice([3, 4.5, 5, 8, 12, 20, 40])) if heavy else None
        yield large_case(rng, kind, n, df, shape, target)


def write(path, rows):
    lines = (json.dumps(row, separators=(",", ":"), allow_nan=False) for row in rows)
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n")


def main(seed, folder):
    rng = np.random.default_rng(int(seed))
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with np.errstate(divide="ignore"):
        write(folder / "boxes.json", boxes(rng))
        write(folder / "quantiles.json", (quantile(rng, index) for index in range(12)))


if __name__ == "__main__":
    main(*sys.argv[1:])
