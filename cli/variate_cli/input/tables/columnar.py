"""Numbers from the lines of a large table, through pyarrow, which lets other threads run."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from pyarrow import csv, json

from variate._support.arrays import Array
from variate_cli.input.text.dialect import Dialect


def csv_columns(
    data: bytes, dialect: Dialect, shape: tuple[int, int], columns: Sequence[int]
) -> Array | None:
    """None unless the text has exactly this shape, and a number in each cell of the columns."""
    count, width = shape
    wanted = list(map(str, columns))
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                use_threads=False,
                block_size=len(data) + 1,
                column_names=list(map(str, range(width))),
            ),
            csv.ParseOptions(delimiter=dialect.delimiter),
            csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.float64()),
                null_values=[],
                decimal_point=dialect.notation.decimal,
            ),
        )
    except ValueError:
        return None
    return _as_array(table, count)


def json_columns(
    data: bytes, count: int, keys: Sequence[str], columns: Sequence[int]
) -> Array | None:
    """None unless the text is `count` objects with no other keys, and numbers in the columns."""
    wanted = [keys[column] for column in columns]
    try:
        table = json.read_json(
            pa.BufferReader(data),
            json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            json.ParseOptions(explicit_schema=pa.schema(dict.fromkeys(wanted, pa.float64()))),
        )
    except ValueError:
        return None
    return _as_array(table.select(wanted), count) if set(table.column_names) <= set(keys) else None


def _as_array(table: pa.Table, count: int) -> Array | None:
    if table.num_rows != count or any(column.null_count for column in table.columns):
        return None
    # Straight from the buffers, because `to_numpy` imports pandas where that is installed.
    arrays = (column.chunk(0) for column in table.combine_chunks().columns)
    return np.array([np.frombuffer(a.buffers()[1], float, count, 8 * a.offset) for a in arrays]).T
