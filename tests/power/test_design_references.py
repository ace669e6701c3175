"""The commands reproduce tests/reference/designs.csv, which was computed in ball arithmetic."""

import csv
import os
from collections import defaultdict
from pathlib import Path

import pytest

# To check fresh cases, write them with make_designs.py and name the file in this variable.
TABLE = os.environ.get("VARIATE_DESIGNS", Path(__file__).parent.parent / "reference/designs.csv")

EXPECTED = defaultdict(dict)
for row in csv.DictReader(Path(TABLE).read_text().splitlines()):
    EXPECTED[row["command"]][row["key"]] = float(row["value"])


@pytest.mark.parametrize("command", EXPECTED)
def test_sizes_agree_exactly_and_the_rest_to_eleven_digits(variate, command):
    found = variate(f"{command} --format json")
    for key, value in EXPECTED[command].items():
        exact = key in ("n", "total", "enrolled")
        assert found[key] == (value if exact else pytest.approx(value, rel=1e-11, abs=0)), key
