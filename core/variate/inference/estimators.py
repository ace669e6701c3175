"""The parts of the covariance estimators, for other subjects to build on."""

from variate.inference._covariance.em import FittedNormal, shrunk_fit, unshrunk_along
from variate.inference._covariance.estimate import check_counts, check_width
from variate.inference._covariance.fixed_point import Progress, UnsettledError
from variate.inference._covariance.gaps import GappyRows
from variate.inference._covariance.shrinkage import shrunk
from variate.inference._covariance.sums import RowSums

__all__ = [
    "FittedNormal",
    "GappyRows",
    "Progress",
    "RowSums",
    "UnsettledError",
    "check_counts",
    "check_width",
    "shrunk",
    "shrunk_fit",
    "unshrunk_along",
]
