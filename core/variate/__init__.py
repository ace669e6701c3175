"""Wishart sampling, the noncentral distributions, Gibbs sampling, and checks of all three.

Submodules load on first use, so that a scalar calculation never pays for NumPy.
"""

from importlib import import_module
from types import ModuleType

from variate.errors import InputError, NoSolutionError, VariateError

__version__ = "0.1.0"
__all__ = ["InputError", "NoSolutionError", "VariateError"]

# Each noncentral law's module, and what the law is called.
NONCENTRAL = {"ncbeta": "beta", "ncf": "F", "ncx2": "chi-square", "nct": "t"}
_SUBMODULES = (
    *NONCENTRAL,
    *("wishart", "invwishart", "power", "gibbs", "risk", "diagnostics", "scale", "validate"),
    "inference",
)


def __getattr__(name: str) -> ModuleType:
    if name not in _SUBMODULES:
        raise AttributeError(f"module 'variate' has no attribute {name!r}")
    return import_module(f"variate.{name}")


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES]
