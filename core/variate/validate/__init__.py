"""Checks of matrices, draws, chains, another library's values, and this installation.

Each validator returns a `Verdict`, and loads on first use.
"""

from typing import TYPE_CHECKING

from variate._support.lazy import lazy_names

# The public modules, and the names that can also be imported from here.
MODULES = {
    "chains": ["validate_chains"],
    "draws": ["validate_draws"],
    "engine": ["validate_engine"],
    "matrix": ["validate_matrix"],
    "repair": ["nearest_valid"],
    "values": ["compare_values", "hard_points", "validate_values"],
    "verdict": ["Check", "Verdict"],
}

if TYPE_CHECKING:
    from variate.validate import chains as chains
    from variate.validate import draws as draws
    from variate.validate import engine as engine
    from variate.validate import matrix as matrix
    from variate.validate import repair as repair
    from variate.validate import values as values
    from variate.validate import verdict as verdict
    from variate.validate.chains import validate_chains as validate_chains
    from variate.validate.draws import validate_draws as validate_draws
    from variate.validate.engine import validate_engine as validate_engine
    from variate.validate.matrix import validate_matrix as validate_matrix
    from variate.validate.repair import nearest_valid as nearest_valid
    from variate.validate.values import compare_values as compare_values
    from variate.validate.values import hard_points as hard_points
    from variate.validate.values import validate_values as validate_values
    from variate.validate.verdict import Check as Check
    from variate.validate.verdict import Verdict as Verdict
else:
    __getattr__, __dir__, _ = lazy_names(__name__, MODULES, modules=list(MODULES))
    __all__ = list(MODULES)
