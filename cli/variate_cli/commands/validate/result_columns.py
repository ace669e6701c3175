"""Which columns of a table of values hold results. None that may hold one is passed over."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate.validate.values import QUANTITIES
from variate_cli.commands.univariate.options import Settings
from variate_cli.commands.univariate.rows import Binding, bind
from variate_cli.input.frame import Frame
from variate_cli.input.table import InputTable

COMMON_NAMES = {quantity: quantity for quantity in QUANTITIES} | {
    "ccdf": "sf",
    "logccdf": "logsf",
    "density": "pdf",
    "quantile": "ppf",
}
# The functions of R and of scipy.special that give a law's cdf, pdf and ppf.
FUNCTION_NAMES = {
    "ncbeta": {"cdf": ["pbeta"], "pdf": ["dbeta"], "ppf": ["qbeta"]},
    "ncf": {"cdf": ["pf", "ncfdtr"], "pdf": ["df"], "ppf": ["qf", "ncfdtri"]},
    "ncx2": {"cdf": ["pchisq", "chndtr"], "pdf": ["dchisq"], "ppf": ["qchisq", "chndtrix"]},
    "nct": {"cdf": ["pt", "nctdtr"], "pdf": ["dt"], "ppf": ["qt", "nctdtrit"]},
}
ROW_NAMES = ("", "id", "row", "index", "unnamed:0")


class ResultColumn(NamedTuple):
    name: str
    quantity: str
    position: int
    binding: Binding


def result_columns(
    table: InputTable, family: str, settings: Settings, ignored: Collection[int]
) -> list[ResultColumn]:
    functions = FUNCTION_NAMES.get(family, {})
    known = COMMON_NAMES | {name: key for key, names in functions.items() for name in names}
    columns = []
    for position, name in enumerate(table.columns):
        quantity = known.get(folded(name).replace("_", "").replace(".", ""))
        if quantity and position not in ignored:
            binding = bind(table, "p" if quantity in ("ppf", "isf") else "x", settings)
            columns.append(ResultColumn(name, quantity, position, binding))
    if not columns:
        raise InputError(f"{table.name} has no results; name a column {', '.join(QUANTITIES)}")
    return columns


def refuse_unknown(frame: Frame, columns: Sequence[ResultColumn], ignored: Collection[int]) -> None:
    """A column of numbers that nothing reads may be a result, which would then pass unchecked."""
    used: set[int | None] = {column.position for column in columns}
    used.update(source.column for column in columns for source in column.binding.sources)
    unknown = [
        name or str(position + 1)
        for position, name in enumerate(frame.heading.columns)
        if position not in {*used, *ignored} and not _labels_rows(name, frame.numerals(position))
    ]
    if unknown:
        raise InputError(
            f"{frame.heading.name}: nothing would check {listed(unknown)}; rename a result to one "
            f"of {', '.join(QUANTITIES)}, or give --ignore {','.join(unknown)}"
        )


def _labels_rows(name: str, cells: Sequence[str]) -> bool:
    """Whether a column is empty, holds more text than numbers, or counts the rows."""
    numbers = [number for number in map(_number, cells) if number is not None]
    if folded(name) in ROW_NAMES or not numbers or 2 * len(numbers) < sum(map(bool, cells)):
        return True
    start = numbers[0]
    return len(cells) > 2 and start in (0, 1) and numbers == [start + k for k in range(len(cells))]


def _number(cell: str) -> float | None:
    try:
        return float("nan" if cell in ("NA", "null") else cell)
    except ValueError:
        return None
