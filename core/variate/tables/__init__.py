"""What a table means."""

from variate.tables._columns import (
    INTERCEPT,
    MOST_COLUMNS,
    Columns,
    DataError,
    as_columns,
    axis_labels,
    refuse_infinite,
    refuse_shuffled_rows,
    series_label,
)
from variate.tables._factors import Factor, as_factor, named_columns, present, read_variables
from variate.tables._rank import (
    COLLINEAR,
    COLLINEAR_RESPONSE,
    SIZE_RANGE,
    check_rank,
    check_sizes,
    upper_factor,
)
from variate.tables._terms import ModelColumns, code_new_rows, model_columns

__all__ = [
    "COLLINEAR",
    "COLLINEAR_RESPONSE",
    "INTERCEPT",
    "MOST_COLUMNS",
    "SIZE_RANGE",
    "Columns",
    "DataError",
    "Factor",
    "ModelColumns",
    "as_columns",
    "as_factor",
    "axis_labels",
    "check_rank",
    "check_sizes",
    "code_new_rows",
    "model_columns",
    "named_columns",
    "present",
    "read_variables",
    "refuse_infinite",
    "refuse_shuffled_rows",
    "series_label",
    "upper_factor",
]
