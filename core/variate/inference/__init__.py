"""Covariance estimates, multivariate tests and effect sizes."""
