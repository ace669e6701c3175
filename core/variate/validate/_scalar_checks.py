"""What `validate engine` asks of every scalar law: stored values, and draws that follow the cdf.

stored_values.csv holds the first rows of each regime of the tables in tests/reference.
"""

import csv
import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

import variate
from variate import maxeig, mineig, roy, wilks, wishart
from variate._random.streams import generator
from variate._support.arrays import Array
from variate.univariate import LAWS
from variate.validate.values import QUANTITIES, compare_values
from variate.validate.verdict import Check, at_most

PROBABILITIES = np.linspace(0.05, 0.95, 19)
DRAWS = 20_000
FALSE_ALARM = 1e-6
# The relative errors that the manual promises.
LIMITS = {"ncbeta": 1e-14, "ncf": 1e-14, "ncx2": 1e-14, "nct": 1e-13}
OTHER_LIMIT = 2e-12


def checks(seed: int) -> list[Check]:
    return [*_stored_values(), _against_own_draws(seed), _against_wishart_draws(seed)]


def against_draws(source: str, samples: Sequence[tuple[Any, Sequence[Any], Any]]) -> Check:
    """Each sample is a law, its parameters and draws. The limit is Massart's (1990)."""
    gaps = [
        law.cdf(np.quantile(draws, PROBABILITIES), *parameters) - PROBABILITIES
        for law, parameters, draws in samples
    ]
    limit = math.sqrt(math.log(2 * len(samples) / FALSE_ALARM) / (2 * DRAWS))
    measure = f"{', '.join(law.__name__ for law, _, _ in samples)}: " if len(samples) < 5 else ""
    measure += "largest gap between the CDFs"
    return at_most(f"cdf against {source}", measure, np.abs(gaps).max(), limit)


def _stored_values() -> Iterator[Check]:
    text = Path(__file__).with_name("stored_values.csv").read_text(encoding="ascii")
    for name, group in groupby(csv.DictReader(text.splitlines()), lambda row: row["law"]):
        rows = list(group)
        errors = [error for row in rows for error in _errors(row)]
        measure = f"{len({row['regime'] for row in rows})} regimes, relative error"
        limit = LIMITS.get(name, OTHER_LIMIT)
        yield at_most(f"{name} stored values", measure, np.max(errors), limit)


def _errors(row: dict[str, str]) -> Iterator[Array]:
    *switches, name = row["law"].split()  # As in "complex maxeig".
    law = getattr(variate, name)
    names = ["x", *(parameter.name for parameter in law.frozen.parameters)]
    arguments = dict(zip(names, _numbers(row["arguments"]), strict=False))
    arguments |= dict.fromkeys(switches, True)
    for quantity in QUANTITIES:
        if value := row.get(quantity):
            yield compare_values(law, quantity, arguments, float(value)).errors


def _numbers(text: str) -> list[Any]:
    """Spaces part the arguments, and commas or semicolons the entries of a vector."""
    words = (word.replace(",", ";").split(";") for word in text.split())
    return [list(map(float, entries)) if entries[1:] else float(entries[0]) for entries in words]


def _against_own_draws(seed: int) -> Check:
    """Each law at the parameters of its command's examples."""
    samples = []
    for law in (getattr(variate, name) for name in LAWS):
        examples = [each.example for each in law.frozen.parameters if not each.switch]
        parameters = _numbers(" ".join(examples))
        samples.append((law, parameters, law.sample(*parameters, DRAWS, seed=seed)))
    return against_draws("our own draws", samples)


def _against_wishart_draws(seed: int) -> Check:
    dim, df1, df2 = 3, 4, 9
    rng = generator(seed)
    hypothesis, error = (wishart.sample(df, np.eye(dim), DRAWS, rng=rng) for df in (df1, df2))
    whitening = np.linalg.inv(np.linalg.cholesky(error + hypothesis))
    roots = np.linalg.eigvalsh(whitening @ hypothesis @ whitening.mT)
    spectra = np.linalg.eigvalsh(error)
    samples = [
        (maxeig, (dim, df2), spectra[:, -1]),
        (mineig, (dim, df2), spectra[:, 0]),
        (roy, (dim, df1, df2), roots[:, -1]),
        (wilks, (dim, df1, df2), (1 - roots).prod(axis=1)),
    ]
    return against_draws("our Wishart draws", samples)
