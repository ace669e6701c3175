"""Each limit of docs/input.md, at its figure and just past it:  python benchmarks/limits.py

A reader runs alone in a process with capped memory and time. It must read the first file, and
refuse the second by naming the limit. It needs Linux, and 600 MB of disk.
"""

import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, product, repeat
from pathlib import Path

import numpy as np
import openpyxl

from harness import scratch
from variate_cli.input import limits

MEMORY = 6 * 2**30
SECONDS = 120
READERS = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))
from variate import InputError
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.chains import read_chains
from variate_cli.input.shapes.matrix import read_matrix, read_vector
from variate_cli.input.table import open_table
def rows(path, options):
    return sum(map(len, open_table(path, options).frames()))
def chains(path, options):
    return read_chains([path], options)
try:
    globals()[sys.argv[1]](sys.argv[2], ReadOptions())
except InputError as error:
    print(error, file=sys.stderr)
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""

Write = Callable[[Path, int], None]


def text(pieces: Callable[[int], Iterable[str]]) -> Write:
    def write(path: Path, size: int) -> None:
        with path.open("w") as file:
            file.writelines(pieces(size))

    return write


def identity(dim: int) -> Iterator[str]:
    return ("0," * row + "1" + ",0" * (dim - 1 - row) + "\n" for row in range(dim))


def pairs(count: int) -> Iterator[str]:
    every = product(range(2000), repeat=2)
    return (f"v{i},v{j},{int(i == j)}\n" for i, j in islice(chain(every, [(0, 0)]), count))


def draws(values: int) -> Iterator[str]:
    """A hundred columns, so the next size is one more row."""
    rows = -(-values // 100)
    yield ",".join(f"v{column}" for column in range(100)) + "\n"
    yield from repeat(",".join([".5"] * 100) + "\n", rows)


def fortran_order(path: Path, values: int) -> None:
    with path.open("wb") as file:
        np.save(file, np.zeros((10_000, -(-values // 10_000)), "i1", order="F"))


def far_flung_sheet(path: Path, cells: int) -> None:
    book = openpyxl.Workbook()
    book.active.append(["x"])
    book.active.append([0.5])
    book.active.cell(-(-cells // 1000), 1000, " ")
    book.save(path)


def padded_workbook(path: Path, size: int) -> None:
    far_flung_sheet(path, 3000)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(size - sum(m.file_size for m in archive.infolist())))


def sparse_records(cells: int) -> Iterator[str]:
    keys = ", ".join(f'"k{key}": 1' for key in range(1000))
    return chain([f'{{"data": [{{{keys}}}'], repeat(', {"k0": 2}', -(-cells // 1000) - 1), ["]}"])


TABLE = "x,a\n1,2\n3,4\n"
CASES: list[tuple[str, int, str, Write]] = [
    ("Dimension of a matrix", limits.DIMENSION, "read_matrix", text(identity)),
    ("Dimension of a vector", limits.DIMENSION, "read_vector", text(lambda n: ["0.5\n" * n])),
    ("Rows in long form", limits.PAIRS, "read_matrix", text(pairs)),
    (
        "Columns",
        limits.COLUMNS,
        "rows",
        text(lambda n: ["x," * (n - 1), "y\n", "1," * (n - 1), "1"]),
    ),
    ("Values in chains", limits.DATASET_CELLS, "chains", text(draws)),
    ("Values in Fortran order", limits.DIMENSION**2, "rows", fortran_order),
    ("Titles", limits.PREAMBLE_ROWS, "rows", text(lambda n: ["A title\n" * (n - 1), TABLE])),
    ("Comments", limits.PREAMBLE_LINES, "rows", text(lambda n: ["# note\n" * (n - 1), TABLE])),
    ("A quoted cell", 2**17, "rows", text(lambda n: [TABLE, '5,"', "a" * n, '"\n'])),
    ("A line", limits.HELD_BYTES, "rows", text(lambda n: [TABLE * 20, "5,", "a" * (n - 2), "\n"])),
    (
        "A JSON value",
        limits.HELD_BYTES,
        "read_matrix",
        text(lambda n: ["[[1]", " " * (n - 5), "]"]),
    ),
    ("An unpacked workbook", limits.HELD_BYTES, "rows", padded_workbook),
    (
        "Depth of JSON",
        limits.JSON_DEPTH,
        "rows",
        text(lambda n: ['{"x": 1, "a": ', "[" * n, "]" * n, "}"]),
    ),
    ("Cells of a sheet", limits.HELD_CELLS, "rows", far_flung_sheet),
    ("Cells of JSON objects", limits.HELD_CELLS, "rows", text(sparse_records)),
]


def trial(reader: str, write: Write, size: int) -> tuple[str, float, float]:
    """The reader's message if it has one, its seconds, and its peak megabytes."""
    write(path := scratch("limit"), size)
    command, start = [sys.executable, "-c", READERS, reader, str(path)], time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS, check=False)
    return done.stderr.strip(), time.perf_counter() - start, int(done.stdout or 0) / 1024


def main(words: list[str]) -> int:
    failures = 0
    print("| Limit | Time to refuse, over time to read | Peak to read | Peak to refuse |")
    print("|---|---|---|---|")
    for name, limit, reader, write in CASES:
        if words and not any(word in name for word in words):
            continue
        fault, seconds, peak = trial(reader, write, limit)
        refusal, refusing, refusing_peak = trial(reader, write, limit + 1)
        print(f"| {name} | {refusing / seconds:.2f}x | {peak:.0f} MB | {refusing_peak:.0f} MB |")
        print(f"  {seconds:.1f} s and {refusing:.1f} s", file=sys.stderr)
        if fault or f"{limit:,}" not in refusal:
            print(f"  FAILED: {fault[-300:] or refusal[-300:] or 'not refused'}", file=sys.stderr)
            failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
