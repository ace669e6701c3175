"""The rows of a delimited table."""

import re
from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.input.frame import Heading, LinesBatch
from variate_cli.input.source import Lines
from variate_cli.input.text.cells import Record
from variate_cli.input.text.delimiter import MARKS
from variate_cli.input.text.dialect import Dialect, is_comment
from variate_cli.input.text.numerals import plain_numbers, skeleton


class DelimitedBatch(LinesBatch):
    def __init__(self, heading: Heading, lines: Lines, size: int, dialect: Dialect) -> None:
        super().__init__(heading, lines, size)
        self.dialect = dialect

    def split(self) -> Sequence[Record]:
        return fit_records(self.heading, list(self.dialect.split(self.lines)))

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        count, width = self.lines.length, len(self.heading.columns)
        if self.dialect.delimiter not in MARKS or (b"#" in data and re.search(rb"(?m)^\s*#", data)):
            return None
        if self.suits_pyarrow(columns):
            from variate_cli.input.tables.columnar import csv_columns

            return csv_columns(data, self.dialect, (count, width), columns)
        outline = (b"," * (width - 1) + b"\n") * count
        if self.heading.notation.decimal != "." or skeleton(data) != outline:
            return None
        values = plain_numbers(self.lines.text[:-1].replace("\n", ","), count * width)
        return None if values is None else np.asarray(values).reshape(count, width)[:, columns]

    def plain_csv(self) -> bytes | None:
        data, delimiter = self.regular, self.dialect.delimiter.encode()
        # We skip a space before a quotation mark, but other readers take both for text.
        if b'"' in data and b" " in data and re.search(b'"(?<= ")', data):
            return None
        if delimiter == b",":
            return data if self.heading.notation.decimal == "." else None
        if b'"' in data or (b"," in data and len(self.numeric) < len(self.heading.columns)):
            return None
        return data.translate(bytes.maketrans(b"," + delimiter, b".,")) if data else None


def fit_records(heading: Heading, records: Sequence[Record]) -> list[Record]:
    """Without blank rows and comments, and cut to the table's width where the rest is blank."""
    width = len(heading.columns)
    fitted = []
    for record in records:
        number, cells = record
        if len(cells) == width > 1 and cells[0].strip():
            fitted.append(record)
        elif any(map(str.strip, cells)):
            full = len(cells) >= width and not any(map(str.strip, cells[width:]))
            if is_comment(cells[0]) and (width == 1 or not full):
                continue
            if not full:
                raise InputError(
                    f"{heading.name}, {heading.unit} {number}: {counted(len(cells), 'cell')} "
                    f"found, but the header has {width}"
                )
            fitted.append((number, cells[:width]))
    return fitted
