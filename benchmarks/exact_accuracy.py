"""Print the errors of wilks, gchisq and rsquared:  python benchmarks/exact_accuracy.py [FOLDER]

FOLDER holds tables from tests/reference/exact/make_exact.py, and is by default that script's own.
"""

import csv
import math
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
from scipy import stats

from harness import ROOT, has_r, r_output
from variate import gchisq, rsquared, wilks

VERBS = ("cdf", "sf", "pdf")
LOG_SMALLEST = -708


def parameters(law, row):
    cells = [list(map(float, cell.split())) for cell in list(row.values())[2:-6]]
    return [*cells[:3], *cells[3]] if law is gchisq else [cell for (cell,) in cells]


def our_error(law, row):
    frozen, x = law(*parameters(law, row)), float(row["x"])
    errors = []
    for verb in VERBS:
        log = abs(float(row[f"log{verb}"])) > -LOG_SMALLEST
        found = Decimal(getattr(frozen, verb)(x, log=log))
        errors.append(float(abs(found / Decimal(row["log" * log + verb]) - 1)))
    return max(errors)


def rao(rows):
    """Rao's F approximation, which R, SAS and statsmodels print for Wilks' lambda."""
    for row in rows:
        x, (p, q, df2) = float(row["x"]), parameters(wilks, row)
        root = math.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * q > 2 else 1
        beta = stats.beta((root * (df2 - (p - q + 1) / 2) - p * q / 2 + 1) / 2, p * q / 2)
        yield beta.cdf(x ** (1 / root)), beta.sf(x ** (1 / root))


def davies(rows):
    calls = []
    for row in rows:
        vectors = ", ".join(f"c({row[key].replace(' ', ', ')})" for key in ("weights", "df", "ncp"))
        call = f"davies({row['x']}, {vectors}, {row['sd']}, lim = 1e6, acc = 1e-12)$Qq"
        calls.append(f"cat(sprintf('%.17g ', suppressWarnings({call})))".replace(", ", ",\n"))
    return [(1 - sf, sf) for sf in map(float, r_output("\n".join(calls), "CompQuadForm").split())]


def series(rows):
    """The negative binomial mixture of SciPy's betas, cut at 100,000 terms."""
    j = np.arange(100_000)
    for row in rows:
        x, (total, k, rho2) = float(row["x"]), parameters(rsquared, row)
        weights = stats.nbinom.pmf(j, (total - 1) / 2, 1 - rho2)
        beta = stats.beta(k / 2 + j[weights > 0], (total - 1 - k) / 2)
        yield weights[weights > 0] @ beta.cdf(x), weights[weights > 0] @ beta.sf(x)


def peer_cell(peer, rows):
    truth = np.array([[float(row["cdf"]), float(row["sf"])] for row in rows])
    if (truth.min(axis=1) < 1e-308).all():
        return "underflows"
    if peer is davies and not has_r("CompQuadForm"):
        return "missing"
    errors = np.abs(np.array(list(peer(rows))) - truth) / np.maximum(truth, 1e-308)
    return cell(np.nan_to_num(errors, nan=np.inf).max(axis=1))


def cell(errors):
    return f"{np.median(errors):.0e}, {max(errors):.0e}"


def main(folder):
    print("| Regime | variate | Peer |\n|---|---|---|")
    for law, peer in ((gchisq, davies), (wilks, rao), (rsquared, series)):
        table = list(csv.DictReader((folder / f"{law.__name__}.csv").read_text().splitlines()))
        for regime in dict.fromkeys(row["regime"] for row in table):
            rows = [row for row in table if row["regime"] == regime]
            ours = cell([our_error(law, row) for row in rows])
            print(f"| `{law.__name__}` {regime} | {ours} | {peer_cell(peer, rows)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "tests" / "reference" / "exact")
