"""Filters of time series."""
