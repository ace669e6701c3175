"""Gibbs samplers: for a normal law, for linear and hierarchical models, and for your own.

Each takes the keywords of `Sampling`, and returns a `Run` with the draws and their summary.
"""

from variate.gibbs._linear.prior import Prior
from variate.gibbs._run import Run
from variate.gibbs._schedule import Sampling
from variate.gibbs._tables import SamplingAndChoices
from variate.gibbs.models.conditionals import sample
from variate.gibbs.models.hierarchical import HierarchicalPosterior, hierarchical
from variate.gibbs.models.linear import Posterior, covariance, regression
from variate.gibbs.models.normal import NormalRun, normal
from variate.tables import INTERCEPT, DataError

__all__ = [
    "INTERCEPT",
    "DataError",
    "HierarchicalPosterior",
    "NormalRun",
    "Posterior",
    "Prior",
    "Run",
    "Sampling",
    "SamplingAndChoices",
    "covariance",
    "hierarchical",
    "normal",
    "regression",
    "sample",
]
