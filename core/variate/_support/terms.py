"""Moved to `variate.tables`."""

from variate.tables import ModelColumns, code_new_rows, model_columns

__all__ = ["ModelColumns", "code_new_rows", "model_columns"]
