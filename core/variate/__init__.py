"""Wishart sampling, the noncentral distributions, Gibbs sampling, and checks of all three.

Laws and submodules load on first use, so that a scalar calculation never pays for NumPy.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from typing import TYPE_CHECKING, Any

from variate import multivariate, univariate
from variate.errors import InputError as InputError
from variate.errors import NoSolutionError as NoSolutionError
from variate.errors import VariateError as VariateError

__version__ = "0.2.0"

_SUBMODULES = ("diagnostics", "gibbs", "inference", "power", "risk", "scale", "validate")


class _LawFinder:
    """A law is a module of functions that is built from its class, so it has no file of its own.

    This lets `import variate.nct` find it: the `nct` of univariate/nct.py.
    """

    @staticmethod
    def home(name: str) -> str | None:
        packages = (each for each in (univariate, multivariate) if name in each.LAWS)
        return next((f"{package.__name__}.{name}" for package in packages), None)

    def find_spec(self: Any, /, path: str, *_search: object) -> ModuleSpec | None:
        package, _, name = path.partition(".")
        home = self.home(name) if package == __name__ else None
        return ModuleSpec(path, self, origin=home) if home else None

    def create_module(self, spec: ModuleSpec) -> Any:
        return getattr(import_module(str(spec.origin)), spec.name.partition(".")[2])

    def exec_module(self, law: object) -> None:
        """The law is complete as it is."""


sys.meta_path.append(_LawFinder())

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
else:  # A type checker would take `__all__` to hide the laws, and any misspelt name for one.
    __all__ = ["InputError", "NoSolutionError", "VariateError"]

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES or _LawFinder.home(name):
            return import_module(f"variate.{name}")
        raise AttributeError(f"module 'variate' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *univariate.LAWS, *multivariate.LAWS, *_SUBMODULES]
