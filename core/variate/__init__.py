"""Wishart sampling, the noncentral distributions, Gibbs sampling, and checks of all three.

Laws and submodules load on first use, so that a scalar calculation never pays for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from variate import multivariate, univariate
from variate.errors import InputError as InputError
from variate.errors import NoSolutionError as NoSolutionError
from variate.errors import VariateError as VariateError

__version__ = "0.1.0"

# Each noncentral law's module, and what the law is called.
NONCENTRAL = {"ncbeta": "beta", "ncf": "F", "ncx2": "chi-square", "nct": "t"}
_SUBMODULES = (
    *NONCENTRAL,
    *("wishart", "invwishart", "power", "gibbs", "risk", "diagnostics", "scale", "validate"),
    "inference",
)
# A law is defined under its own name, in the module of that name in the package that lists it.
_LAWS = {
    name: f"{package.__name__}.{name}"
    for package in (univariate, multivariate)
    for name in getattr(package, "LAWS", ())
}

if TYPE_CHECKING:
    from variate import diagnostics as diagnostics
    from variate import gibbs as gibbs
    from variate import inference as inference
    from variate import power as power
    from variate import risk as risk
    from variate import scale as scale
    from variate import validate as validate
    from variate.multivariate._unfrozen import *  # noqa: F403
    from variate.univariate._unfrozen import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name in _LAWS:
            return globals().setdefault(name, getattr(import_module(_LAWS[name]), name))
        if name in _SUBMODULES:
            return import_module(f"variate.{name}")
        raise AttributeError(f"module 'variate' has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["InputError", "NoSolutionError", "VariateError", *_LAWS, *_SUBMODULES]
