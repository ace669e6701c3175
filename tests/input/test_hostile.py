"""Any bytes give a result or an InputError, and stated limits hold."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib import format as npy

from loading import load, load_returns
from variate import InputError
from variate_cli.input import limits, source
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.chains import read_chains
from variate_cli.input.shapes.draws import read_matrices
from variate_cli.input.shapes.matrix import read_matrix, read_vector
from variate_cli.input.shapes.values import read_values
from variate_cli.input.table import open_table
from variate_cli.output.rows import ExtendedRows

GOOD = Path(__file__).parent.parent / "fixtures" / "matrices" / "good"
SAMPLES = [path.read_bytes() for path in sorted(GOOD.iterdir()) if path.name != "expected.json"]
SAMPLES += [path.read_bytes()[:400] for path in sorted(GOOD.parents[1].glob("files/*"))]
SAMPLES += [b"{}", b"[[[1,2],[3,4]],[[1,2]]]"]
SAMPLES += [b'{"labels": ["a"], "draws": [[[1]], [[2]]]}', b'"W[1,1]","W[2,1]","W[2,2]"\n1,2,3\n']
TOKENS = [
    *(bytes([code]) for code in b'\n\n,,;\t |"[]{}:#%.-012a\0\xff\r'),
    *(
        b"1.5",
        b"e9",
        b"nan",
        b"inf",
        b"null",
        b'"draws"',
        b'"data"',
        b"W[1,1]",
        b"sep=",
        b"\\ud800",
    ),
]
SOUP = st.lists(st.sampled_from(TOKENS), max_size=25).map(b"".join)
OPTIONS = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    delimiter=st.sampled_from([None, ",", "space"]),
    decimal=st.sampled_from([None, ",", "."]),
    header=st.sampled_from([None, True, False]),
    header_row=st.sampled_from([None, None, 1, 2]),
    row_labels=st.sampled_from([None, True, False]),
    no_diagonal=st.booleans(),
    encoding=st.sampled_from([None, "cp1252"]),
    table=st.sampled_from([None, 1, 2]),
    na=st.sampled_from([None, "0,a", "a=1"]),
    date_format=st.sampled_from([None, "%Y"]),
)


@st.composite
def damaged(draw):
    sample = draw(st.sampled_from(SAMPLES))
    start = draw(st.integers(0, len(sample)))
    stop = start + draw(st.sampled_from([0, 1, 5, 30, 10_000]))
    return (
        sample[:start]
        + b"".join(draw(st.lists(st.sampled_from(TOKENS), max_size=3)))
        + sample[stop:]
    )


def copy_table(path, options):
    table = open_table(path, options)
    used = [len(table.columns) - 1] if table.columns else []
    for batch in table.frames():
        rows = ExtendedRows(batch, used, list(batch.block(used).T))
        rows.csv(), rows.jsonl([*table.columns, *["y"] * len(used)]), rows.columns()


READERS = [
    lambda path, options: read_matrix(path, options).rounding,
    lambda path, options: read_matrices(path, options).collect(),
    lambda path, options: list(read_values(path, options)),
    read_vector,
    load,
    lambda path, options: load_returns(path, options, prices=True),
    lambda path, options: read_chains([path], options),
    copy_table,
]


@settings(max_examples=300)
@given(st.binary(max_size=40) | SOUP | damaged(), OPTIONS)
def test_any_bytes(saved, content, options):
    path = saved(content)
    for reader in READERS:
        try:
            reader(path, options)
        except InputError as error:
            assert path in str(error)


@settings(max_examples=200)
@given(SOUP.map(lambda soup: soup.replace(b"\0", b"").decode(errors="surrogateescape")))
def test_any_argument(argument):
    with suppress(InputError):
        assert read_matrix(argument.strip("-"), ReadOptions()).values.ndim == 2


def npy_header(shape):
    file = BytesIO()
    npy.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return file.getvalue()


def far_flung_sheet():
    book, file = openpyxl.Workbook(), BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        lambda: "1," * 10_000 + "1\n",
        lambda: "1\n" * 20_000,
        lambda: str([[1] * 10_001]),
        lambda: "[" * 100_000,
        lambda: "[" * 100 + "]" * 100,
        lambda: '{"a":' * 100 + "1" + "}" * 100,
        lambda: npy_header((10**6, 10**6)),
        lambda: "%%MatrixMarket matrix coordinate real general\n99999 99999 0\n",
        lambda: str([{f"k{i}": 1} for i in range(5000)]).replace("'", '"'),
        far_flung_sheet,
    ],
)
@pytest.mark.parametrize("reader", READERS[:2])
def test_limits(make, reader, saved):
    with pytest.raises(InputError, match="limit"):
        reader(saved(make()), ReadOptions())


@pytest.mark.parametrize("reader", READERS)
def test_an_endless_line(reader, saved, monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", 2**20)
    with pytest.raises(InputError, match="limit"):
        reader(saved("1" * 2**22), ReadOptions())


TABLE = "x,a\n1,2\n3,4\n"


def identity(dim):
    return "\n".join(",".join(str(int(i == j)) for j in range(dim)) for i in range(dim))


def pairs(count):
    return "\n".join(
        [f"v{i},v{j},1" for i in range(6) for j in range(6)] + ["v0,v0,1"] * (count - 36)
    )


def records(cells):
    return '{"data": [' + ", ".join(['{"x": 1}'] * cells) + "]}"


# benchmarks/limits.py tries the same edges at their real sizes.
@pytest.mark.parametrize(
    ("name", "limit", "reader", "make"),
    [
        ("DIMENSION", 7, read_matrix, identity),
        ("DIMENSION", 7, read_vector, lambda size: "0.5\n" * size),
        ("PAIRS", 40, read_matrix, pairs),
        (
            "COLUMNS",
            7,
            copy_table,
            lambda size: "x," * (size - 1) + "y\n" + "1," * (size - 1) + "1",
        ),
        ("DATASET_CELLS", 7, load, lambda size: "x\n" + "0.5\n" * size),
        ("PREAMBLE_ROWS", 200, copy_table, lambda size: "A title\n" * (size - 1) + TABLE),
        ("PREAMBLE_LINES", 10_000, copy_table, lambda size: "# note\n" * (size - 1) + TABLE),
        (
            "HELD_BYTES",
            900,
            copy_table,
            lambda size: TABLE[:4] + "1,2\n" * 30 + "5".ljust(size - 2) + ",6",
        ),
        ("HELD_CELLS", 7, copy_table, records),
        ("JSON_DEPTH", 64, copy_table, lambda size: f'{{"a": {"[" * size}{"]" * size}, "x": 1}}'),
    ],
)
def test_each_limit_is_exact(name, limit, reader, make, saved, monkeypatch):
    monkeypatch.setattr(limits, name, limit)
    monkeypatch.setattr(source, "CHUNK_BYTES", 2**19 if name != "HELD_BYTES" else 100)
    reader(saved(make(limit)), ReadOptions())
    with pytest.raises(InputError, match=f"limit of {limit:,}"):
        reader(saved(make(limit + 1)), ReadOptions())


def test_a_header_promises_more_draws_than_exist(saved):
    with pytest.raises(InputError, match="ends early"):
        read_matrices(saved(npy_header((10**15, 3, 3))), ReadOptions())
