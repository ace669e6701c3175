"""The noncentral part of `validate engine`.

noncentral_values.csv holds the first four rows of each regime of the tables in tests/reference.
"""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from variate import ncbeta, ncf, nct, ncx2
from variate._random.streams import generator
from variate._support.arrays import Array
from variate.validate.values import compare_values
from variate.validate.verdict import Check, at_most

# Each law, with the shapes that the identities and simulations use.
LAWS: dict[Any, tuple[float, ...]] = {
    ncbeta: (2.5, 4.0),
    ncf: (5.0, 8.0),
    ncx2: (5.0,),
    nct: (8.0,),
}
NCP = 3.0
PROBABILITIES = np.linspace(0.05, 0.95, 19)

DRAWS = 20_000
FALSE_ALARM = 1e-6


def checks(seed: int) -> list[Check]:
    return [
        *_stored_values(),
        _closed_forms(),
        *_identities(),
        *_inverses(),
        *_simulations(seed),
    ]


def _stored_values() -> Iterator[Check]:
    text = Path(__file__).with_name("noncentral_values.csv").read_text(encoding="ascii")
    table = list(csv.DictReader(text.splitlines()))
    for law in LAWS:
        rows = [row for row in table if row["law"] == law.__name__]
        arguments = list(np.array([row["arguments"].split() for row in rows], float).T)
        errors = [
            compare_values(law, quantity, arguments, [float(row[quantity]) for row in rows]).errors
            for quantity in list(rows[0])[3:]
            if rows[0][quantity]
        ]
        measure = f"{len({row['regime'] for row in rows})} regimes, relative error"
        limit = 1e-13 if law is nct else 1e-14
        yield at_most(f"{law.__name__} stored values", measure, np.max(errors), limit)


def _closed_forms() -> Check:
    x, t = PROBABILITIES, np.linspace(-9, 9, 19)
    ratios = [
        ncbeta.cdf(x, 0.5, 0.5, 0) / (2 / np.pi * np.arcsin(np.sqrt(x))),
        ncbeta.cdf(x, 2.5, 1, 0) / x**2.5,
        ncf.sf(8 * x, 2, 6, 0) * (1 + 8 * x / 3) ** 3,
        ncx2.sf(8 * x, 2, 0) * np.exp(4 * x),
        nct.sf(t, 1, 0) / (np.arctan2(1, t) / np.pi),
    ]
    return at_most("ncp = 0 against closed forms", "relative error", _worst(ratios, 1), 1e-14)


def _identities() -> Iterator[Check]:
    sums, ends, falls, rises, areas = [], [], [], [], []
    nodes, weights = np.polynomial.legendre.leggauss(24)
    for law, shapes in LAWS.items():
        # The last two ncp lie on either side of the change from every term to a stride.
        ncp = np.array([0, 1e-3, NCP, 80, 19_500, 20_500])[:, None] ** (0.5 if law is nct else 1)
        x = np.sort(law.ppf([1e-9, 0.1, 0.4, 0.6, 0.9], *shapes, ncp), axis=None)
        cdf = law.cdf(x, *shapes, ncp)
        sums.append(cdf + law.sf(x, *shapes, ncp))
        support = law.support(*shapes, NCP)
        ends.append(law.cdf(support, *shapes, ncp) - [0, 1])
        ends.append(law.sf(support, *shapes, ncp) - [1, 0])
        falls.append(np.minimum(np.diff(cdf, axis=1), 0))
        rises.append(np.maximum(np.diff(cdf, axis=0), 0))
        low, high = law.ppf([0.25, 0.75], *shapes, NCP)
        half = (high - low) / 2
        areas.append(half * weights @ law.pdf(low + half * (1 + nodes), *shapes, NCP))
    yield at_most("cdf + sf = 1", "largest gap", _worst(sums, 1), 1e-15)
    yield at_most("cdf and sf at the end points", "largest gap", _worst(ends, 0), 0)
    yield at_most("cdf rises with x", "largest fall", _worst(falls, 0), 1e-15)
    yield at_most("cdf falls with ncp", "largest rise", _worst(rises, 0), 1e-15)
    yield at_most("pdf has area 1/2 between the quartiles", "gap", _worst(areas, 0.5), 1e-13)


def _inverses() -> Iterator[Check]:
    quantiles, noncentralities = [], []
    for law, shapes in LAWS.items():
        for tail, inverse, ps in (
            (law.cdf, law.ppf, [1e-200, 0.3]),
            (law.sf, law.isf, [1e-4, 0.3]),
        ):
            quantiles.append(tail(inverse(ps, *shapes, NCP), *shapes, NCP) / ps)
        x = law.ppf(PROBABILITIES, *shapes, NCP)
        noncentralities.append(law.ncp(x, *shapes, PROBABILITIES) / NCP)
    yield at_most("ppf and isf invert the tails", "relative error", _worst(quantiles, 1), 1e-12)
    yield at_most("ncp inverts the cdf", "relative error", _worst(noncentralities, 1), 1e-12)


def _simulations(seed: int) -> Iterator[Check]:
    """The limit is Massart's, on Kolmogorov's distance."""
    rng = generator(seed)
    top, bottom = rng.noncentral_chisquare(5, NCP, DRAWS), rng.chisquare(8, DRAWS)
    ratios = {
        ncbeta: top / (top + bottom),
        ncf: top / 5 / (bottom / 8),
        ncx2: top,
        nct: rng.normal(NCP, 1, DRAWS) / np.sqrt(bottom / 8),
    }
    ours = {law: law.sample(*shapes, NCP, DRAWS, seed=seed) for law, shapes in LAWS.items()}
    limit = math.sqrt(math.log(2 * len(LAWS) / FALSE_ALARM) / (2 * DRAWS))
    for name, samples in (("simulated chi-square ratios", ratios), ("our own draws", ours)):
        gap = _worst([_gaps(law, draws) for law, draws in samples.items()], 0)
        yield at_most(f"cdf against {name}", "largest gap between the CDFs", gap, limit)


def _gaps(law: Any, draws: Array) -> Array:
    gaps: Array = law.cdf(np.quantile(draws, PROBABILITIES), *LAWS[law], NCP) - PROBABILITIES
    return gaps


def _worst(arrays: list[Array], expected: float) -> float:
    return float(np.abs(np.concatenate(arrays, axis=None) - expected).max())
