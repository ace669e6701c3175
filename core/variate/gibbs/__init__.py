"""Gibbs samplers: for a normal law, for linear and hierarchical models, and for your own.

Each takes the keywords of `Sampling`, and returns a `Run` with the draws and their summary.
"""

from variate._support.tables import INTERCEPT, DataError
from variate.gibbs._linear.prior import Prior
from variate.gibbs._run import Run
from variate.gibbs._schedule import Sampling
from variate.gibbs.models.conditionals import sample
from variate.gibbs.models.hierarchical import HierarchicalPosterior, hierarchical
from variate.gibbs.models.linear import Posterior, covariance, regression
from variate.gibbs.models.normal import NormalRun, normal

__all__ = [
    "INTERCEPT",
    "DataError",
    "HierarchicalPosterior",
    "NormalRun",
    "Posterior",
    "Prior",
    "Run",
    "Sampling",
    "covariance",
    "hierarchical",
    "normal",
    "regression",
    "sample",
]
