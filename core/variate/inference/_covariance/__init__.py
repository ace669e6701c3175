"""Estimates of a covariance matrix, from rows that may have gaps."""
