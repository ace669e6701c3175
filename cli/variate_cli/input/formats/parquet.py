"""Parquet, a run of rows at a time."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input.cells import Record
from variate_cli.input.formats.arrow import as_array
from variate_cli.input.formats.pandas_metadata import PandasLayout
from variate_cli.input.frame import Frame
from variate_cli.input.source import CHUNK_BYTES, Heading, Source

FRAME_CELLS = 2**18
LEAST_ROWS = 1000  # Each frame has a cost for each column, which a wide table must spread.


class ParquetFrame(Frame):
    def __init__(
        self, heading: Heading, table: pa.Table, first: int, categorical: set[int]
    ) -> None:
        self.heading, self.table, self.categorical = heading, table, categorical
        self.consecutive = range(first, first + table.num_rows)

    def rows(self) -> Iterator[Record]:
        columns = map(self.cells, range(self.table.num_columns))
        return zip(self.consecutive, map(list, zip(*columns, strict=True)), strict=True)

    def cells(self, column: int) -> list[str]:
        values = self.table.column(column)
        if pa.types.is_temporal(values.type):  # Python's own times have no nanoseconds.
            values = values.cast(pa.string())
        return ["" if value is None else str(value) for value in values.to_pylist()]

    def is_quoted(self, column: int) -> bool:
        kind = self.table.column(column).type
        is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
        return is_text or pa.types.is_dictionary(kind) or column in self.categorical

    def stored(self, column: int) -> pa.ChunkedArray:
        return self.table.column(column)

    def typed(self, columns: Sequence[int]) -> Array | None:
        chosen = list(map(self.table.column, columns))
        if not all(pa.types.is_floating(c.type) or pa.types.is_integer(c.type) for c in chosen):
            return None
        double = pa.float64()
        doubles = [c if c.type == double else c.cast(double, safe=False) for c in chosen]
        return as_array(pa.Table.from_arrays(doubles, names=list(map(str, columns))))


def read(source: Source) -> Iterator[Frame]:
    try:
        with tempfile.SpooledTemporaryFile(CHUNK_BYTES) as spool:
            if source.path is None:  # The index is at the end, where a pipe cannot seek.
                shutil.copyfileobj(source.file, spool)
            file = ParquetFile(source.path or spool, buffer_size=CHUNK_BYTES, pre_buffer=False)
            pandas = PandasLayout(source.name, file.schema_arrow, file.metadata.num_rows)
            heading = source.heading._replace(columns=pandas.names, index_columns=pandas.index)
            first = 1
            for batch in file.iter_batches(max(FRAME_CELLS // (len(pandas.names) + 1), LEAST_ROWS)):
                table = pandas.restored(pa.Table.from_batches([batch]), first - 1)
                yield ParquetFrame(heading, table, first, pandas.categorical)
                first += batch.num_rows
            if first == 1:
                yield Frame(heading)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source.name} is not a readable Parquet file: {error}") from None
