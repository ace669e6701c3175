"""The largest inputs that are read. docs/input.md states the same figures."""

from variate.errors import InputError

DIMENSION = 10_000  # One matrix of this size takes 800 MB.
PAIRS = 4_000_000  # The rows of a matrix in long form, whose labels are held as text.
COLUMNS = 5_000_000  # In a table. A draw of dimension 2,000 has four million.
PREAMBLE_ROWS = 200  # Titles and headers above a table's first number.
PREAMBLE_LINES = 10_000  # The same, with comments and blank lines.
JSON_DEPTH = 64
HELD_BYTES = 256 * 2**20  # For a line, JSON value or unpacked workbook, which is held whole.
HELD_CELLS = 20_000_000  # In a sheet, or in a table made of JSON objects.
DATASET_CELLS = 200_000_000


def check(name: str, what: str, count: float, limit: int) -> None:
    if count > limit:
        raise InputError(f"{name}: the number of {what} is above the limit of {limit:,}")


def check_dimension(name: str, size: int) -> None:
    if size > DIMENSION:
        raise InputError(f"{name}: a dimension of {size:,} is above the limit of {DIMENSION:,}")
