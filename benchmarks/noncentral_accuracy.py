"""Print the errors in each regime, in Markdown:  python benchmarks/noncentral_accuracy.py [FOLDER]

FOLDER holds tables from tests/reference/make_cases.py, and is by default tests/reference. The last
column needs a C++ compiler and Boost.Math's headers, whose folder CPATH may name.
"""

import csv
import shutil
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from scipy import stats

from harness import ROOT, has_r, scratch
from noncentral import as_f
from variate import ncbeta, ncf, nct, ncx2
from variate.validate.values import compare_values

R_FUNCTIONS = {ncbeta: "pbeta", ncf: "pf", ncx2: "pchisq", nct: "pt"}
POOR = 1e-9


def scipy_tails(law, arguments):
    peer = stats.ncf if law is ncbeta else getattr(stats, law.__name__)
    arguments = as_f(*arguments) if law is ncbeta else arguments
    if law is ncbeta and not arguments[-1].any():
        peer, arguments = stats.f, arguments[:-1]
    with warnings.catch_warnings(action="ignore"):
        return np.array([peer.cdf(*arguments), peer.sf(*arguments)])


def r_tails(law, arguments):
    path = scratch("rows.bin")
    np.array(arguments).tofile(path)
    code = f"""v <- matrix(readBin("{path}", "double", 1e6), ncol = {len(arguments)})
    tails <- sapply(c(TRUE, FALSE), function(lower) apply(v, 1, function(row)
        tryCatch(do.call({R_FUNCTIONS[law]}, c(as.list(row), lower.tail = lower)),
            error = function(e) NaN)))
    writeBin(c(tails), "{path}")"""
    subprocess.run(["Rscript", "-"], input=code, text=True, capture_output=True, check=True)
    return np.fromfile(path).reshape(2, -1)


@cache
def boost_program():
    """None if it cannot be built."""
    program, source = scratch("boost_tails"), Path(__file__).with_name("boost_tails.cpp")
    command = ["c++", "-O2", "-std=c++17", source, "-o", program]
    return program if shutil.which("c++") and not subprocess.call(command) else None


def boost_tails(law, arguments):
    columns = [*arguments, np.zeros(len(arguments[0]))][:4]
    lines = (" ".join([law.__name__, *map(repr, row)]) for row in np.transpose(columns).tolist())
    printed = subprocess.check_output([boost_program()], input="\n".join(lines), text=True)
    return np.array(printed.split(), float).reshape(-1, 2).T


def peer_cell(tails, truth):
    """The median and largest error of each row's worse tail, and the share that is poor."""
    if (truth < 1e-308).any(axis=0).all():
        return "underflows"
    with np.errstate(all="ignore"):
        errors = np.abs(tails - truth) / np.maximum(truth, sys.float_info.min)
    errors = np.nan_to_num(errors, nan=np.inf, posinf=np.inf).max(axis=0)
    return f"{np.median(errors):.0e}, {errors.max():.0e}, {(errors > POOR).mean():.0%}"


def report(law, folder):
    table = list(csv.DictReader((folder / f"{law.__name__}.csv").read_text().splitlines()))
    for regime in dict.fromkeys(row["regime"] for row in table):
        rows = [row for row in table if row["regime"] == regime]
        columns = {name: np.array([float(row[name]) for row in rows]) for name in list(rows[0])[1:]}
        arguments = [columns.pop(name) for name in list(columns)[: len(law.frozen.parameters) + 1]]
        ours = np.max([compare_values(law, q, arguments, v).errors for q, v in columns.items()], 0)
        truth = np.array([columns["cdf"], columns["sf"]])
        scipy = peer_cell(scipy_tails(law, arguments), truth)
        r = peer_cell(r_tails(law, arguments), truth) if has_r() else "missing"
        boost = peer_cell(boost_tails(law, arguments), truth) if boost_program() else "missing"
        ours = f"{np.median(ours):.0e}, {ours.max():.0e}"
        print(f"| `{law.__name__}` {regime} | {ours} | {scipy} | {r} | {boost} |", flush=True)


if __name__ == "__main__":
    print("| Regime | variate | SciPy | R | Boost.Math |\n|---|---|---|---|---|")
    for each in R_FUNCTIONS:
        report(each, Path(sys.argv[1]) if sys.argv[1:] else ROOT / "tests" / "reference")
