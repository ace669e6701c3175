"""Moved to `variate.tables`."""

from variate.tables import (
    COLLINEAR,
    COLLINEAR_RESPONSE,
    INTERCEPT,
    MOST_COLUMNS,
    SIZE_RANGE,
    Columns,
    DataError,
    as_columns,
    axis_labels,
    check_rank,
    check_sizes,
    refuse_infinite,
    refuse_shuffled_rows,
    series_label,
    upper_factor,
)

__all__ = [
    "COLLINEAR",
    "COLLINEAR_RESPONSE",
    "INTERCEPT",
    "MOST_COLUMNS",
    "SIZE_RANGE",
    "Columns",
    "DataError",
    "as_columns",
    "axis_labels",
    "check_rank",
    "check_sizes",
    "refuse_infinite",
    "refuse_shuffled_rows",
    "series_label",
    "upper_factor",
]
