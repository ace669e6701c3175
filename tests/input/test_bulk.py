"""Large text goes through pyarrow, which must read what Python's csv and float read."""

from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from variate import InputError
from variate_cli.input import frame as framing
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import open_table


def column_of(path):
    return np.concatenate([frame.numbers(0) for frame in open_table(path, ReadOptions()).frames()])


def test_every_numeral_gives_the_nearest_double(saved, monkeypatch):
    monkeypatch.setattr(framing, "LARGE_BYTES", 0)
    rng = np.random.default_rng(9)
    doubles = rng.integers(0, 0x7FE << 52, 10_000).view(float).tolist()
    usual = (rng.normal(size=10_000) * 10.0 ** rng.integers(-8, 20, 10_000)).tolist()
    # Halfway between two doubles, as nearly as 19 digits can say, and exactly.
    ties = [(Decimal(x) + Decimal(np.nextafter(x, 0))) / 2 for x in usual]
    numerals = [
        *map(repr, doubles + usual),
        *map("{:.18e}".format, ties),
        *map("{:.9f}".format, usual),
    ]
    numerals += [
        str(2**53 + 1),
        str(2**64),
        "0" * 30 + "1",
        "-0.0",
        "1.",
        ".5",
        "+1",
        "1E+5",
        "0e999",
    ]
    found = column_of(saved("x\n" + "\n".join(numerals)))
    assert found.tobytes() == np.array(list(map(float, numerals))).tobytes()


CELLS = ["1", "-2.5", "3,5", '"4"', '"4,5"', "", " ", " 6", "7 ", "NA", "-", "e", "1e", "."]
CELLS += ['"a""b"', '"a\nb"', 'a"b', "# c", "é", "$8", "1e999", "inf", "1.2.3", '"1"2', "1_0"]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), max_size=3),
    st.sampled_from(",;\t "),
    st.sampled_from(".,"),
)
def test_pyarrow_agrees_with_the_plain_reader(saved, rows, delimiter, decimal):
    path = saved("\n".join(map(delimiter.join, [["s", "x"], ["u", "1"], *rows, ["v", "2"]])))
    results = []
    for least in (1, 2**20):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(framing, "LARGE_BYTES", least)
            patch.setattr(framing, "COLUMNAR_CELLS", 0)
            try:
                frames = open_table(path, ReadOptions(delimiter, decimal)).frames()
                read = [
                    (str(f.numbers(1, True)), [cell.strip() for cell in f.labels(0)], len(f))
                    for f in frames
                ]
            except InputError as error:
                read = str(error)
            results.append(read)
    assert results[0] == results[1]
