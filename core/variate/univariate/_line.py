"""The coordinate along which a law's quantiles and moments are sought."""

from variate._kernels.search.line import Line

__all__ = ["Line"]
