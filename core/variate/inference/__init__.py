"""Covariance estimates, multivariate tests and effect sizes.

Each name loads on first use, so that an effect size never pays for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from variate.inference import effects
    from variate.inference._covariance.estimate import Covariance, covariance

__all__ = ["Covariance", "covariance", "effects"]

# The module that defines each public name. Any other public name is a module itself.
_HOMES = {"Covariance": "_covariance.estimate", "covariance": "_covariance.estimate"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module


def __dir__() -> list[str]:
    return __all__
