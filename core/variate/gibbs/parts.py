"""What another subject needs to build a model of its own on these samplers."""

from variate.gibbs._display import summary_html
from variate.gibbs._inputs import as_vector
from variate.gibbs._linear import marginals
from variate.gibbs._linear.closed_form import ClosedForm
from variate.gibbs._linear.data import RegressionData, RowCounts
from variate.gibbs._linear.fit import LinearFit
from variate.gibbs._linear.prediction import NewRowsError
from variate.gibbs._linear.prior import FullPrior, as_prior
from variate.gibbs._running import run_model
from variate.gibbs._schedule import Schedule, make_schedule
from variate.gibbs._selection import select
from variate.gibbs._tables import model_observations, split_keywords
from variate.gibbs.models.base import Known, Model, Quantity

__all__ = [
    "ClosedForm",
    "FullPrior",
    "Known",
    "LinearFit",
    "Model",
    "NewRowsError",
    "Quantity",
    "RegressionData",
    "RowCounts",
    "Schedule",
    "as_prior",
    "as_vector",
    "make_schedule",
    "marginals",
    "model_observations",
    "run_model",
    "select",
    "split_keywords",
    "summary_html",
]
