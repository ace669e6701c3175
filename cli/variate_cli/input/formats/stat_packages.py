"""The data files of SPSS (.sav and .zsav) and of Stata (.dta), through pyreadstat."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any

import numpy as np
import pyreadstat

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, TypedFrame
from variate_cli.input.source import Heading, Source


class CodedFrame(TypedFrame):
    """Its numbers may stand for categories, whose names the file lists as value labels."""

    def __init__(self, heading: Heading, values: Any, names: list[Mapping[Any, str]]) -> None:
        super().__init__(heading, values)
        self.names = names

    def is_quoted(self, column: int) -> bool:
        return self._names_every_value(column) or super().is_quoted(column)

    def labels(self, column: int) -> list[str]:
        if not self._names_every_value(column):
            return self.cells(column)
        return [self.names[column].get(value, "") for value in self.values[:, column]]

    def _names_every_value(self, column: int) -> bool:
        """A scale that has labels only at its ends holds measurements, not categories."""
        names = self.names[column]
        are_distinct = len(set(names.values())) == len(names) > 0
        return are_distinct and set(self.values[:, column]) <= {*names, np.nan}


def read(source: Source) -> Iterator[Frame]:
    """A value that the file declares missing is missing."""
    name, is_spss = source.name, source.head.startswith(b"$FL")
    read_file: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    data = source.whole("bytes")
    options = {"output_format": "dict", "encoding": source.heading.options.encoding}
    try:
        _, layout = read_file(BytesIO(data), metadataonly=True, **options)
        cells = (layout.number_rows or 0) * layout.number_columns
        limits.check(name, "cells", cells, limits.HELD_CELLS)
        columns, layout = read_file(BytesIO(data), **options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged file fails in more ways than pyreadstat has errors for.
        program = "SPSS" if is_spss else "Stata"
        raise InputError(f"{name} is not a readable {program} file: {error}") from None
    rows = [[np.nan if value is None else value for value in column] for column in columns.values()]
    if not rows:
        raise InputError(f"{name} is empty")
    names = [layout.variable_value_labels.get(column, {}) for column in columns]
    yield CodedFrame(
        source.heading._replace(columns=list(columns)), np.array(rows, object).T, names
    )
