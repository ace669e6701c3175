"""Exact tests of means and covariances, for rows that are independent and normal."""
