"""One matrix as a file that every command can read back exactly."""

from collections.abc import Sequence

from variate._support.arrays import Array
from variate_cli.output.delivery import Output, check_format, deliver
from variate_cli.output.results import MatrixReport


def matrix_extension(path: str) -> None:
    """Refuse a name whose format cannot hold a matrix."""
    check_format(Output(path=path), [MatrixReport])


def save_matrix(path: str, matrix: Array, labels: Sequence[str] | None) -> None:
    deliver(MatrixReport(matrix, labels), Output(path=path))
