"""Columns of a large table through pyarrow, which lets other threads run while it parses."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from variate._support.arrays import Array
from variate_cli.input.numerals import USUAL_GAPS
from variate_cli.input.source import Heading


def read_csv(data: bytes, heading: Heading, columns: Sequence[int], text: bool) -> pa.Table | None:
    """None unless every line has the table's width, and a number or a gap in these columns."""
    from pyarrow import csv

    names, wanted = list(map(str, range(len(heading.columns)))), list(map(str, columns))
    try:
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(delimiter=heading.delimiter),
            csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.string() if text else pa.float64()),
                null_values=[*USUAL_GAPS, *heading.codes],
                decimal_point=heading.notation.decimal,
            ),
        )
    except ValueError:
        return None


def read_json(data: bytes, keys: Sequence[str], columns: Sequence[int]) -> Array | None:
    """None unless each line is an object with no other keys, and these columns hold numbers."""
    from pyarrow import json

    # pyarrow ignores line ends, and some versions crash on a line that is not an object.
    codes = np.frombuffer(data, np.uint8)
    ends, opens = np.flatnonzero(codes == ord("\n")), np.flatnonzero(codes == ord("{"))
    if (codes[ends - 1] != ord("}")).any() or not np.array_equal(opens, np.r_[0, ends[:-1] + 1]):
        return None
    wanted = [keys[column] for column in columns]
    try:
        table = json.read_json(
            pa.BufferReader(data),
            json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            json.ParseOptions(explicit_schema=pa.schema(dict.fromkeys(wanted, pa.float64()))),
        )
    except ValueError:
        return None
    return as_array(table.select(wanted)) if set(table.column_names) <= set(keys) else None


def as_array(table: pa.Table) -> Array:
    """Columns of doubles as one array, with NaN for null.

    They go by way of a tensor, because a column's `to_numpy` imports pandas where it is installed.
    """
    if not (table.num_rows and table.num_columns):
        return np.empty(table.shape)
    (batch,) = table.combine_chunks().to_batches()
    return np.asarray(batch.to_tensor(null_to_nan=True, row_major=False).to_numpy())
