"""How often `cov --method sample` misjudges the columns of labelled tables.

Usage: python benchmarks/table_meanings.py FOLDER

FOLDER holds CSV files and labels.json. That gives for each file the lists `identifiers`, `times`
and `either`, and in `codes` the columns that hold a code for a missing value. Every other numeric
column is a measurement.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from variate import InputError
from variate.inference import covariance
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import FileTable


def outcomes(path: Path, labels: dict[str, Any]) -> list[str]:
    keys = {*labels["identifiers"], *labels["times"]}
    numeric = pd.read_csv(path, encoding_errors="replace").select_dtypes("number")
    names = {name.strip() for name in numeric.dropna(axis=1, how="all")} - {"Unnamed: 0"}
    measurements = names - keys - {*labels["either"]}
    try:
        used = set(covariance(FileTable.open(str(path), ReadOptions()), "sample").columns)
    except InputError as stop:
        if not measurements and "no numeric column" in stop.reason:
            return ["nothing to measure"]
        return refusal(stop.reason, measurements, has_codes=bool(labels["codes"]))
    found = {
        "an identifier, a time or a code is used": used & {*keys, *labels["codes"]},
        "a measurement is left out": measurements - used,
    }
    return [outcome for outcome, columns in found.items() if columns]


def refusal(message: str, measurements: set[str], has_codes: bool) -> list[str]:
    if doubted := re.search(r'`numeric="([^"]*)', message):
        is_needless = set(doubted[1].split(",")) <= measurements
    elif "`na=" in message:
        is_needless = not has_codes
    elif "`prices=" in message or "`trust_rows=" in message:
        is_needless = True
    else:
        return ["refused otherwise"]
    return ["a question", "a question about measurements"] if is_needless else ["a question"]


def main(folder: Path) -> None:
    labels = json.loads((folder / "labels.json").read_text())
    files = defaultdict(list)
    for name, own in labels.items():
        for outcome in outcomes(folder / name, own):
            files[outcome].append(name)
    for outcome, names in sorted(files.items()):
        print(f"{outcome}: {len(names)} of {len(labels)} ({len(names) / len(labels):.1%})")
        print("   ", ", ".join(names))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
