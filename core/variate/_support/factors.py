"""Moved to `variate.tables`."""

from variate.tables import Factor, as_factor, named_columns, present, read_variables

__all__ = ["Factor", "as_factor", "named_columns", "present", "read_variables"]
