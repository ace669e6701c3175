"""Wishart sampling, the noncentral distributions, Gibbs sampling, and checks of all three.

Laws and submodules load on first use, so that a scalar calculation never pays for NumPy.
"""

from typing import TYPE_CHECKING

from variate import multivariate, univariate
from variate._support.lazy import lazy_names
from variate.errors import InputError as InputError
from variate.errors import NoSolutionError as NoSolutionError
from variate.errors import VariateError as VariateError

__version__ = "0.3.0"

if TYPE_CHECKING:
    from variate import diagnostics as diagnostics
    from variate import gibbs as gibbs
    from variate import inference as inference
    from variate import power as power
    from variate import risk as risk
    from variate import scale as scale
    from variate import tables as tables
    from variate import validate as validate
    from variate.multivariate._unfrozen import *  # noqa: F403
    from variate.univariate._unfrozen import *  # noqa: F403
else:
    _ERRORS = ["InputError", "NoSolutionError", "VariateError"]
    __getattr__, __dir__, _ = lazy_names(
        __name__,
        {
            "errors": _ERRORS,
            **{f"univariate.{law}": [law] for law in univariate.LAWS},
            **{f"multivariate.{law}": [law] for law in multivariate.LAWS},
        },
        modules=[
            "diagnostics",
            "gibbs",
            "inference",
            "power",
            "risk",
            "scale",
            "tables",
            "validate",
        ],
    )
    # Without the subjects, since `import *` must not replace a user's own `scale` or `power`.
    __all__ = [*_ERRORS, *univariate.LAWS, *multivariate.LAWS]
