"""Parquet: the columns that CSV would have, typed, and written a group of rows at a time."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from variate._support.progress import tracked
from variate_cli.input.cells import clean_label
from variate_cli.output.results import MatrixReport, Report, Rows, Sample, axis_names
from variate_cli.output.sink import Sink
from variate_cli.output.text import complex_text, distinct_names

GROUP_BYTES = 2**24
LEAST_GROUP_ROWS = 1000  # Each group adds to the index, which is held until the end.


def write_report(report: Report, sink: Sink) -> None:
    records = list(report.records())
    names = list(records[0]) if records else []
    _write(names, [[_inferred([record.get(name) for record in records]) for name in names]], sink)


def write_matrix(report: MatrixReport, sink: Sink) -> None:
    names = axis_names(report.labels, len(report.array))
    if np.iscomplexobj(report.array):  # Parquet has no complex type, so its cells are text.
        columns = [pa.array(map(complex_text, column.tolist())) for column in report.array.T]
    else:
        columns = _typed(report.array.T)
    if report.labels:
        names, columns = ["", *names], [pa.array(names), *columns]
    _write(names, [columns], sink)


def write_rows(rows: Rows, sink: Sink) -> None:
    blocks = rows.map(lambda block: _typed(block.columns()) if len(block) else [])
    _write(rows.columns, blocks, sink, rows.total)


def write_sample(sample: Sample, sink: Sink) -> None:
    from variate_cli.output.draws import Entries

    entries = Entries(sample)
    names = map(clean_label, next(csv.reader([entries.csv_header().decode()])))
    blocks = entries.blocks(lambda block: _typed(entries.columns(block).T))
    _write(list(names), blocks, sink, sample.draws.count)


def _write(
    names: Sequence[str], blocks: Iterable[list[pa.Array]], sink: Sink, total: int | None = None
) -> None:
    sink.check_binary("Parquet")
    names = distinct_names(names)
    groups = _groups(pa.table(columns, names) for columns in blocks if columns)
    first = next(groups, None)
    if first is None:
        first = pa.table(_typed(np.empty((len(names), 0))), names)
    # Doubles that are all different gain nothing from a dictionary, or from compression.
    compression = {f.name: "none" if f.type == pa.float64() else "snappy" for f in first.schema}
    texts = [name for name in names if compression[name] != "none"]
    with (
        ParquetWriter(
            sink.file, first.schema, use_dictionary=texts, compression=compression
        ) as out,
        tracked("rows", total) as advance,
    ):
        for group in chain([first], groups):
            out.write_table(group)
            advance(group.num_rows)


def _groups(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    held, rows = [], 0
    for table in tables:
        held.append(table)
        rows += table.num_rows
        if rows >= LEAST_GROUP_ROWS and 8 * rows * table.num_columns >= GROUP_BYTES:
            yield pa.concat_tables(held)
            held, rows = [], 0
    if held:
        yield pa.concat_tables(held)


def _typed(columns: Iterable[Any]) -> list[pa.Array]:
    return list(map(_as_arrow, columns))


def _as_arrow(column: Any) -> pa.Array:
    """The column for pyarrow. NumPy's buffer is used directly, as `pa.array` imports pandas."""
    if isinstance(column, np.ndarray):
        kind, data = pa.from_numpy_dtype(column.dtype), pa.py_buffer(np.ascontiguousarray(column))
        return pa.Array.from_buffers(kind, len(column), [None, data])
    if not isinstance(column, list | tuple):
        return column  # Copied from a Parquet file.
    # Every block must have the same type, even if one holds only whole numbers or gaps.
    textual = any(isinstance(value, str | bool) for value in column)
    return _inferred(column) if textual else _as_arrow(np.array(column, float))


def _inferred(values: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeError):  # Mixed types, or a 128-bit seed.
        return pa.array(
            [None if v is None else str(v).encode(errors="replace").decode() for v in values]
        )


WRITERS = {MatrixReport: write_matrix, Report: write_report, Rows: write_rows, Sample: write_sample}
