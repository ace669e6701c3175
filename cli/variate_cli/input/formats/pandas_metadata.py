"""What pandas keeps beside a Parquet file's columns: its index, its periods and its categories.

The layout is in "Storing pandas DataFrame objects in Apache Parquet format", in pandas' manual.
"""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from variate.errors import InputError

UNNAMED_INDEX = "__index_level_"
# A period is stored as its count from 1970. NumPy counts these units from there too.
NUMPY_UNITS = {
    **{"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "T": "m"},
    **{"s": "s", "S": "s", "ms": "ms", "L": "ms", "us": "us", "U": "us", "ns": "ns", "N": "ns"},
}
WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
LAST_DAY_OF_WEEK_0 = -4  # Of weeks that end on Sunday, in days from Thursday 1 January 1970.


class PandasLayout:
    """For a file from any other program, it changes nothing."""

    def __init__(self, name: str, schema: pa.Schema, rows: int) -> None:
        self.name = name
        try:
            metadata = schema.pandas_metadata or {}
            described = metadata.get("columns", ())
            fields = {c.get("field_name", c["name"]): c for c in described}
            indices = metadata.get("index_columns", ())
            range_name, self.range = _range_index(indices, rows)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise InputError(f"{name}: its pandas metadata are damaged; save it again") from None
        leading = [] if self.range is None else [range_name]
        self.names = leading + ["" if n.startswith(UNNAMED_INDEX) else n for n in schema.names]
        stored = list(enumerate(schema.names, len(leading)))
        kinds = {place: fields.get(field, {}) for place, field in stored}
        self.index = (*range(len(leading)), *(i for i, field in stored if field in indices))
        self.categorical = {
            i for i, kind in kinds.items() if kind.get("pandas_type") == "categorical"
        }
        self.frequencies = {
            place: period[1]
            for place, kind in kinds.items()
            if (period := re.fullmatch(r"period\[\d*(.+)\]", str(kind.get("numpy_type"))))
        }

    def restored(self, table: pa.Table, first_row: int) -> pa.Table:
        """The rows with their range index as a first column, and with periods as text."""
        if self.range is not None:
            labels = np.array(self.range[first_row : first_row + table.num_rows], np.int64)
            column = pa.Array.from_buffers(pa.int64(), len(labels), [None, pa.py_buffer(labels)])
            table = table.add_column(0, self.names[0], column)
        for place, frequency in self.frequencies.items():
            column = table.column(place).combine_chunks()
            counts = getattr(column, "storage", column).to_pylist()
            texts = [None if n is None else self._period_text(n, frequency) for n in counts]
            table = table.set_column(place, self.names[place], pa.array(texts, pa.string()))
        return table

    def _period_text(self, count: int, frequency: str) -> str:
        unit, _, last = frequency.partition("-")
        if unit == "Q":
            return f"{1970 + count // 4}Q{count % 4 + 1}"
        if unit == "W" and last in WEEKDAYS:
            return str(np.datetime64(7 * count + LAST_DAY_OF_WEEK_0 + WEEKDAYS.index(last), "D"))
        if unit == "B":
            return str(np.busday_offset(np.datetime64("1970-01-01"), count))
        if unit not in NUMPY_UNITS:
            raise InputError(f"{self.name} has periods of {frequency}; save them as timestamps")
        return str(np.array(count).astype(f"datetime64[{NUMPY_UNITS[unit]}]"))


def _range_index(indices: Any, rows: int) -> tuple[str, range | None]:
    """Its name and its labels. The usual 0, 1, 2, … without a name says nothing, and is None."""
    for index in indices:
        if isinstance(index, dict) and index["kind"] == "range":
            labels = range(index["start"], index["stop"], index["step"])
            name = "" if index["name"] is None else str(index["name"])
            is_stale = len(labels) != rows  # Another program has filtered the rows since.
            if not is_stale and (name or labels != range(rows)):
                return name, labels
    return "", None
