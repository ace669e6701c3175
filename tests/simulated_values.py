"""Right and faulty values of the noncentral laws, made with SciPy's central laws alone."""

import numpy as np
from scipy import special, stats

import variate
from variate.validate import hard_points


def central_terms(name, quantity, row, j):
    """Term j of the Poisson mixture that gives the law's cdf or sf."""
    x = row["x"]
    if name == "ncx2":
        tail = special.gammainc if quantity == "cdf" else special.gammaincc
        return tail(row["df"] / 2 + j, x / 2)
    tail = special.betainc if quantity == "cdf" else special.betaincc
    return tail(row["a"] + j, row["b"], x)


def mixture(name, quantity, points, terms=700, leftover=0.0):
    """The series, which stops after `terms`, or once only `leftover` of the weights remains."""
    row = {key: column[:, None] for key, column in points.items()}
    j = np.arange(terms)
    weights = stats.poisson.pmf(j, row["ncp"] / 2)
    if leftover:
        weights *= stats.poisson.sf(j - 1, row["ncp"] / 2) > leftover
    return np.minimum((weights * central_terms(name, quantity, row, j)).sum(axis=1), 1)


def modest_points(name, count, seed):
    """Those of `hard_points` at which 700 terms are plenty, with or without twice the ncp."""
    law = getattr(variate, name)
    points = hard_points(law, count, seed=seed)
    x, *parameters = points.values()
    smaller_tail = np.minimum(law.cdf(x, *parameters), law.sf(x, *parameters))
    modest = (np.max(parameters, axis=0) < 200) & (smaller_tail > 1e-40)
    return {key: column[modest] for key, column in points.items()}


def printed(values, form):
    return np.array([float(format(value, form)) for value in values])


def scaled_ncp(factor):
    return lambda name, points: mixture(name, "cdf", points | {"ncp": factor * points["ncp"]})


def right(name, points):
    return mixture(name, "cdf", points)


# The law, what is passed off as its cdf, and words that the cause should hold.
FAULTS = {
    "half the ncp": ("ncx2", scaled_ncp(0.5), "half the ncp"),
    "twice the ncp": ("ncbeta", scaled_ncp(2), "twice the ncp"),
    "swapped shapes": (
        "ncbeta",
        lambda name, points: right(name, points | {"a": points["b"], "b": points["a"]}),
        "swapped",
    ),
    "one df too many": (
        "ncx2",
        lambda name, points: right(name, points | {"df": points["df"] + 1}),
        "df + 1",
    ),
    "the other tail": ("ncx2", lambda name, points: mixture(name, "sf", points), "other tail"),
    "a series of 15 terms": (
        "ncx2",
        lambda name, points: mixture(name, "cdf", points, terms=15),
        "cut short",
    ),
    "a series that leaves out 1e-6": (
        "ncbeta",
        lambda name, points: mixture(name, "cdf", points, leftover=1e-6),
        "cut short",
    ),
    "six digits": ("ncx2", lambda *case: printed(right(*case), ".6g"), "only 6 digits"),
    "ten decimals": ("ncbeta", lambda *case: printed(right(*case), ".10f"), "10 decimals"),
    "single precision": ("ncx2", lambda *case: right(*case).astype(np.float32), "single"),
    "1 less the upper tail": (
        "ncx2",
        lambda name, points: 1 - mixture(name, "sf", points),
        "1 less the other tail",
    ),
}
