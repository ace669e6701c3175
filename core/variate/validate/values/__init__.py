"""A verdict on someone else's values of a scalar law, and arguments on which to try them."""

from variate.validate.values._arguments import QUANTITIES as QUANTITIES
from variate.validate.values._compare import Comparison, compare_values
from variate.validate.values._findings import Findings as Findings
from variate.validate.values._findings import ValuesJudge as ValuesJudge
from variate.validate.values._judge import ValuesVerdict, validate_values
from variate.validate.values._points import hard_points

__all__ = ["Comparison", "ValuesVerdict", "compare_values", "hard_points", "validate_values"]
