"""One matrix as a file that every command can read back exactly."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.output.destination import open_destination
from variate_cli.output.json_text import json_line
from variate_cli.output.text import csv_line


def matrix_extension(path: str) -> str:
    extension = PurePath(path).suffix.lower()
    if extension not in ("", ".txt", ".csv", ".json", ".npy"):
        raise InputError(f"cannot write a matrix to {path}; use .csv, .json or .npy")
    return extension


def save_matrix(path: str, matrix: Array, labels: Sequence[str] | None) -> None:
    extension = matrix_extension(path)
    with open_destination(path) as file:
        if extension == ".npy":
            np.save(file, matrix)
        elif extension == ".json":
            # With labels, the layout of pandas' orient="split".
            frame = {"columns": labels, "index": labels, "data": matrix}
            file.write(json_line(frame if labels else matrix))
        elif labels:
            rows = zip(labels, matrix.tolist(), strict=True)
            file.write(csv_line(["", *labels]))
            file.writelines(csv_line([label, *row]) for label, row in rows)
        else:
            file.writelines(map(csv_line, matrix.tolist()))
