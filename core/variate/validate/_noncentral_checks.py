"""The identities that `validate engine` checks the noncentral laws by."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from variate import ncbeta, ncf, nct, ncx2
from variate._random.streams import generator
from variate._support.arrays import Array
from variate.validate._scalar_checks import DRAWS, PROBABILITIES, against_draws
from variate.validate.verdict import Check, at_most

# Each law, with the shapes that the identities and simulations use.
LAWS: dict[Any, tuple[float, ...]] = {
    ncbeta: (2.5, 4.0),
    ncf: (5.0, 8.0),
    ncx2: (5.0,),
    nct: (8.0,),
}
NCP = 3.0


def checks(seed: int) -> list[Check]:
    return [_closed_forms(), *_identities(), *_inverses(), _against_numpy(seed)]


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


def _against_numpy(seed: int) -> Check:
    rng = generator(seed)
    top, bottom = rng.noncentral_chisquare(5, NCP, DRAWS), rng.chisquare(8, DRAWS)
    ratios = {
        ncbeta: top / (top + bottom),
        ncf: top / 5 / (bottom / 8),
        ncx2: top,
        nct: rng.normal(NCP, 1, DRAWS) / np.sqrt(bottom / 8),
    }
    samples = [(law, (*LAWS[law], NCP), draws) for law, draws in ratios.items()]
    return against_draws("simulated chi-square ratios", samples)


def _worst(arrays: list[Array], expected: float) -> float:
    return float(np.abs(np.concatenate(arrays, axis=None) - expected).max())
